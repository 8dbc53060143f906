"""Name lists as features."""

from collections.abc import Sequence

import numpy as np

from nertool.features.gazetteer_files import TYPES, read_gazetteers
from nertool.features.lexicon import lexicon_table, matches, merged
from nertool.features.spelling import Spelling
from nertool.features.tables import Table
from nertool.resources import data_folder
from nertool.text.normalise import normalise
from nertool.text.units import syllable_units, word_units
from nertool.text.words import run_starts

_LONGEST = {"en": 12, "ko": 24}  # units
_NAMES_AT_ONCE = 20_000
_LOW_BITS = sum(1 << 8 * kind for kind in range(len(TYPES)))
# Each of the four type flags, moved into a byte of its own.
_SPREAD = np.array([flags * 0x204081 & _LOW_BITS for flags in range(1 << len(TYPES))], np.uint32)


def gazetteer_table(names: dict[str, list[str]], lang: str, kinds: Sequence[str] = TYPES) -> Table:
    """English names are matched word by word and Korean ones syllable by syllable, in any case.

    A table holds up to four `kinds`.
    """
    tables = []
    for bit, kind in enumerate(kinds):
        listed = names.get(kind, [])
        for first in range(0, len(listed) or 1, _NAMES_AT_ONCE):
            chars = normalise(some := listed[first : first + _NAMES_AT_ONCE])
            entries = syllable_units(chars) if lang == "ko" else word_units(chars)
            tables.append(lexicon_table(entries, Spelling(entries).substrings, np.full(len(some), 1 << bit)))
    return merged(tables)


def other_tables(names: dict[str, list[str]], lang: str) -> list[Table]:
    """Of the kinds that are not among TYPES."""
    kinds = sorted(names.keys() - TYPES)
    return [
        gazetteer_table(names, lang, kinds[at : at + len(TYPES)]) for at in range(0, len(kinds), len(TYPES))
    ]


def default_gazetteer(lang: str) -> Table:
    return gazetteer_table(read_gazetteers(data_folder("gazetteers") / lang), lang)


def gazetteer_marks(table: Table, spelling: Spelling, lang: str) -> np.ndarray:
    """[unit, type]: a bit for each place that the unit has in some listed name of that type.

    The places are the start and the end of a short name, and the start, inside and end of a long one.
    """
    chars = spelling.units.chars
    if lang == "ko":
        steps, short = syllable_units(chars), 2
        first = run_starts(chars)[:-1].nonzero()[0]
    else:
        steps, short = spelling.units, 1
        first = np.arange(len(steps))
    marks = np.zeros(len(steps), np.uint32)
    for length, at, flags in matches(table, steps, spelling.substrings, first):
        if length > _LONGEST[lang]:
            break
        types = _SPREAD.take(flags)
        if length == short:
            marks[at] |= types
            marks[at + length - 1] |= types << 1
        elif length > short:
            marks[at] |= types << 2
            marks[at + length - 1] |= types << 4
            for inside in range(1, length - 1):
                marks[at + inside] |= types << 3
    if len(steps) != len(spelling.units):
        marks = np.bitwise_or.reduceat(marks, spelling.first)
    return marks.astype("<u4", copy=False).view(np.uint8).reshape(-1, len(TYPES))


def kinds_table(kinds: dict[str, int]) -> Table:
    """English names, each with the number of its fine kind, from 1 to 127."""
    entries = word_units(normalise(list(kinds)))
    return lexicon_table(entries, Spelling(entries).substrings, np.array(list(kinds.values())))


def kind_marks(table: Table, spelling: Spelling) -> np.ndarray:
    """For each word, twice the kind of the longest listed name that holds it, plus 1 for several words."""
    marks = np.zeros(len(spelling.units), np.uint8)
    for length, at, kinds in matches(table, spelling.units, spelling.substrings, np.arange(len(marks))):
        if len(at):
            marks[at[:, None] + np.arange(length)] = 2 * kinds[:, None] + (length > 1)
    return marks
