"""Vectors for syllables, from the morphemes that a vocabulary finds around them. No analyser is needed."""

from typing import NamedTuple

import numpy as np

from nertool.features.hashing import UNKNOWN
from nertool.features.spelling import Spelling
from nertool.features.tables import Table
from nertool.text.words import run_starts

_LONGEST = 7


class MorphemeMatches(NamedTuple):
    """For each syllable, the rows of the longest morphemes that start at it, end at it and cover it."""

    starting: np.ndarray
    ending: np.ndarray
    covering: np.ndarray
    lengths: np.ndarray
    """The lengths of the first two, as one number."""
    place: np.ndarray
    """The length of the third and the syllable's place in it, as one number."""


def match_morphemes(table: Table, spelling: Spelling) -> MorphemeMatches:
    """A unit of several syllables has what ends at its last, and the rest from its first."""
    size = len(spelling.letters)
    starting, ending, covering = np.full((3, size), UNKNOWN, np.int32)
    start_length, end_length, place = np.zeros((3, size), np.uint8)
    goes_on = ~run_starts(spelling.units.chars)
    first = np.arange(size)
    for length in range(1, _LONGEST + 1):
        rows = table.index.find(spelling.substrings(first, first + length))
        known = (rows != UNKNOWN).nonzero()[0]
        at, rows = first.take(known), rows.take(known)
        starting[at], start_length[at] = rows, length
        ending[at + length - 1], end_length[at + length - 1] = rows, length
        for offset in range(length):  # of two as long, the earlier is written last
            covering[at + offset], place[at + offset] = rows, length * 8 + offset
        first = first[goes_on.take(first + length)]
    is_syllables = size == len(spelling.units)
    head, tail = (slice(None), slice(None)) if is_syllables else (spelling.first, spelling.last - 1)
    lengths = start_length[head] * 8 + end_length[tail]
    return MorphemeMatches(starting[head], ending[tail], covering[head], lengths, place[head])
