"""CSV and TSV."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from nertool.document import Document
from nertool.errors import RecordError
from nertool.formats.common.annotated_tables import is_heading, read_table
from nertool.formats.common.base import Format, Reader, Sample
from nertool.formats.common.collector import Collector
from nertool.formats.common.dialect import DELIMITERS, Dialect, dialect_of
from nertool.formats.common.layout import NumberedRow, looks_tagged
from nertool.formats.common.tables import TITLE_ROWS, Columns, TableWriter, column_named, safe_cell
from nertool.formats.options import RecordOptions
from nertool.text.source import BOM, Source, content_suffix, whole_lines


class Header(NamedTuple):
    dialect: Dialect
    cells: list[str]
    line: int
    next_line: int


def _headers(text: str, delimiters: str = DELIMITERS) -> Iterator[Header]:
    """Each of the first rows, as each delimiter would cut it."""
    for line, raw in islice(Dialect(DELIMITERS).split(text, 1), TITLE_ROWS):
        for delimiter in delimiters:
            dialect = dialect_of(raw, delimiter)
            try:
                yield Header(dialect, dialect.cells(raw), line, line + raw.count("\n"))
            except RecordError:
                continue


def _token_dialect(lines: Sequence[str]) -> Dialect | None:
    """The dialect in which the lines are tokens with tags."""
    for delimiter in ",;|":
        if looks_tagged([[cell.strip('"') for cell in line.split(delimiter)] for line in lines]):
            return Dialect(delimiter)
    return None


def recognise(sample: Sample) -> float:
    if any(is_heading(header.cells, sample.options) for header in _headers(sample.text)):
        return 0.9
    return 0.7 * bool(_token_dialect(sample.lines))


def read(source: Source, into: Collector) -> None:
    text = source.sample()
    headed = (header.dialect for header in _headers(text) if is_heading(header.cells, into.options))
    first = text.partition("\n")[0]
    dialect = next(headed, None) or _token_dialect(text.splitlines()[:300])
    read_table(_rows(source, dialect or dialect_of(first, max(DELIMITERS, key=first.count))), into)
    into.reading.format = "csv"


def _rows(source: Source, dialect: Dialect) -> Iterator[NumberedRow]:
    for first, text in source.texts(dialect.cut):
        for line, raw in dialect.split(text, first):
            try:
                yield line, dialect.cells(raw)
            except RecordError as error:
                raise error.at(source.name, line) from None


def _find_header(text: str, delimiters: str, has_field: Callable[[list[str]], bool]) -> Header | None:
    """The first row that names a field to tag. Failing that, the first that is more than a title."""
    wide = first = None
    for header in _headers(text, delimiters):
        if wide and header.line > wide.line:
            break
        if has_field(header.cells):
            return header
        filled = sum(bool(cell.strip()) for cell in header.cells)
        first = first or (header if filled else None)
        wide = wide or (header if filled > 1 else None)
    return wide or first


def header_of(
    source: Source, options: RecordOptions, has_field: Callable[[list[str]], bool]
) -> Header | None:
    """The header of a table, which is left unread. None for an empty file."""
    tabs_first = options.input == "tsv" or content_suffix(source.path) == ".tsv"
    delimiters = "\t,;|" if tabs_first else DELIMITERS

    def has_header(data: bytes) -> int:
        text = data[: whole_lines(data)].decode(errors="replace")
        return text.count("\n") > TITLE_ROWS or any(has_field(h.cells) for h in _headers(text, delimiters))

    return _find_header(source.sample(has_header), delimiters, has_field)


class _Reader(Reader):
    def __init__(self, source: Source, options: RecordOptions) -> None:
        super().__init__(source, options)

        def has_field(cells: list[str]) -> bool:
            return any(column_named(field, cells) for field in options.targets)

        header = header_of(source, options, has_field)
        header = header or Header(Dialect(","), list(options.targets), 1, 1)  # an empty file
        while source.line < max(header.next_line, header.line + 1) and source.peek(_first_line):
            line = source.line
            source.encoding.check(source.take(_first_line).decode(errors="surrogateescape"), line)
        self._dialect, self._columns = header.dialect, Columns(header.cells, header.line, options)

    def cut(self, data: bytes) -> int:
        return self._dialect.cut(data)

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        return self._dialect.split(text, line)

    def parse(self, raw: str, line: int) -> Iterable[Document]:
        cells = self._dialect.cells(raw)
        if not raw.strip() or (len(cells) > 1 and not any(cells)):  # a spreadsheet's empty row
            return []
        return [self._columns.row(cells, self.file, line)]


def _first_line(data: bytes) -> int:
    return data.find(b"\n") + 1


class _CsvWriter(TableWriter):
    delimiter = ","

    def __init__(self, options: RecordOptions, first: Sequence[Document], **manner: bool) -> None:
        super().__init__(options, first, **manner)
        self.head = BOM.encode() + self._encode([map(safe_cell, self.columns)])  # for Excel to see UTF-8

    def write(self, documents: Sequence[Document]) -> bytes:
        return self._encode(map(self.cells, documents))

    def _encode(self, rows: Iterable[Iterable[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(rows)
        return text.getvalue().encode(errors="backslashreplace")


class _TsvWriter(_CsvWriter):
    delimiter = "\t"


CSV = Format(recognise, read, reader=_Reader, writer=_CsvWriter)
TSV = Format(read=read, reader=_Reader, writer=_TsvWriter)
