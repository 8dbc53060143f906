"""A user's own dictionary of names, laid over a model's entities."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from nertool.errors import NertoolError
from nertool.features.hashing import Substrings
from nertool.features.lexicon import lexicon_table, matches
from nertool.tagging.recogniser import Spans
from nertool.text.files import read_lines
from nertool.text.normalise import HANGUL, JOINED, Characters, normalise
from nertool.text.units import syllable_units
from nertool.text.words import run_starts

# What may follow a name inside a Korean word: honorifics and the plural, particles, and the copula.
_ENDINGS = re.compile(
    "(씨|님|측|들)?"
    "(에게서|한테서|으로서|으로써|이라고|이라는|이라도|에서|에게|한테|께서|으로|로서|로써|부터|까지|보다|처럼|만큼|마저|조차"
    "|밖에|마다|대로|같이|하고|이랑|이나|이든|이란|라고|라는|라도|[은는이가을를의에와과로도만랑나든란께뿐엔선아야]){0,3}"
    "(이?(다|며|고|자|면|지만|라|라면|라서|어서|여서|죠|요)|(이었|였)(다|고|던|으며|지만|는데|습니다|어요)|입니다|이에요|예요|인|인데|임)?"
)
_HEADERS = {"label", "type", "tag", "category", "레이블", "라벨", "유형", "태그"}


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each line's number, name and label. The label is the last cell, so a name needs no quotes."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip("\t,; ") or line.startswith("# "):
            continue
        line = line.rstrip("\t,; ")
        separator = "\t" if "\t" in line else max(",;", key=line.rfind)
        *name, label = next(csv.reader([line], delimiter=separator, skipinitialspace=line.startswith('"')))
        if not "".join(name).strip():
            raise NertoolError(
                f"{path}:{number}: no name and label here. Put a tab or a comma between the two."
            )
        yield number, separator.join(name).strip(), unicodedata.normalize("NFC", label.strip())


def _spelt(chars: Characters) -> str:
    return chars.codes.tobytes().decode("utf-32-le", "replace")


def _spacing(chars: Characters) -> bytes:
    """Where there is a space before a character. Korean writers differ in that, so it counts only elsewhere."""
    hangul = chars.kinds == HANGUL
    return ((chars.gaps[:-1] != JOINED) & ~hangul & ~np.roll(hangul, 1)).tobytes()


class Names:
    """A name matches whole words, in its own case; a Korean one may be followed by particles."""

    def __init__(self, names: list[str], labels: list[str]) -> None:
        chars = normalise(names)
        self.labels = set(labels)
        self._table = lexicon_table(
            syllable_units(chars), Substrings(chars.codes), np.ones(len(names), np.uint8)
        )
        text, spacing, bounds = _spelt(chars), _spacing(chars), chars.bounds.tolist()
        self.keys = [(text[i:j], spacing[i + 1 : j]) for i, j in zip(bounds, bounds[1:], strict=False)]
        self._label_of = dict(zip(self.keys, labels, strict=True))

    @classmethod
    def read(cls, path: Path) -> "Names":
        rows = list(_rows(path))
        rows = rows[1:] if rows and rows[0][2].lower() in _HEADERS else rows
        if not rows:
            raise NertoolError(f"{path} holds no names. Write one a line, then a tab and its label.")
        names = cls([name for _, name, _ in rows], [label for _, _, label in rows])
        for (number, name, label), key in zip(rows, names.keys, strict=True):
            if (other := names._label_of[key]) != label:
                raise NertoolError(f"{path}:{number}: {name!r} is {label} here and {other} later. Keep one.")
        return names

    def _find(self, chars: Characters) -> Iterator[tuple[int, int, str]]:
        """The longest match at each place, left to right, as characters from first up to last."""
        edges = run_starts(chars).nonzero()[0]
        found = matches(self._table, syllable_units(chars), Substrings(chars.codes), edges[:-1])
        candidates = sorted(
            (first, -length, word_end)
            for length, firsts, _ in found
            for first, word_end in zip(
                firsts.tolist(), edges[edges.searchsorted(firsts + length)].tolist(), strict=True
            )
        )
        text, spacing, done = _spelt(chars), _spacing(chars), 0
        for first, minus_length, word_end in candidates:
            last = first - minus_length
            label = self._label_of.get((text[first:last], spacing[first + 1 : last]))
            if label and first >= done and _ENDINGS.fullmatch(text, last, word_end):
                done = last
                yield first, last, label

    def apply(self, chars: Characters, spans: Spans) -> Spans:
        """Add the names found, with a score of 1, in place of any entity that they overlap."""
        found = list(self._find(chars))
        if not found:
            return spans
        first, last, labels = zip(*found, strict=True)
        own = Spans(
            chars.starts.take(first),
            chars.ends[np.array(last) - 1],
            np.array(labels, object),
            np.ones(len(found)),
        )
        clear = own.ends.searchsorted(spans.starts, side="right") == own.starts.searchsorted(spans.ends)
        return Spans.join([own, spans.pick(clear)])
