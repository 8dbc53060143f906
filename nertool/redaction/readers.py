"""Text, CSV and JSON, read as forms."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from nertool.document import Document
from nertool.errors import RecordError
from nertool.formats.common.base import Reader
from nertool.formats.common.dialect import Dialect
from nertool.formats.common.tables import column_named
from nertool.formats.delimited import Header, header_of
from nertool.formats.json_lines import load_json
from nertool.formats.options import RecordOptions
from nertool.redaction.forms import PLAIN, Cell, Form, Origin, Syntax
from nertool.redaction.headings import heading_cell, hint_of, may_be_data, value_cell
from nertool.text.source import BOM, Source, whole_lines

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_JSON_TOKEN = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*+:)?|(-?\d[\d.eE+-]*+)|([{\[])|[}\]]')


def _unquote(_: str) -> str:
    return '"'


def _unescape_json(written: str) -> str:
    return json.loads(f'"{written}"')


_QUOTED = Syntax(re.compile('""'), _unquote)
_JSON_STRING = Syntax(
    re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\."),
    lru_cache(1 << 14)(_unescape_json),
    kept=None,
)
_JSON_NUMBER = Syntax(quote='"')


class _FormReader(Reader):
    def __init__(self, source: Source, options: RecordOptions, origin: Origin) -> None:
        super().__init__(source, options)
        self.origin = origin

    def cut(self, data: bytes) -> int:
        return whole_lines(data)

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        return enumerate(_LINE.findall(text), line)


class TextReader(_FormReader):
    """The records are those of another reader, each with the line ends and blank lines that follow it."""

    def __init__(self, source: Source, options: RecordOptions, origin: Origin, records: Reader) -> None:
        super().__init__(source, options, origin)
        self._records = records
        self.one_per_line = records.one_per_line

    def cut(self, data: bytes) -> int:
        return self._records.cut(data)

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        if self.one_per_line:
            return super().split(text, line)
        offsets = list(accumulate(map(len, _LINE.findall(text)), initial=0))
        firsts = sorted({0, len(offsets) - 1, *(first for first, _ in self._records.split(text, 0))})
        return [(line + first, text[offsets[first] : offsets[after]]) for first, after in pairwise(firsts)]

    def parse(self, raw: str, line: int) -> Iterable[Document]:
        cell = Cell(0, len(text := raw.rstrip()), text)
        return [Form(raw, file=self.file, line=line, origin=self.origin, cells=[cell], is_whole=False)]


class TableReader(_FormReader):
    """The header, and any title above it, are records too."""

    def __init__(self, source: Source, options: RecordOptions, origin: Origin) -> None:
        super().__init__(source, options, origin)
        self._header = header_of(source, options, self._is_header) or Header(Dialect(","), [], 1, 1)
        headings = self._header.cells
        self._hints = dict(enumerate(map(hint_of, headings)))
        self._chosen = chosen_columns(headings, options.field, self._header.line) if headings else None

    def _is_header(self, cells: list[str]) -> bool:
        if self.options.field:
            return any(column_named(field, cells) for field in self.options.field)
        return any(map(hint_of, cells))

    def cut(self, data: bytes) -> int:
        return self._header.dialect.cut(data)

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        return self._header.dialect.split(text, line)

    def _written(self, raw: str) -> Iterator[tuple[int, int, str, Syntax]]:
        dialect, start = self._header.dialect, 0
        for text in dialect.cells(raw):
            while dialect.padded and raw.startswith(" ", start):
                start += 1
            if raw.startswith('"', start) and raw.startswith(
                quoted := '"' + text.replace('"', '""') + '"', start
            ):
                yield start + 1, start + len(quoted) - 1, text, _QUOTED
                start += len(quoted) + 1
            else:
                yield start, start + len(text), text, PLAIN
                start += len(text) + 1

    def parse(self, raw: str, line: int) -> Iterable[Document]:
        form = Form(raw, file=self.file, line=line, origin=self.origin)
        written, headings, chosen = list(self._written(raw)), self._header.cells, self._chosen
        if line < self._header.line:
            form.cells = [Cell(*cell) for cell in written]
        elif line == self._header.line and chosen is None:
            form.cells = [heading_cell(*cell) for cell in written if may_be_data(cell[2])]
        elif line == self._header.line:
            form.passed = passed_columns(headings, chosen or ())
        elif chosen is not None and any(text for _, _, text, _ in written[len(headings) :]):
            raise RecordError(
                f"{len(written)} cells under a header of {len(headings)}. Quote any cell with a delimiter"
            )
        else:
            form.cells = [
                value_cell(*cell, self._hints.get(column))
                for column, cell in enumerate(written)
                if cell[2] and (chosen is None or column in chosen)
            ]
        return [form]


def chosen_columns(headings: list[str], fields: list[str], line: int) -> set[int] | None:
    """None for all. A refusal does not list the headings, which may be a first row of data."""
    names = [column_named(field, headings) for field in fields]
    if None in names:
        cause = f"no column {fields[names.index(None)]!r}. Leave --field out to redact every column"
        raise RecordError(cause, line=line)
    return {column for column, heading in enumerate(headings) if heading in names} if fields else None


def passed_columns(headings: list[str], chosen: Iterable[int]) -> list[str]:
    return [f"the column {heading!r}" for column, heading in enumerate(headings) if column not in chosen]


class JsonLinesReader(_FormReader):
    """Every string at any depth is a cell. So is a number, and a key that may be a name."""

    one_per_line = True

    def parse(self, raw: str, line: int) -> Iterable[Document]:
        form = Form(raw, file=self.file, line=line, origin=self.origin)
        if written := raw.lstrip(BOM).strip():
            value = load_json(written)
            records = [
                each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)
            ]
            if fields := self.options.field:
                if lacking := [field for field in fields if not any(field in each for each in records)]:
                    raise RecordError(f"no field {lacking[0]!r}. Leave --field out to redact every field")
                keys = dict.fromkeys(key for each in records for key in each if key not in fields)
                form.passed = [f"the field {key!r}" for key in keys]
            form.cells = list(self._cells(raw))
        return [form]

    def _cells(self, raw: str) -> Iterator[Cell]:
        keys: list[str | None] = [None]  # the key that is in force at each depth
        fields = self.options.field
        for token in _JSON_TOKEN.finditer(raw):
            string, is_key, number, opening = token.groups()
            if string is None and number is None:
                keys = [*keys, None] if opening else keys[:-1]
                continue
            text = number or (_unescape_json(string) if "\\" in string else string)
            if is_key:
                keys[-1] = text
            path = [key for key in keys if key is not None]
            if fields and path and (path[0] not in fields or (is_key and len(path) == 1)):
                continue
            if not is_key:
                syntax, group = (_JSON_NUMBER, 3) if number else (_JSON_STRING, 1)
                yield value_cell(*token.span(group), text, syntax, hint_of(path[-1]) if path else None)
            elif may_be_data(text):
                yield heading_cell(*token.span(1), text, _JSON_STRING)


class JsonReader(JsonLinesReader):
    """The whole file is one record."""

    one_per_line = False

    def cut(self, data: bytes) -> int:
        return 0

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        return [(line, text)]
