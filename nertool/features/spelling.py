"""What the letters of each unit say: its hashes, capitals and shape."""

import re
from functools import cached_property

import numpy as np

from nertool.features.hashing import UNKNOWN, Substrings, pair_hashes, salted
from nertool.features.tables import Table
from nertool.text.kinds import DIGIT, JOINED, LOWER, UPPER
from nertool.text.normalise import normalise
from nertool.text.tokens import Token
from nertool.text.units import Units, token_units

NO_CAPITALS, ALL_CAPITALS, FIRST_CAPITAL, INNER_CAPITAL = range(4)
SPACE_SIGN = "▁"
_SENNA_NUMBER = re.compile(r"[+-]?[.,]?\d+([.,]\d+)*")


class Spelling:
    """Hashes are of the lower-case letters, with each digit as `0`."""

    def __init__(self, units: Units) -> None:
        self.units = units
        self.first, self.last = units.edges[:-1], units.edges[1:]

    @classmethod
    def of_words(cls, words: list[str]) -> "Spelling":
        """Each word as one unit."""
        return cls(token_units(np.zeros(1, np.int64), [[Token(word, 0, 0) for word in words]]))

    @cached_property
    def letters(self) -> np.ndarray:
        return self.units.chars.lowered()

    @cached_property
    def substrings(self) -> Substrings:
        return Substrings(self.letters)

    @cached_property
    def lower(self) -> np.ndarray:
        return self.substrings(self.first, self.last)

    def prefix(self, size: int) -> np.ndarray:
        return self.substrings(self.first, np.minimum(self.first + size, self.last))

    def suffix(self, size: int) -> np.ndarray:
        return self.substrings(np.maximum(self.last - size, self.first), self.last)

    @cached_property
    def _first_kinds(self) -> np.ndarray:
        return self.units.chars.kinds.take(self.first)

    @cached_property
    def _kinds_held(self) -> np.ndarray:
        """A bit for each kind of character in the unit, with the first one's capital left out."""
        bits = np.left_shift(1, self.units.chars.kinds, dtype=np.uint16)
        bits[self.first[self._first_kinds == UPPER]] = 0
        return np.bitwise_or.reduceat(bits, self.first)

    @cached_property
    def capitals(self) -> np.ndarray:
        """The paper's four classes."""
        later, small = (self._kinds_held & 1 << kind > 0 for kind in (UPPER, LOWER))
        mixed = np.where(later, INNER_CAPITAL, FIRST_CAPITAL)
        return np.where(small, mixed, ALL_CAPITALS) * (later | (self._first_kinds == UPPER))

    @cached_property
    def cased(self) -> np.ndarray:
        return salted(self.lower, self.capitals)

    @cached_property
    def spacing(self) -> np.ndarray:
        """0 to 3: whether a space follows, and twice whether one precedes."""
        spaced = self.units.gaps != JOINED
        return spaced[:-1] * 2 + spaced[1:]

    def shape(self) -> np.ndarray:
        """Capitals, digits, script and length. Only a hyphen's spacing counts, as corpora pad the rest."""
        binding = (self.letters.take(self.first) == ord("-")) & (self.spacing == 0)
        shape = np.minimum(self.last - self.first, 7) * 16 + self._first_kinds
        return ((shape * 4 + self.capitals) * 2 + (self._kinds_held >> DIGIT & 1)) * 2 + binding

    def bigrams(self, side: int) -> np.ndarray:
        """The two syllables at each unit's start (-1) or end (1). One of them may be the space there."""
        gaps, at = (self.units.gaps[1:], self.last - 1) if side > 0 else (self.units.gaps[:-1], self.first)
        own, beside = self.letters.take(at), self.letters.take(at + side, mode="clip")
        other = np.where(gaps == JOINED, beside, np.uint32(ord(SPACE_SIGN)))
        return pair_hashes(own, other) if side > 0 else pair_hashes(other, own)

    def pos(self, *, proper: bool) -> np.ndarray:
        """Without `proper`, a proper noun is like any other. Corpora know them; analysers guess."""
        names = self.units.pos or [""] * len(self.units)
        tags = normalise(names if proper else ["NNG" if name == "NNP" else name for name in names])
        return Substrings(tags.codes)(tags.bounds[:-1], tags.bounds[1:])

    def vector_rows(self, table: Table) -> np.ndarray:
        """Each word's row as it is written, else in lower case, else with a capital."""
        if table.senna:
            return table.index.find(self._senna_hashes())
        rows = table.index.find(self.cased)
        for capitals in (NO_CAPITALS, FIRST_CAPITAL):
            missed = (rows == UNKNOWN).nonzero()[0]
            rows[missed] = table.index.find(salted(self.lower.take(missed), [capitals]))
        return rows

    def _senna_hashes(self) -> np.ndarray:
        hashes, numeric = self.lower.copy(), (self._kinds_held >> DIGIT & 1).nonzero()[0]
        text = self.letters.tobytes().decode("utf-32-le", "replace")
        words = [_SENNA_NUMBER.sub("0", text[self.first[unit] : self.last[unit]]) for unit in numeric]
        hashes[numeric] = Spelling.of_words(words).lower
        return hashes
