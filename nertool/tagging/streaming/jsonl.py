"""JSON Lines, in and out."""

import json
import re
from typing import Any

import orjson

from nertool.tagging.found import Found
from nertool.tagging.streaming.plain import Lines
from nertool.tagging.streaming.records import Record, Unreadable
from nertool.tagging.streaming.settings import Settings
from nertool.tagging.streaming.writer import Writer, entity_objects

_SURROGATE = re.compile("[\ud800-\udfff]")


class JsonLines(Lines):
    def __init__(self, settings: Settings) -> None:
        self._field, self._into = settings.field, settings.into
        self._exact = settings.format == "csv"  # values are written anew, and orjson rounds big integers

    def parse(self, raw: str) -> Record:
        raw = raw.lstrip("\ufeff").strip()
        if not raw:
            return Record("")
        fields = self._load(raw)
        if not isinstance(fields, dict):
            raise Unreadable("this is not a JSON object. Each line must hold one, or use --input text")
        if self._field not in fields:
            raise Unreadable(f"no field {self._field!r} among {list(fields)[:20]}. Name one with --field")
        if self._into in fields:
            raise Unreadable(f"the field {self._into!r} is taken. Name a new one with --into")
        text = fields[self._field]
        if not isinstance(text, str | None):
            raise Unreadable(f"the field {self._field!r} is not a string. Name another with --field")
        return Record(text or "", fields, raw)

    def _load(self, raw: str) -> Any:
        if not self._exact:
            try:
                return orjson.loads(raw)
            except orjson.JSONDecodeError:
                pass  # NaN, Infinity and 1e999, which Python writes, are for the standard parser
        try:
            fields = json.loads(raw)
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            raise Unreadable(f"this is not JSON ({cause}). Each line must hold one whole object") from None
        if isinstance(fields, dict) and _SURROGATE.search(str(fields.get(self._field))):
            raise Unreadable("the text has half of a surrogate pair, as when an emoji is cut. Remove it")
        return fields


class JsonlWriter(Writer):
    def write(self, records: list[Record], found: Found) -> bytes:
        out = bytearray()
        dumps, newline = orjson.dumps, orjson.OPT_APPEND_NEWLINE
        into, places = self.settings.into, self.places
        for record, lang, entities in zip(records, found.langs, entity_objects(found), strict=True):
            added: dict[str, Any] = {"text": record.text, "lang": lang, into: entities}
            if record.error:
                added = {"error": record.error, "file": record.file, "line": record.line}
            elif places:
                added["file"], added["line"] = record.file, record.line
            if record.fields is None:
                out += dumps(added, option=newline)
                continue
            del added["text"]
            for taken in added.keys() & record.fields.keys():
                del added[taken]
            # The object goes out as it came in, so no number is rounded and no key moved.
            out += (record.raw.encode() if record.raw else dumps(record.fields))[:-1]
            out += b"," + dumps(added, option=newline)[1:]
        # These are legal in a JSON string, but some readers split lines at them.
        data = bytes(out)
        for char in "\x85\u2028\u2029":
            data = data.replace(char.encode(), b"\\u%04x" % ord(char))
        return data
