"""A workbook as one form: the XML of its parts, in which only the text is touched.

Loading and saving it with a library would drop charts and the results of formulas.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from html import unescape

from nertool.document import Document
from nertool.errors import RecordError
from nertool.formats.common.base import Reader, Unreadable
from nertool.formats.common.packed import checked_zip, reading
from nertool.formats.common.tables import column_named
from nertool.formats.options import RecordOptions
from nertool.formats.workbook import Sheet, read_sheets, texts_of
from nertool.redaction.forms import Cell, Form, Origin, Syntax
from nertool.redaction.headings import heading_cell, hint_of, may_be_data, value_cell
from nertool.redaction.readers import chosen_columns, passed_columns
from nertool.text.source import Source

_BETWEEN_PARTS = "\0"  # XML can't hold it
_TEXT_PART = re.compile(r"(?!xl/(?:styles|theme|calcChain)|\[Content_Types\]).*\.(?:xml|rels|vml)$")
_COPIES = {
    "pivotCache": "a pivot table",
    "externalLinks": "a link to another workbook",
    "embeddings": "an embedded file",
    "model": "a data model",
}
_UNREADABLE = {"xl/media/": "pictures", "xl/vbaProject": "macros", "xl/connections": "data connections"}
_THUMBNAIL = "docProps/thumbnail"

_TAG = r"(?:\w+:)?"
_NEXT_RUN = rf"</{_TAG}t></{_TAG}r>\s*<{_TAG}r>(?:\s*<(?!/?{_TAG}[tr][ >/])[^>]*>)*\s*<{_TAG}t(?: [^>/]*)?>"
_ESCAPE = r"&#?\w+;|_x00[01][0-9A-Fa-f]_"
_TEXT = re.compile(
    rf"<{_TAG}t(?: [^>/]*)?>(?P<string>[^<]*(?:{_NEXT_RUN}[^<]*)*)"
    rf"|<{_TAG}c(?P<kind>(?: [^>/]*)?)>(?:<{_TAG}f(?: [^>]*)?(?:/>|(?<!/)>(?P<formula>[^<]*)</{_TAG}f>))?"
    rf"(?:<{_TAG}v(?: [^>/]*)?>(?P<value>[^<]*))?"
    rf"|<{_TAG}(?:f|formula\d?|definedName|calculatedColumnFormula)(?: [^>]*)?(?<!/)>(?P<lone_formula>[^<]*)"
    rf"|<(?:{_TAG}(?:author|creator|lastModifiedBy|Manager))>(?P<author>[^<]+)"
    rf"|<(?:c:v|v|{_TAG}(?:text|(?:odd|even|first)(?:Header|Footer)|title|subject|description|keywords|category"
    rf"|Company|lpwstr))(?: [^>/]*)?>(?P<note>[^<]+)"
    rf'|<{_TAG}sheet [^>]*?\bname="(?P<sheet>[^"]*)"'
    rf"|<{_TAG}(?P<element>hyperlink|Relationship(?=[^>]*External)|tableColumn|(?:customF|f)ilter|person|absPath"
    r"|dataValidation|cfRule|cNvPr|fileSharing) [^>]*"
)
_ATTRIBUTE = re.compile(
    r'\s(?:Target|display|tooltip|name|val|displayName|userId|userName|url|prompt|error|text|descr)="([^"]*)"'
)
_IN_FORMULA = re.compile(r'(?:"|&quot;)((?:(?!&quot;)[^"])*)(?:"|&quot;)')
_HEADER_CODE = re.compile(r'&amp;(?:"[^"]*"|&quot;.*?&quot;|K[0-9A-F]{6}|\d+|[A-Z])')
_HIDDEN_NUMBER = re.compile(
    rf'(<{_TAG}c(?![^>]* t="[^n])[^>/]*?)(?: t="n")?'
    rf"([^>/]*?>(?:<{_TAG}f[^>]*>(?:[^<]*</{_TAG}f>)?)?<{_TAG}v>[\[*])"
)


def _unescape(written: str) -> str:
    return "" if written[0] == "<" else chr(int(written[2:6], 16)) if written[0] == "_" else unescape(written)


_XML = Syntax(re.compile(f"{_NEXT_RUN}|{_ESCAPE}"), _unescape, kept=re.compile(_NEXT_RUN))
_NUMBER = Syntax(quote="")


def _text_parts(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if _TEXT_PART.match(name)]


class _Columns:
    """What the headings say of the values under them. Cells share their strings, so this goes by text."""

    def __init__(self, sheets: list[Sheet], fields: list[str]) -> None:
        self.headings: set[str] = set()
        self.hints: dict[str, str] = {}
        self.chosen: set[str] | None = set() if fields else None
        self.passed: list[str] = []
        tables = [(sheet, self._header(sheet, fields)) for sheet in sheets]
        if fields and all(header is None for _, header in tables):
            chosen_columns([], fields, 1)
        for sheet, header in tables:
            if header is None:
                self.passed.append(f"the sheet {sheet.name!r}")
            else:
                self._add(sheet, *header, fields)

    @staticmethod
    def _header(sheet: Sheet, fields: list[str]) -> tuple[int, list[str]] | None:
        rows = [(line, texts_of(cells)) for line, cells in sheet.head]
        if fields:
            return next((row for row in rows if all(column_named(field, row[1]) for field in fields)), None)
        wide = [row for row in rows if len(row[1]) > 1]
        return next((row for row in rows if any(map(hint_of, row[1]))), (wide or rows)[0])

    def _add(self, sheet: Sheet, top: int, headings: list[str], fields: list[str]) -> None:
        columns, hints = chosen_columns(headings, fields, top), dict(enumerate(map(hint_of, headings)))
        self.headings.update(headings)
        self.passed += [] if columns is None else passed_columns(headings, columns)
        for line, cells in sheet.rows():
            for column, text in enumerate(texts_of(cells)) if line > top else ():
                if self.chosen is not None and column in (columns or ()):
                    self.chosen.add(text)
                if hint := hints.get(column):
                    self.hints.setdefault(text, hint)

    def cells(
        self, raw: str, start: int, end: int, syntax: Syntax = _XML, hint: str | None = None
    ) -> list[Cell]:
        text = syntax.read(raw[start:end])
        if not text or (self.chosen is not None and text not in self.chosen):
            return []
        if text in self.headings and text not in self.hints:
            return [heading_cell(start, end, text, syntax)] if may_be_data(text) else []
        is_short_number = syntax is _NUMBER and len(text) < 5  # it may be a count in another column
        return [
            value_cell(start, end, text, syntax, None if is_short_number else hint or self.hints.get(text))
        ]


def _cells(raw: str, columns: _Columns) -> Iterator[Cell]:
    for found in _TEXT.finditer(raw):
        for formula in ("formula", "lone_formula"):
            for string in _IN_FORMULA.finditer(raw, *found.span(formula)) if found[formula] else ():
                yield from columns.cells(raw, *string.span(1))
        if found["string"]:
            yield from columns.cells(raw, *found.span("string"))
        elif found["value"] and not re.search(r' t="[sbe]"', found["kind"]):
            yield from columns.cells(
                raw, *found.span("value"), _XML if 't="str"' in found["kind"] else _NUMBER
            )
        elif found["author"]:
            yield from columns.cells(raw, *found.span("author"), hint="PER")
        elif found["note"]:
            start, end = found.span("note")
            for code in _HEADER_CODE.finditer(raw, start, end):
                yield from columns.cells(raw, start, code.start())
                start = code.end()
            yield from columns.cells(raw, start, end)
        elif found["sheet"] and columns.chosen is None:
            if not re.fullmatch(r"(?i)(sheet|시트) ?\d*", found["sheet"]):
                yield Cell(*found.span("sheet"), _XML.read(found["sheet"]), _XML, role="sheet name")
        elif found["element"]:
            hint = "PER" if found["element"] in ("person", "fileSharing") else None
            for attribute in _ATTRIBUTE.finditer(raw, *found.span()):
                yield from columns.cells(raw, *attribute.span(1), hint=hint)


class WorkbookReader(Reader):
    def __init__(self, source: Source, options: RecordOptions, origin: Origin) -> None:
        super().__init__(source, options)
        self.origin = origin

    def documents(self, data: bytes, first_line: int) -> Iterator[Document]:
        try:
            yield self._form(data)
        except RecordError as error:
            yield Unreadable("", file=self.file, line=error.line or first_line, cause=error.cause)

    def _form(self, data: bytes) -> Form:
        columns = _Columns(read_sheets(data, hidden_too=True), self.options.field)
        with reading(data, "xlsx", "an Excel workbook"), zipfile.ZipFile(checked_zip(data)) as archive:
            names = archive.namelist()
            raw = _BETWEEN_PARTS.join(archive.read(name).decode() for name in _text_parts(archive))
        for folder, what in _COPIES.items():
            if _has(names, f"xl/{folder}/"):
                raise RecordError(f"this workbook has {what}, which keeps its own copy of data. Remove it")
        if "<![CDATA[" in raw:
            raise RecordError("this workbook is written in an unusual way. Open it and save it again")
        passed = columns.passed + [
            f"a workbook's {what}" for part, what in _UNREADABLE.items() if _has(names, part)
        ]
        cells = list(_cells(raw, columns))
        return Form(
            raw, file=self.file, line=1, origin=self.origin._replace(archive=data), cells=cells, passed=passed
        )


def _has(names: Iterable[str], start: str) -> bool:
    return any(name.startswith(start) for name in names)


def repacked(original: bytes, redacted: str) -> bytes:
    """The workbook with its text parts replaced, and without the picture of its first sheet."""
    redacted = _HIDDEN_NUMBER.sub(
        lambda cell: (cell[1] + cell[2]).replace(' t="n"', "").replace(">", ' t="str">', 1), redacted
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(original)) as old, zipfile.ZipFile(stream, "w") as new:
        parts = dict(zip(_text_parts(old), redacted.split(_BETWEEN_PARTS), strict=True))
        for member in old.infolist():
            name = member.filename
            content = parts[name].encode() if name in parts else old.read(member)
            new.writestr(member, b"" if name.startswith(_THUMBNAIL) else content)
    return stream.getvalue()
