"""The ways in which tools count offsets, and turning each into code points."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import regex

from nertool.formats.options import OFFSET_LINE_ENDS, OFFSET_UNITS
from nertool.text.align import compose, locate

Bounds = tuple[int, int]

_MEANINGS = {
    "codepoints": "code points",
    "utf-16": "UTF-16 units",
    "graphemes": "graphemes",
    "nfc": "composed (NFC) letters",
    "utf-8": "UTF-8 bytes",
    "tokens": "tokens",
    "lf": "CRLF as one",
    "crlf": "LF as two",
    "inclusive": "with inclusive ends",
}
_SIGNS = {
    "utf-16": regex.compile("[\U00010000-\U0010ffff]"),
    "graphemes": regex.compile(r"[\p{M}\p{GCB=Extend}\p{GCB=V}\p{Regional_Indicator}\u200d]"),
    "utf-8": regex.compile("[^\0-\x7f]"),
    "lf": regex.compile("\r\n"),
    "crlf": regex.compile("(?<!\r)\n"),
}


def shifts_in(text: str) -> frozenset[str]:
    """The units and line ends by which this text counts otherwise than by code points."""
    shifts = [name for name, sign in _SIGNS.items() if sign.search(text)]
    return frozenset(shifts + ["nfc"] * (compose(text) != text))


class Counting(NamedTuple):
    unit: str = "codepoints"
    line_end: str = ""
    """`lf` or `crlf`: what the tool saw at the end of each line, if not what the text has now."""
    inclusive: bool = False
    """Whether a span's end is its last unit, and not the one after."""

    @classmethod
    def parse(cls, flag: str) -> Self:
        words = flag.split(",")
        unit = next((word for word in words if word in OFFSET_UNITS), "codepoints")
        return cls(unit, next((word for word in words if word in OFFSET_LINE_ENDS), ""), "inclusive" in words)

    @property
    def flag(self) -> str:
        """As `--offsets` takes it."""
        return ",".join(filter(None, (self.unit, self.line_end, "inclusive" * self.inclusive)))

    @property
    def meaning(self) -> str:
        return ", ".join(_MEANINGS[word] for word in self.flag.split(","))

    def place(
        self, text: str, words: Sequence[str] | None, offsets: Sequence[Bounds]
    ) -> tuple[str, list[Bounds | None]]:
        """The text that was counted, and each span in its code points: None if it is empty or can't be."""
        offsets = [(start, end + self.inclusive) for start, end in offsets]
        if self.unit == "tokens":
            text, tokens = _tokens(text, words)
            return text, [
                (tokens[start][0], tokens[end - 1][1]) if 0 <= start < end <= len(tokens) else None
                for start, end in offsets
            ]
        text = compose(text) if self.unit == "nfc" else text
        counts = self._counts(text)
        placed: list[Bounds | None] = []
        for start, end in offsets:
            first, after = bisect_right(counts, start) - 1, bisect_right(counts, end) - 1
            placed.append((first, after) if start == counts[first] < counts[after] == end else None)
        return text, placed

    def _counts(self, text: str) -> Sequence[int]:
        """How many units come before each code point, and before the end."""
        if self.unit in ("codepoints", "nfc") and not self.line_end:
            return range(len(text) + 1)
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        widths = np.ones(len(codes), np.int64)
        for limit in {"utf-16": (0xFFFF,), "utf-8": (0x7F, 0x7FF, 0xFFFF)}.get(self.unit, ()):
            widths += codes > limit
        if self.unit == "graphemes":
            for cluster in regex.finditer(r"\X", text):
                widths[cluster.start() + 1 : cluster.end()] = 0
        if self.line_end:
            for line_end in _SIGNS[self.line_end].finditer(text):
                widths[line_end.end() - 1] = 0 if self.line_end == "lf" else 2
        return [0, *widths.cumsum().tolist()]


def _tokens(text: str, words: Sequence[str] | None) -> tuple[str, list[Bounds]]:
    """A record's own words, joined by spaces if they don't spell its text; else what whitespace parts."""
    if words is None:
        return text, [word.span() for word in re.finditer(r"\S+", text)]
    words = [word.strip() for word in words]
    if (starts := locate(text, words)) is None:
        return _tokens(" ".join(words), words)
    return text, [(start, start + len(word)) for start, word in zip(starts, words, strict=True)]
