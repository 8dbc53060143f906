"""A record as it is written, with the place of each text in it, so that all else can stay as it is."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from nertool.document import Document, Entity

_DECOMPOSED = re.compile("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|.[\u0300-\u036f]+")
_compose = partial(unicodedata.normalize, "NFC")


class Origin(NamedTuple):
    """A file, with what is needed to write it again."""

    number: int
    path: Path
    format: str
    """That of the output: text, csv, jsonl, json or xlsx."""
    encoding: str = "utf-8"
    has_bom: bool = False
    archive: bytes = b""
    """A workbook as it is stored."""


class Syntax(NamedTuple):
    """How a text is written inside a record."""

    escapes: re.Pattern[str] | None = None
    unescape: Callable[[str], str] = str
    kept: re.Pattern[str] | None = re.compile(r"\r?\n")
    """What stays when the name around it goes."""
    quote: str | None = None
    """Only for a number, which is hidden whole or not at all: what makes a string of its placeholder."""

    def read(self, written: str) -> str:
        return self.escapes.sub(lambda escape: self.unescape(escape[0]), written) if self.escapes else written


PLAIN = Syntax()
_COMPOSING = Syntax(_DECOMPOSED, _compose)


class _Offsets:
    """From offsets in a text to those in its written form."""

    def __init__(self, written: str, syntax: Syntax) -> None:
        self._middles: list[float] = []
        self._shifts = [0]
        for escape in syntax.escapes.finditer(written) if syntax.escapes else ():
            length = len(syntax.unescape(escape[0]))
            self._middles.append(escape.start() - self._shifts[-1] + length / 2)
            self._shifts.append(self._shifts[-1] + len(escape[0]) - length)

    def __call__(self, start: int, end: int) -> tuple[int, int]:
        before, through = bisect_right(self._middles, start), bisect_left(self._middles, end)
        return start + self._shifts[before], end + self._shifts[through]


@dataclass(slots=True)
class Cell:
    """One text of a record: a line, a cell, or a JSON string."""

    start: int
    end: int
    text: str
    syntax: Syntax = PLAIN
    hint: str | None = None
    """The label that its heading gives it."""
    role: Literal["value", "heading", "sheet name"] = "value"
    entities: Sequence[Entity] = ()
    """They may overlap."""

    def __post_init__(self) -> None:
        if not unicodedata.is_normalized("NFC", self.text):
            self.text = _COMPOSING.read(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain tuples are pickled several times as quickly."""
        fields = self.start, self.end, self.text, self.syntax, self.hint, self.role
        return _unpickled, (fields, list(map(tuple, self.entities)))

    def locate(self, raw: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Where spans of the text are in the record."""
        if self.syntax.quote is not None:
            return [(self.start, self.end)]
        if self.end - self.start != len(self.text):
            written = raw[self.start : self.end]
            escaped, decoded = _Offsets(written, self.syntax), self.syntax.read(written)
            if decoded != self.text:
                composed = _Offsets(decoded, _COMPOSING)
                spans = [composed(*span) for span in spans]
            spans = [escaped(*span) for span in spans]
        return [(self.start + start, self.start + end) for start, end in spans]


def _unpickled(fields: tuple[Any, ...], entities: list[tuple[Any, ...]]) -> Cell:
    cell = Cell(*fields)
    cell.entities = list(map(Entity._make, entities))
    return cell


@dataclass(slots=True, kw_only=True)
class Form(Document):
    """Its `text` is the record as it is written, with its line end."""

    origin: Origin
    cells: Sequence[Cell] = ()
    is_whole: bool = True
    """Whether it is a document, and not just a line or a paragraph of one."""
    passed: Sequence[str] = ()
    """Describes what it holds that is not looked at."""
