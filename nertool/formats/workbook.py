"""Excel workbooks: the rows of their sheets, as texts to tag or as annotations."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, NamedTuple

from nertool.document import Document
from nertool.errors import NertoolWarning, RecordError, require
from nertool.formats.common.annotated_tables import is_heading, read_table
from nertool.formats.common.base import Format, Sample, Unreadable
from nertool.formats.common.collector import Collector
from nertool.formats.common.packed import check_growth, checked_zip, reading
from nertool.formats.common.tables import TITLE_ROWS, Columns, column_named
from nertool.formats.common.visible_text import Gap, Piece, lay_out
from nertool.formats.options import RecordOptions
from nertool.formats.workbook_writer import MOST_ROWS, WorkbookWriter
from nertool.text.binary_files import kind_of
from nertool.text.source import WHOLE_LIMIT, Encoding, Source

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_TEXT_GROWTH = 1000  # cells share their strings, so a small file can hold much more text than it unpacks to

_Row = tuple[int, list[Any]]


class Sheet(NamedTuple):
    name: str
    head: list[_Row]
    """Its first rows that are not empty, each with its number. The headings are among them."""
    rest: Iterator[_Row]

    def rows(self) -> Iterator[_Row]:
        return chain(self.head, self.rest)


def _value(cell: Any) -> Any:
    """A formula gives the result that was saved with it."""
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), value) or None
    if isinstance(value, datetime) and value.time() == time() and "h" not in cell.number_format.lower():
        return value.date()
    return value


def texts_of(cells: list[Any]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in cells]


def _rows(sheet: Any, data: bytes) -> Iterator[_Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    size = 0
    with reading(data, "xlsx", "an Excel workbook"):
        for number, row in enumerate(islice(sheet.rows, MOST_ROWS), 1):
            cells = list(map(_value, row))
            size += len(cells) + sum(len(cell) for cell in cells if isinstance(cell, str))
            check_growth(size, data, _TEXT_GROWTH)
            while cells and cells[-1] is None:
                cells.pop()
            if cells:
                yield number, cells


def read_sheets(data: bytes, *, hidden_too: bool = False) -> list[Sheet]:
    """Those that are not empty."""
    require("documents", "openpyxl")
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and features that it does not keep
    with reading(data, "xlsx", "an Excel workbook"):
        book = openpyxl.load_workbook(checked_zip(data), read_only=True, data_only=True, keep_links=False)
    wanted = (sheet for sheet in book.worksheets if hidden_too or sheet.sheet_state == "visible")
    shown = {sheet.title: _rows(sheet, data) for sheet in wanted}
    sheets = [Sheet(name, list(islice(rows, TITLE_ROWS)), rows) for name, rows in shown.items()]
    return [sheet for sheet in sheets if sheet.head]


def _header(sheet: Sheet, options: RecordOptions) -> _Row | None:
    """The row that names the fields to tag. A title that is the same word is narrower."""
    named = [
        row for row in sheet.head if all(column_named(name, texts_of(row[1])) for name in options.targets)
    ]
    return next((row for row in named if len(row[1]) > 1), named[0] if named else None)


def _tables(sheets: list[Sheet], file: str, options: RecordOptions) -> list[tuple[Sheet, _Row]]:
    """The sheets to tag, with their headers."""
    tables = [(sheet, header) for sheet in sheets if (header := _header(sheet, options))]
    if not tables:  # the refusal of the likeliest header lists the columns that there are
        rows = [(sheet, row) for sheet in sheets for row in sheet.head]
        return [max(rows, key=lambda item: sum(isinstance(cell, str) for cell in item[1][1]))] if rows else []
    if others := [repr(sheet.name) for sheet in sheets if not _header(sheet, options)]:
        lacking = " and ".join(map(repr, options.targets))
        message = f"{file}: left out the sheets with no column {lacking}: {', '.join(others)}."
        warnings.warn(message, NertoolWarning, stacklevel=1)
    return tables


def documents(source: Source, options: RecordOptions) -> Iterator[Document]:
    """Every row has the columns of all the sheets, so that one table can hold them."""
    source.limit = WHOLE_LIMIT
    tables = _tables(read_sheets(source.binary()), source.name, options)
    headings = [Columns(texts_of(cells), line, options) for _, (line, cells) in tables]
    blank = dict.fromkeys(name for columns in headings for name in columns.names)
    for (sheet, (top, _)), columns in zip(tables, headings, strict=True):
        fields = ({"sheet": sheet.name} if len(tables) > 1 and "sheet" not in blank else {}) | blank
        for line, cells in sheet.rows():
            if line <= top:
                continue
            if len(cells) > len(columns.names):
                cause = f"column {len(cells)} of the sheet {sheet.name!r} has no heading. Give it one"
                yield Unreadable("", file=source.name, line=line, cause=cause)
                continue
            cells += [None] * (len(columns.names) - len(cells))
            row = columns.row(texts_of(cells), source.name, line)
            row.fields = fields | dict(zip(columns.names, cells, strict=True))
            yield row


def _pieces(data: bytes) -> Iterator[Piece]:
    for sheet in read_sheets(data):
        for _, cells in sheet.rows():
            for cell in texts_of(cells):
                yield from (cell, Gap.CELL)
            yield Gap.ROW
        yield Gap.TABLE


def extract(data: bytes, _: Encoding) -> str:
    return lay_out(_pieces(data))


def recognise(sample: Sample) -> float:
    kind = kind_of(sample.magic)
    return bool(kind and kind.format == "xlsx")


def read(source: Source, into: Collector) -> None:
    """The sheets that have headings for annotations; if none has, the first, as a token a row."""
    source.limit = WHOLE_LIMIT
    sheets = read_sheets(source.binary())
    if not sheets:
        raise RecordError("this workbook is empty")
    headed = [each for each in sheets if any(is_heading(texts_of(row), into.options) for _, row in each.head)]
    chosen = [sheet.name for sheet in headed or sheets[:1]]
    for sheet in sheets:
        if sheet.name in chosen:
            read_table(_with_empty_rows(sheet), into)
        else:
            into.report(1, f"left out the sheet {sheet.name!r}, which has no headings for annotations")
    into.reading.format = "xlsx"


def _with_empty_rows(sheet: Sheet) -> Iterator[tuple[int, list[str]]]:
    """As a CSV file would have them: of one width, and with an empty row where a sentence ends."""
    width, previous = max(len(cells) for _, cells in sheet.head), sheet.head[0][0]
    for line, cells in sheet.rows():
        if line > previous + 1:
            yield previous + 1, [""] * width
        yield line, texts_of(cells) + [""] * (width - len(cells))
        previous = line


XLSX = Format(recognise, read, documents=documents, extract=extract, writer=WorkbookWriter)
