"""CSV, in and out. A cell may hold several lines."""

import codecs
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from nertool.corpus.formats.table import safe_cell
from nertool.errors import NertoolError
from nertool.tagging.found import Found
from nertool.tagging.streaming.records import Reader, Record, Unreadable, check_decoded
from nertool.tagging.streaming.settings import Settings
from nertool.tagging.streaming.source import RECORD_LIMIT, Source
from nertool.tagging.streaming.writer import Writer, entity_objects

_DELIMITERS = ",;\t|"
_TITLE_LINES = 10  # how far down a header may be


def _row_pattern(delimiter: str) -> str:
    """A row with its line end. As for the `csv` module, only a quote that opens a cell is special."""
    marks, padding = delimiter.rstrip(" "), " *+" * delimiter.endswith(" ")
    cell = rf'{padding}(?>(?:"[^"]*")*)(?!")[^{marks}\n]*+'
    return rf"(?>{cell}(?:[{marks}]{cell})*)\n"


def _cells(raw: str, delimiter: str) -> list[str]:
    """A space after the delimiter stands for any padding before a cell."""
    csv.field_size_limit(RECORD_LIMIT)
    row = [raw.replace("\r\n", "\n")]
    try:
        return next(csv.reader(row, delimiter=delimiter[0], skipinitialspace=len(delimiter) > 1, strict=True))
    except csv.Error as error:
        cause = str(error).partition(" - ")[0]
        raise Unreadable(
            f"this is not CSV ({cause}). Close each quoted cell, double the quotes in it, "
            "and end lines with LF or CRLF"
        ) from None


class Table(Reader):
    def __init__(self, columns: list[str], field: str, delimiter: str) -> None:
        self._columns, self._field, self._delimiter = columns, field, delimiter
        self._row = re.compile(rf"{_row_pattern(delimiter)}|(?s:.+)")
        self._rows = re.compile(f"(?:{_row_pattern(delimiter)})*".encode())

    def cut(self, data: bytes) -> int:
        whole = self._rows.match(data) if b'"' in data else None
        return whole.end() if whole else data.rfind(b"\n") + 1

    def split(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for raw in self._row.findall(text):
            yield line, raw
            line += raw.count("\n")

    def parse(self, raw: str) -> Record | None:
        cells, width = _cells(raw, self._delimiter), len(self._columns)
        if not raw.strip() or (len(cells) > 1 and not any(cells)):  # a spreadsheet's empty row
            return None
        if len(cells) < width and self._field in self._columns[len(cells) :]:
            raise Unreadable(f"the row ends before the column {self._field!r}. Mend or delete it")
        if any(cells[width:]):
            raise Unreadable(
                f"{len(cells)} cells under a header of {width}. Quote any cell with {self._delimiter[0]!r}"
            )
        fields = dict(zip(self._columns, cells + [""] * (width - len(cells)), strict=False))
        return Record(fields[self._field], fields)


def _cut_first_row(data: bytes) -> int:
    row = re.match(_row_pattern(_DELIMITERS).encode(), data)
    return row.end() if row else 0


def _table_under(raw: str, settings: Settings) -> Table | None:
    """The table of which `raw` is the header, if it names the field."""
    for mark in _DELIMITERS:
        delimiter = f"{mark} " if 0 < raw.count(mark) == raw.count(f"{mark} ") else mark
        try:
            columns = _cells(raw, delimiter)
        except Unreadable:
            continue
        while columns and not columns[-1].strip():
            columns.pop()
        alike = [name for name in columns if name.strip().casefold() == settings.field.casefold()]
        field = settings.field if settings.field in columns else next(iter(alike), None)
        if field is None:
            continue
        if settings.into in columns:
            raise Unreadable(f"the column {settings.into!r} is taken. Name a new one with --into")
        if repeated := [name for name, count in Counter(columns).items() if count > 1]:
            raise Unreadable(f"two columns are named {repeated[0]!r}. Rename one")
        return Table(columns, field, delimiter)
    return None


def read_header(source: Source, settings: Settings) -> Table:
    """Take the header from `source`, with any title above it."""
    line = source.line
    names: list[str] = []
    try:
        while source.line <= _TITLE_LINES and source.peek(_cut_first_row):
            line = line if names else source.line
            raw = source.take(_cut_first_row).decode(errors="surrogateescape")
            check_decoded(raw, settings.encoding)
            if table := _table_under(raw, settings):
                return table
            cells = [cell for cell in _cells(raw, max(_DELIMITERS, key=raw.count)) if cell.strip()]
            if len(cells) > 1:  # no title, so it is the header
                line, names = source.line - raw.count("\n"), cells
                break
            names = names or cells
        if names:
            raise Unreadable(
                f"no column {settings.field!r} in the header {names[:20]}. "
                "Name one with --field, or use --input text"
            )
    except Unreadable as cause:
        raise NertoolError(f"{source.name}:{line}: {cause}.") from None
    return Table([settings.field], settings.field, ",")  # an empty file


class CsvWriter(Writer):
    """A row for each record. The first record's fields are the columns."""

    def __init__(self, settings: Settings, places: bool, first: Iterable[Record]) -> None:
        super().__init__(settings, places)
        columns = next((record.fields for record in first if record.fields), ["text"])
        self._columns = dict.fromkeys(columns)
        added = ["lang", settings.into]
        added += ["file", "line"] * places + ["error"] * (settings.on_error == "record")
        self._added = [name for name in added if name not in self._columns]
        # Excel takes a file for UTF-8 only if it has a BOM.
        self.head = codecs.BOM_UTF8 + self._encode([[*self._columns, *self._added]])

    def refusal(self, record: Record) -> str | None:
        fields = _fields(record)
        if fields.keys() <= self._columns.keys():
            return None
        new = next(name for name in fields if name not in self._columns)
        return f"the first record has no {new!r}, so the CSV has no column for it. Use --format jsonl"

    def write(self, records: list[Record], found: Found) -> bytes:
        rows = []
        for record, lang, entities in zip(records, found.langs, entity_objects(found), strict=True):
            fields = _fields(record)
            added = {"file": record.file, "line": record.line, "error": record.error}
            if not record.error:
                added |= {"lang": lang, self.settings.into: orjson.dumps(entities).decode()}
            rows.append([*map(fields.get, self._columns), *map(added.get, self._added)])
        return self._encode(rows)

    @staticmethod
    def _encode(rows: list[list[Any]]) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows(map(_as_cell, row) for row in rows)
        return text.getvalue().encode(errors="backslashreplace")


def _fields(record: Record) -> dict[str, Any]:
    return record.fields or ({"text": record.text} if record.text else {})


def _as_cell(value: Any) -> str:
    if isinstance(value, str):
        return safe_cell(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)
