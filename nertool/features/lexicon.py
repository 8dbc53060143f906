"""Finding listed strings of any length in text."""

from collections.abc import Iterator, Sequence

import numpy as np

from nertool.features.hashing import Substrings, short_keys
from nertool.features.tables import Table
from nertool.text.arrays import ranges
from nertool.text.kinds import BREAK, PARTING
from nertool.text.units import Units

_GOES_ON = 0x80


def lexicon_table(entries: Units, substrings: Substrings, flags: np.ndarray) -> Table:
    """Text `i` of `entries` is listed with `flags[i]`, of 7 bits. Its beginnings are marked as going on."""
    counts = np.diff(entries.bounds)
    last = ranges(entries.bounds[:-1], counts) + 1
    first = np.repeat(entries.bounds[:-1], counts)
    marks = np.where(entries.gaps[last] == BREAK, np.repeat(flags, counts), _GOES_ON).astype(np.uint8)
    return _table(short_keys(substrings(entries.edges[first], entries.edges[last])), marks)


def merged(tables: Sequence[Table]) -> Table:
    return _table(np.hstack([each.keys for each in tables]), np.hstack([each.rows[2:] for each in tables]))


def _table(keys: np.ndarray, marks: np.ndarray) -> Table:
    order = keys.argsort()
    keys, marks = keys.take(order), marks.take(order)
    distinct = np.append(True, keys[1:] != keys[:-1])[: len(keys)].nonzero()[0]
    return Table(
        keys.take(distinct), np.append(np.zeros(2, np.uint8), np.bitwise_or.reduceat(marks, distinct))
    )


def matches(
    table: Table, units: Units, substrings: Substrings, first: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each length, which of the units `first` start an entry, and its flags. Spaces don't count."""
    length = 1
    while len(first):
        marks = table.rows.take(
            table.index.find(substrings(units.edges.take(first), units.edges.take(first + length)))
        )
        found = (marks & _GOES_ON - 1 > 0).nonzero()[0]
        yield length, first.take(found), marks.take(found) & _GOES_ON - 1
        first = first[marks >= _GOES_ON]
        first = first[units.gaps.take(first + length) < PARTING]
        length += 1


def listed(table: Table, hashes: np.ndarray) -> np.ndarray:
    """Whether each hash is that of a whole entry."""
    return table.rows.take(table.index.find(hashes)) & _GOES_ON - 1 > 0
