"""Writing records as the rows of an Excel workbook."""

import math
import pickle
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date, time, timedelta
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from nertool.document import Document
from nertool.errors import NertoolError, require
from nertool.formats.common.base import cannot_hold
from nertool.formats.common.tables import TableWriter
from nertool.formats.options import RecordOptions
from nertool.text.source import BLOCK_BYTES

MOST_ROWS = 1 << 20
_MOST_COLUMNS = 1 << 14
_LONGEST_CELL = 32_767  # UTF-16 units
_LONG_CELL = f"a cell of over {_LONGEST_CELL:,} characters"
_EXACT_BELOW = 10**15  # Excel rounds a longer number
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _storable(value: Any) -> Any:
    """The value if Excel has such a type and keeps it whole; else its text, escaped as Excel does."""
    if isinstance(value, int):
        kept = abs(value) < _EXACT_BELOW
    elif isinstance(value, float):
        kept = math.isfinite(value)
    else:
        kept = isinstance(value, date | time | timedelta | None) and not getattr(value, "tzinfo", None)
    return value if kept else _NOT_XML.sub(lambda char: f"_x{ord(char[0]):04X}_", str(value))


def _overflows(cells: Iterable[Any]) -> bool:
    return any(isinstance(cell, str) and len(cell.encode("utf-16-le")) > 2 * _LONGEST_CELL for cell in cells)


class WorkbookWriter(TableWriter):
    """Workers make the rows, and the parent streams them through a temporary file."""

    binary = True

    def __init__(self, options: RecordOptions, first: Sequence[Document], **manner: bool) -> None:
        require("documents", "openpyxl")
        super().__init__(options, first, **manner)
        if len(self.columns) > _MOST_COLUMNS:
            raise cannot_hold(first[0], "xlsx", f"over {_MOST_COLUMNS:,} columns")

    def _row(self, document: Document) -> list[Any]:
        return list(map(_storable, self.values(document)))

    def refusal(self, document: Document) -> str | None:
        if _overflows(self._row(document)):
            return f"the xlsx format can't hold {_LONG_CELL}. Use --format jsonl"
        return super().refusal(document)

    def write(self, documents: Sequence[Document]) -> bytes:
        rows = list(map(self._row, documents))
        for document, row in zip(documents, rows, strict=True):
            if _overflows(row):  # by now it has its entities
                raise cannot_hold(document, "xlsx", _LONG_CELL)
        return pickle.dumps(rows)

    def finish(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell

        def as_text(value: str) -> Any:
            cell = WriteOnlyCell(sheet, value)
            cell.data_type = "s"  # never a formula or an error code
            return cell

        book = Workbook(write_only=True)
        rows = chain([list(map(_storable, self.columns))], chain.from_iterable(map(pickle.loads, chunks)))
        with closing(book.create_sheet("entities")) as sheet:
            sheet.freeze_panes = "A2"
            for number, row in enumerate(rows, 1):
                if number > MOST_ROWS:
                    raise NertoolError(
                        f"An Excel sheet can't hold over {MOST_ROWS:,} rows. Use .csv or .jsonl."
                    )
                sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in row])
        with TemporaryFile() as file:
            book.save(file)
            file.seek(0)
            yield from iter(lambda: file.read(BLOCK_BYTES), b"")
