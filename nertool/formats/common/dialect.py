"""Rows and cells of delimited text. A quoted cell may hold several lines."""

import csv
import re
from collections.abc import Iterator

from nertool.errors import RecordError
from nertool.text.source import RECORD_LIMIT, whole_lines

DELIMITERS = ",;\t|"


class Dialect:
    """CSV. As for the `csv` module, only a quote that opens a cell is special."""

    padded = False

    def __init__(self, delimiter: str, *, padded: bool = False) -> None:
        """With `padded`, spaces after the delimiter are no part of a cell."""
        self.delimiter, self.padded = delimiter, padded
        cell = rf'{" *+" * padded}(?>(?:"[^"]*")*)(?!")[^{delimiter}\n]*+'
        self._compile(cell, cell)

    def _compile(self, cell: str, whole_cell: str) -> None:
        """`whole_cell` matches only a cell that no further bytes could change."""
        row, whole_row = (rf"(?>{each}(?:[{self.delimiter}]{each})*)" for each in (cell, whole_cell))
        self._row = re.compile(rf"{row}\n|(?s:.+)")
        self._whole_rows = re.compile(rf"(?:{whole_row}\n)*".encode())

    def cut(self, data: bytes) -> int:
        whole = self._whole_rows.match(data) if b'"' in data else None
        return whole.end() if whole else whole_lines(data)

    def split(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for raw in self._row.findall(text):
            yield line, raw
            line += raw.count("\n")

    def cells(self, raw: str) -> list[str]:
        csv.field_size_limit(RECORD_LIMIT)
        try:
            return next(
                csv.reader([raw], delimiter=self.delimiter, skipinitialspace=self.padded, strict=True)
            )
        except csv.Error as error:
            cause = str(error).partition(" - ")[0]
            raise RecordError(
                f"this is not CSV ({cause}). Close each quoted cell, double the quotes in it, "
                "and end lines with LF or CRLF"
            ) from None


class TabDialect(Dialect):
    """Spreadsheets quote cells in TSV too, but in most such files a quotation mark is only text.

    So one counts only if its twin ends the cell, and the cell would not swallow a row's worth of tabs.
    """

    def __init__(self, width: int) -> None:
        self.delimiter = "\t"
        on_one_line = r'"(?:[^"\n]|"")*+'
        on_several = rf'"(?:[^"\t]|"")*+(?:\t(?:[^"\t]|"")*+){{0,{max(width - 2, 0)}}}+'
        quoted = rf'(?:{on_one_line}|{on_several})"(?=\t|\r?\n|\r?\Z)'
        unfinished = rf'{on_several}"?\r?\Z'
        self._compile(rf"(?>{quoted}\r?|[^\t\n]*+)", rf"(?!{unfinished})(?>{quoted}\r?|[^\t\n]*+)")
        self._cell = re.compile(rf"(?:({quoted})|([^\t]*))\t")

    def cells(self, raw: str) -> list[str]:
        raw = raw.removesuffix("\n").removesuffix("\r")
        if '"' not in raw:
            return raw.split("\t")
        found = self._cell.findall(raw + "\t")
        return [quoted[1:-1].replace('""', '"') if quoted else plain for quoted, plain in found]


def dialect_of(header: str, delimiter: str) -> Dialect:
    """The dialect of a table that has this first row."""
    if delimiter == "\t":
        return TabDialect(header.count("\t") + 1)
    return Dialect(delimiter, padded=0 < header.count(delimiter) == header.count(f"{delimiter} "))
