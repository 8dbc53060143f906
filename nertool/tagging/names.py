"""A user's own dictionary of names, laid over a model's entities."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from nertool.errors import NertoolError
from nertool.features.hashing import Substrings
from nertool.features.lexicon import lexicon_table, matches
from nertool.tagging.name_files import read_names
from nertool.tagging.recogniser import Spans
from nertool.text.normalise import Characters, normalise
from nertool.text.units import syllable_units
from nertool.text.words import run_starts

# What may follow a name inside a Korean word: honorifics and the plural, particles, and the copula.
_ENDINGS = re.compile(
    "(씨|님|측|들)?"
    "(에게서|한테서|으로서|으로써|이라고|이라는|이라도|에서|에게|한테|께서|으로|로서|로써|부터|까지|보다|처럼|만큼|마저|조차"
    "|밖에|마다|대로|같이|하고|이랑|이나|이든|이란|라고|라는|라도|[은는이가을를의에와과로도만랑나든란께뿐엔선아야]){0,3}"
    "(이?(다|며|고|자|면|지만|라|라면|라서|어서|여서|죠|요)|(이었|였)(다|고|던|으며|지만|는데|습니다|어요)|입니다|이에요|예요|인|인데|임)?"
)
_SYLLABLE = re.compile("[가-힣]")
_SPACE_BY_HANGUL = re.compile("(?<=[가-힣]) | (?=[가-힣])")


def _spelt(chars: Characters) -> str:
    return chars.codes.tobytes().decode("utf-32-le", "replace")


def _words(text: str, spaced: bytes, first: int, last: int) -> list[str]:
    cuts = [first, *(place for place in range(first + 1, last) if spaced[place]), last]
    return [text[i:j] for i, j in pairwise(cuts)]


def _key(words: list[str]) -> str:
    """Korean writers differ in where they put spaces, so a space counts only away from Hangul."""
    return _SPACE_BY_HANGUL.sub("", " ".join(words))


class Names:
    """A name matches whole words, in its own case; a Korean one may be followed by particles."""

    def __init__(self, names: list[str], labels: list[str]) -> None:
        chars = normalise(names)
        self.labels = set(labels)
        self._table = lexicon_table(
            syllable_units(chars), Substrings(chars.codes), np.ones(len(names), np.uint8)
        )
        text, spaced = _spelt(chars), chars.gaps.tobytes()
        listed = [_words(text, spaced, *bounds) for bounds in pairwise(chars.bounds.tolist())]
        self._keys = list(map(_key, listed))
        self._label_of = dict(zip(self._keys, labels, strict=True))
        self._spacings = set(map(" ".join, listed))

    @classmethod
    def read(cls, path: Path) -> "Names":
        rows = read_names(path)
        names = cls([name for _, name, _ in rows], [label for _, _, label in rows])
        for (number, name, label), key in zip(rows, names._keys, strict=True):
            if (other := names._label_of[key]) != label:
                raise NertoolError(
                    f"{path}:{number}: the name {name!r} has the label {label} here and {other} later. Keep "
                    "one or, if labels come first in this file, start it with the header `label,name`."
                )
        return names

    def _label(self, words: list[str]) -> str | None:
        """A lone syllable may stand apart only as listed, or `한국` would match in `한 국가`."""
        if any(map(_SYLLABLE.fullmatch, words)) and " ".join(words) not in self._spacings:
            return None
        return self._label_of.get(_key(words))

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
        text, spaced, done = _spelt(chars), chars.gaps.tobytes(), 0
        for first, minus_length, word_end in candidates:
            last = first - minus_length
            fits = first >= done and _ENDINGS.fullmatch(text, last, word_end)
            if fits and (label := self._label(_words(text, spaced, first, last))):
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
