"""JSON Lines: an object on each line."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec

from nertool.document import Document
from nertool.errors import RecordError, quote
from nertool.formats.common.base import Format, Reader, Records, Sample
from nertool.formats.common.collector import stop
from nertool.formats.common.records import is_pair, pair_record
from nertool.formats.common.rows import Row, RowWriter, row_of, to_json
from nertool.formats.options import RecordOptions
from nertool.text.source import BOM, WHOLE_LIMIT, Source, split_lines, whole_lines

_PAIR = re.compile(r'\[\s*+"(?:[^"\\\n]|\\.)*+"\s*+,\s*+[\[{]')
_START = rf'\s*+(\[\s*+)?(\{{\s*+"[^"\n]*+"\s*+:|{_PAIR.pattern})|\s*+\[\s*+\]\s*+\Z'
_NEXT_RECORD = re.compile(r"\n(?=[\[{])|\Z")


def recognise(sample: Sample) -> float:
    if re.match(_START, sample.text):
        return 1
    objects = sum(line.startswith('{"') for line in sample.lines)
    return 0.3 * (4 * objects >= sum(map(bool, sample.lines)) > 0)


def records(source: Source, refuse: Callable[[RecordError], None] = stop) -> Records:
    """The objects of JSON Lines, of a JSON array, or of one JSON document, since files confuse the three.

    If `refuse` returns, the reading goes on after the broken record.
    """
    if source.path.suffix.lower() not in (".jsonl", ".ndjson"):
        source.limit = WHOLE_LIMIT
    text = "".join(block for _, block in source.texts())
    decoder, between = json.JSONDecoder(), re.compile(r"[\s,\ufeff]*")
    found = []
    position = counted = 0
    line, in_array = 1, False
    while (position := between.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, position), position
        if text[position] == ("]" if in_array else "[") and not _PAIR.match(text, position):
            in_array, position = not in_array, position + 1
            continue
        try:
            record, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            broken = RecordError(f"the record here is not JSON ({error}). Mend it", source.name, line)
            if in_array:  # there is no telling where the next one starts
                raise broken from error
            refuse(broken)
            position = _NEXT_RECORD.search(text, position).end()  # type: ignore[union-attr]
            continue
        if isinstance(record, dict) or is_pair(record):
            found.append((line, record if isinstance(record, dict) else pair_record(record)))
        else:
            refuse(RecordError(f"{quote(record)} is not a JSON object with a text", source.name, line))
    if in_array:
        raise RecordError("the JSON array has no closing bracket. Is the file cut short?", source.name, line)
    return found


def load_json(raw: str) -> Any:
    try:
        return msgspec.json.decode(raw)
    except (msgspec.MsgspecError, RecursionError):
        pass  # NaN, Infinity and 1e999, which Python writes, are for the standard parser
    try:
        return json.loads(raw)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise RecordError(f"this is not JSON ({cause}). Each line must hold one whole object") from None


class _Reader(Reader):
    one_per_line = True

    def __init__(self, source: Source, options: RecordOptions) -> None:
        super().__init__(source, options)
        self._targets = options.targets

    def cut(self, data: bytes) -> int:
        return whole_lines(data)

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        return enumerate(split_lines(text), line)

    def parse(self, raw: str, line: int) -> Iterable[Document]:
        if not (raw := raw.lstrip(BOM).strip()):
            return super().parse(raw, line)
        fields = load_json(raw)
        if not isinstance(fields, dict):
            raise RecordError("this is not a JSON object. Each line must hold one, or use --input text")
        row = row_of(fields, self._targets, self.file, line)
        row.raw = raw
        if "\\ud" in raw.lower() and re.search("[\ud800-\udfff]", row.text):
            raise RecordError("the text has half of a surrogate pair, as when an emoji is cut. Remove it")
        return [row]


class JsonLinesWriter(RowWriter):
    def write(self, documents: Sequence[Document]) -> bytes:
        data = b"\n".join(map(self._line, documents)) + b"\n"
        if not data.isascii():  # these are legal in a JSON string, but some readers split lines at them
            for char in "\x85\u2028\u2029":
                data = data.replace(char.encode(), b"\\u%04x" % ord(char))
        return data

    def _line(self, document: Document) -> bytes:
        if isinstance(document, Row) and document.raw:  # as it came in, so no number is rounded
            return document.raw.encode()[:-1] + b"," + to_json(self.added(document))[1:]
        return to_json(self.record(document))


JSONL = Format(recognise, records=records, reader=_Reader, writer=JsonLinesWriter)
