"""Which colour each label has, on a terminal and on a page alike."""

from functools import cache
from zlib import crc32

from nertool.labels import canonical

COLOURS = 6
_USUAL = {"PER": 0, "LOC": 1, "ORG": 2, "MISC": 3, "DATE": 4, "TIME": 5, "QUANTITY": 3}


@cache
def colour(label: str) -> int:
    return _USUAL.get(canonical(label), crc32(label.encode()) % COLOURS)
