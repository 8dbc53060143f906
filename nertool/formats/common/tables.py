"""Tables, however they are stored: their headings, their rows as texts to tag, and writing them."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from nertool.document import Document
from nertool.errors import RecordError
from nertool.formats.common.rows import Row, RowWriter, row_of, to_json
from nertool.formats.options import RecordOptions

TITLE_ROWS = 10  # how far down the headings may be
_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")
_NUMBER = re.compile(r"[+-][\d.,]+([eE][+-]?\d+|%)?")
# A phone number or a list item: it starts as a formula does, but can call and refer to nothing.
_INERT = re.compile(r"[+-](?:[\d\s().,-]*|[^(|!=+*&]*)")


def safe_cell(text: str, *, from_table: bool = False) -> str:
    """Put an apostrophe before what a spreadsheet would run. A table's own harmless cells stay."""
    if not _FORMULA.match(text) or _NUMBER.fullmatch(text) or (from_table and _INERT.fullmatch(text)):
        return text
    return f"'{text}"


def unguarded(cell: str) -> str:
    """Undo `safe_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def check_headings(headings: Sequence[str], line: int) -> None:
    if repeated := [name for name, count in Counter(filter(None, headings)).items() if count > 1]:
        raise RecordError(f"two columns are named {repeated[0]!r}. Rename one", line=line)


def column_named(field: str, headings: Sequence[str]) -> str | None:
    alike = (name for name in headings if name.strip().casefold() == field.casefold())
    return field if field in headings else next(alike, None)


class Columns:
    """The headings of a table whose rows are to be tagged."""

    def __init__(self, headings: Sequence[str], line: int, options: RecordOptions) -> None:
        names = list(headings)
        while names and not names[-1].strip():
            names.pop()
        check_headings(names, line)
        # Columns with no heading are numbered, unless there is only one, as for pandas' index.
        numbered = names.count("") > 1
        self.names = [name or (str(number) if numbered else "") for number, name in enumerate(names, 1)]
        self._targets = {}
        for field, into in options.targets.items():
            if (column := column_named(field, names)) is None:
                raise RecordError(
                    f"no column {field!r} in the header {names[:20]}. "
                    "Name one with --field, or use --input text",
                    line=line,
                )
            if into in names:
                raise RecordError(f"the column {into!r} is taken. Name a new one with --into", line=line)
            self._targets[column] = into

    def row(self, cells: list[Any], file: str, line: int) -> Row:
        width = len(self.names)
        if lacking := [name for name in self.names[len(cells) :] if name in self._targets]:
            raise RecordError(f"the row ends before the column {lacking[0]!r}. Mend or delete it")
        if any(cells[width:]):
            raise RecordError(
                f"{len(cells)} cells under a header of {width}. Quote any cell with a delimiter"
            )
        fields = dict(zip(self.names, cells + [""] * (width - len(cells)), strict=False))
        row = row_of(fields, self._targets, file, line)
        row.from_table = True
        return row


class TableWriter(RowWriter):
    """A row for each document. The first documents' fields are the columns."""

    def __init__(self, options: RecordOptions, first: Sequence[Document], **manner: bool) -> None:
        super().__init__(options, first, **manner)
        names = [name for document in first or [Document("")] for name in self.record(document)]
        names += ["file", "line"] * self.places + ["error"] * (options.on_error == "record")
        self.columns = dict.fromkeys(names)

    def refusal(self, document: Document) -> str | None:
        names = document.fields if isinstance(document, Row) else ["text"] * bool(document.text)
        if new := [name for name in names if name not in self.columns]:
            return (
                f"the first record has no {new[0]!r}, so the table has no column for it. Use --format jsonl"
            )
        return None

    def values(self, document: Document) -> list[Any]:
        """A cell for each column, with lists and objects as JSON."""
        record = self.record(document)
        cells = map(record.get, self.columns)
        return [to_json(cell).decode() if isinstance(cell, list | dict) else cell for cell in cells]

    def cells(self, document: Document) -> list[str]:
        """Its `values` as text that no spreadsheet will run."""
        from_table = isinstance(document, Row) and document.from_table
        return [_as_text(value, from_table) for value in self.values(document)]


def _as_text(value: Any, from_table: bool) -> str:
    if isinstance(value, bool | int | float):
        return json.dumps(value)
    return "" if value is None else safe_cell(str(value), from_table=from_table)
