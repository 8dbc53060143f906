"""A row for each entity, in any format that has rows."""

from collections.abc import Iterable, Iterator, Sequence

from nertool.document import Document, Entity
from nertool.errors import SettingError
from nertool.formats.common.base import Record, Unreadable, Writer
from nertool.formats.common.rows import FinishedRow, Row, RowWriter, by_field
from nertool.formats.common.tables import column_named
from nertool.formats.options import RecordOptions

_ANY_ENTITY = Entity("", "", 0, 0)


class ByEntityWriter(Writer):
    def __init__(self, kind: type[Writer], options: RecordOptions, first: Sequence[Document]) -> None:
        if not issubclass(kind, RowWriter):
            raise SettingError("--by entity writes rows. Use --format jsonl, json, csv, tsv or xlsx.")
        super().__init__(options, first)
        self._fields = list(options.targets)
        self._rows = kind(options, [self._specimen(document) for document in first or [Document("")]])
        self.binary = self._rows.binary

    def _other_fields(self, document: Document) -> Record:
        if not isinstance(document, Row):
            return {}
        tagged = {column_named(field, list(document.fields)) for field in self._fields}
        return {name: value for name, value in document.fields.items() if name not in tagged}

    def _row(self, document: Document, field: str, entity: Entity, others: Record) -> FinishedRow:
        own = entity._asdict() | ({"field": field} if self._fields[1:] else {})
        own |= {"lang": document.lang, "file": document.file, "line": document.line}
        for name, value in others.items():
            while name in own:
                name = f"original_{name}"
            own[name] = value
        from_table = isinstance(document, Row) and document.from_table
        return FinishedRow("", file=document.file, line=document.line, fields=own, from_table=from_table)

    def _specimen(self, document: Document) -> FinishedRow:
        """A row with the columns that the document's entities will have."""
        return self._row(document, "", _ANY_ENTITY, self._other_fields(document))

    def _rows_of(self, document: Document) -> Iterator[Document]:
        if isinstance(document, Unreadable):
            yield document
        elif document.entities:
            others = self._other_fields(document)
            groups = by_field(document) if isinstance(document, Row) else [document.entities]
            for field, entities in zip(self._fields, groups, strict=False):
                yield from (self._row(document, field, entity, others) for entity in entities)

    def refusal(self, document: Document) -> str | None:
        return self._rows.refusal(self._specimen(document)) if isinstance(document, Row) else None

    def write(self, documents: Sequence[Document]) -> bytes:
        rows = [row for document in documents for row in self._rows_of(document)]
        return self._rows.write(rows) if rows else b""

    def finish(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        return self._rows.finish(filter(None, chunks))
