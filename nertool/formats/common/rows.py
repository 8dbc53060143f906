"""Records with fields of the user's own, which pass through with the entities added."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from typing import Any

import msgspec

from nertool.document import Document, Entity
from nertool.errors import RecordError
from nertool.formats.common.base import Record, Unreadable, Writer

FIELD_BREAK = "\n\n"
"""Stands between a row's tagged fields. They are one text, so that each informs the others."""
SPAN_EXTRA = "span_fields"
"""The key in `Document.extra` for the spans' own other fields, by `start:end`."""
_ENCODER = msgspec.json.Encoder(enc_hook=str)


@dataclass(slots=True)
class Row(Document):
    fields: Record = field(default_factory=dict)
    lengths: Sequence[int] = ()
    """Of each tagged field."""
    raw: str | None = None
    """A JSON object as it was written."""
    from_table: bool = False


class FinishedRow(Row):
    """Its fields are all that is written."""


class _EntityObject(msgspec.Struct, omit_defaults=True, gc=False):
    text: str
    label: str
    start: int
    end: int
    score: float | None = None


def row_of(fields: Record, targets: dict[str, str], file: str, line: int) -> Row:
    """`targets` has each field to tag, with the new one that gets its entities."""
    texts = []
    for name, into in targets.items():
        if name not in fields:
            raise RecordError(f"no field {name!r} among {list(fields)[:20]}. Name one with --field")
        if into in fields:
            raise RecordError(f"the field {into!r} is taken. Name a new one with --into")
        if not isinstance(fields[name], str | None):
            raise RecordError(f"the field {name!r} is not a string. Name another with --field")
        texts.append(fields[name] or "")
    return Row(FIELD_BREAK.join(texts), file=file, line=line, fields=fields, lengths=list(map(len, texts)))


def to_json(value: Any) -> bytes:
    try:
        return _ENCODER.encode(value)
    except UnicodeError:  # half of a surrogate pair, in a field that only passes through
        return json.dumps(value, default=msgspec.to_builtins).encode()


def by_field(row: Row) -> Iterator[list[Entity]]:
    """The entities of each tagged field, with offsets into that field."""
    start = 0
    for length in row.lengths:
        inside = [each for each in row.entities if start <= each.start and each.end <= start + length]
        yield [each._replace(start=each.start - start, end=each.end - start) for each in inside]
        start += length + len(FIELD_BREAK)


class RowWriter(Writer):
    """For formats that write a document as fields."""

    def added(self, document: Document) -> Record:
        """The fields that follow a row's own, or a plain document's text. A row's own are never replaced."""
        if isinstance(document, Unreadable):
            return {"error": document.cause, "file": document.file, "line": document.line}
        if isinstance(document, FinishedRow):
            return {}
        added: Record = {"lang": document.lang}
        if isinstance(document, Row) and len(document.lengths) > 1:
            for into, entities in zip(self.options.targets.values(), by_field(document), strict=True):
                added[into] = list(starmap(_EntityObject, entities))
        else:
            added[self.options.into] = list(starmap(_EntityObject, document.entities))
        if document.unknown and self.exact:  # a tagger has judged all of its text
            added["unknown"] = document.unknown
        if document.extra:
            self._add_extra(added, dict(document.extra))
        if self.places:
            added["file"], added["line"] = document.file, document.line
        if isinstance(document, Row) and not added.keys().isdisjoint(document.fields):
            return {name: value for name, value in added.items() if name not in document.fields}
        return added

    def _add_extra(self, added: Record, extra: Record) -> None:
        into, others = self.options.into, extra.pop(SPAN_EXTRA, {})
        spans = msgspec.to_builtins(added[into])
        added[into] = [span | others.get(f"{span['start']}:{span['end']}", {}) for span in spans]
        taken = {"text", *added} - {"lang"}
        added |= {f"original_{key}" if key in taken else key: value for key, value in extra.items()}

    def record(self, document: Document) -> Record:
        if isinstance(document, Unreadable):
            return self.added(document)
        return (document.fields if isinstance(document, Row) else {"text": document.text}) | self.added(
            document
        )
