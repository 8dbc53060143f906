"""Paragraphs from the places of words on pages. A PDF stores neither paragraphs nor lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from nertool.formats.common.visible_text import Gap, Piece
from nertool.formats.wrapped import ends_sentence

_LIGATURES = {code: normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_COMPOUND = re.compile(r"\w+(?:-\w+)*")
_BULLET = re.compile(r"[•◦▪■□○●※\uf0a7\uf0b7]")
_HANGUL_PAIR = re.compile("[가-힣]{2}")
# Distances, in font sizes.
_CELL_GAP = 1.5
_WIDEST_LEADING = 2.6
_INDENT = 0.8
_NARROWEST_COLUMN = 12


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    """It falls down the page."""
    size: float
    spaced: bool
    """Whether the file itself has a space after it."""


@dataclass(slots=True)
class _Line:
    text: str
    first: Word
    last: Word
    size: float
    margin: float = 0
    """Where the longest line of its column ends."""

    def step_to(self, line: "_Line") -> float:
        """How far below it the other stands, in font sizes."""
        return (self.first.baseline - line.first.baseline) / self.size


def _line(words: list[Word]) -> _Line:
    size = sorted(word.size for word in words)[len(words) // 2]
    gaps = [after.left - before.right for before, after in pairwise(words)]
    justified = len(gaps) > 3 and max(gaps) < 1.1 * min(gaps)
    spaces = ["\t" if gap > _CELL_GAP * size and not justified else " " for gap in gaps]
    text = "".join(word.text + space for word, space in zip(words, [*spaces, ""], strict=True))
    return _Line(text.translate(_LIGATURES), words[0], words[-1], size)


def _lines(words: Iterable[Word]) -> list[_Line]:
    """The lines of one page."""
    rows: list[list[Word]] = []
    for word in words:
        if rows and abs((last := rows[-1][-1]).baseline - word.baseline) < 0.6 * max(last.size, word.size):
            rows[-1].append(word)
        else:
            rows.append([word])
    lines = list(map(_line, rows))
    columns = [lines[:1]] if lines else []
    for above, line in pairwise(lines):
        if not 0 < above.step_to(line) < 2 * _WIDEST_LEADING:
            columns.append([])
        columns[-1].append(line)
    for column in columns:
        ends = sorted(line.last.right for line in column)
        for line in column:
            line.margin = ends[len(ends) * 9 // 10]  # a title may span two columns
    return lines


def _is_full(line: _Line, following: _Line) -> bool:
    """Whether the line ends for lack of room."""
    width = line.margin - line.first.left
    needed = following.first.right - following.first.left + 0.15 * width
    return width > _NARROWEST_COLUMN * line.size and line.margin - line.last.right < needed


class _Habits:
    """What the whole document shows about its line ends."""

    def __init__(self, lines: list[_Line]) -> None:
        wraps = [(a, b) for a, b in pairwise(lines) if _is_full(a, b) and not ends_sentence(a.text)]
        steps = sorted(step for a, b in wraps if 0 < (step := a.step_to(b)) < _WIDEST_LEADING)
        self.leading = steps[len(steps) // 2] if steps else 1.2
        self.keeps_spaces = sum(line.last.spaced for line, _ in wraps) > len(wraps) / 5
        self.words: set[str] = set()
        """All but the halves of hyphenated ones."""
        hyphenated = False
        for line in lines:
            found = _COMPOUND.findall(line.text.lower())[hyphenated:]
            hyphenated = line.text.endswith("-")
            self.words.update(found[:-1] if hyphenated else found)

    def gap(self, line: _Line, following: _Line) -> Gap:
        step, finished = line.step_to(following), ends_sentence(line.text)
        next_column = step <= 0
        if abs(line.size - following.size) > 0.1 * line.size or step > 1.2 * self.leading:
            return Gap.ROW if "\t" in line.text and "\t" in following.text else Gap.PARAGRAPH
        if "\t" in line.text or "\t" in following.text:
            return Gap.ROW
        indented = following.first.left - line.first.left > _INDENT * line.size
        full = _is_full(line, following)
        if _BULLET.match(following.text) or (finished and (indented or next_column or not full)):
            return Gap.PARAGRAPH
        if full:
            return Gap.SPACE
        return Gap.PARAGRAPH if next_column else Gap.LINE

    def hyphen_belongs(self, before: str, after: str) -> bool:
        """`Clarke-Jones` and `long-term` keep a hyphen at a line's end, and `Lis-bon` loses it."""
        whole, compound = (before + after).lower(), f"{before}-{after}".lower()
        if compound in self.words or whole in self.words:
            return whole not in self.words
        halves = compound.split("-")
        both_words = all(len(half) > 2 and half in self.words for half in halves)
        return both_words or len(halves) > 2 or not (before[-1].isalpha() and after[0].islower())

    def ending(self, line: _Line, following: _Line) -> tuple[Piece, ...]:
        """The line, and what joins it to the next."""
        gap, text = self.gap(line, following), line.text
        if gap > Gap.LINE:
            return text, gap
        if gap is Gap.SPACE and line.first is line.last and line.margin - line.last.right < line.size:
            return (text,)  # an address that is longer than a line
        before = _COMPOUND.findall(line.last.text.translate(_LIGATURES))
        if text[-1] in "-‐" and text[-2:-1].isalnum() and (after := _COMPOUND.match(following.text)):
            return (text if self.hyphen_belongs(before[-1], after[0]) else text[:-1],)
        # Korean may be broken inside a word, which shows only where the file has spaces at other ends.
        in_word = self.keeps_spaces and not line.last.spaced and gap is Gap.SPACE
        if text[-1] == "\xad" or (in_word and _HANGUL_PAIR.match(text[-1] + following.text[0])):
            return (text,)
        return text, gap


def pieces(pages: Iterable[Iterable[Word]]) -> Iterator[Piece]:
    lines = [line for words in pages for line in _lines(words)]
    habits = _Habits(lines)
    for line, following in pairwise(lines):
        yield from habits.ending(line, following)
    yield from (line.text for line in lines[-1:])
