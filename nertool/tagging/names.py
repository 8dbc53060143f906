"""A user's own dictionary of names, laid over a model's entities."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path
from sys import intern

import numpy as np

from nertool.errors import NertoolError
from nertool.features.hashing import Substrings
from nertool.features.lexicon import lexicon_table, matches, merged
from nertool.tagging.name_files import read_names
from nertool.tagging.spans import Spans
from nertool.text.batch import Batch
from nertool.text.endings import ENDINGS
from nertool.text.kinds import HANGUL
from nertool.text.normalise import Characters, normalise
from nertool.text.units import Units, units_at
from nertool.text.words import run_starts

_SURE = 0.8  # the score from which a model's longer name stands
_CHUNK = 20_000  # names indexed at once
_SYLLABLE = re.compile("[가-힣]")
_SPACE_BY_HANGUL = re.compile("(?<=[가-힣]) | (?=[가-힣])")


def _steps(chars: Characters) -> Units:
    """Names are matched by the word, and in Korean by the syllable."""
    return units_at(chars, (run_starts(chars) | np.append(chars.kinds == HANGUL, True)).nonzero()[0])


def _words(text: str, spaced: bytes, first: int, last: int) -> list[str]:
    cuts = [first, *(place for place in range(first + 1, last) if spaced[place]), last]
    return [text[i:j] for i, j in pairwise(cuts)]


def _key(spaced: str) -> str:
    """Korean writers differ in where they put spaces, so a space counts only away from Hangul."""
    return spaced if spaced.isascii() else _SPACE_BY_HANGUL.sub("", spaced)


def _has_lone_syllable(spaced: str) -> bool:
    return not spaced.isascii() and any(map(_SYLLABLE.fullmatch, spaced.split()))


class Names:
    """A name matches whole words, in its own case; a Korean one may be followed by an ending."""

    def __init__(self, rows: Iterable[tuple[int, str, str]], file: str = "") -> None:
        """Each row is a line number, a name and its label."""
        self._label_of: dict[str, str] = {}
        self._spacings: set[str] = set()
        """How the names that have a lone syllable are spaced."""
        rows, tables = iter(rows), []
        while chunk := list(islice(rows, _CHUNK)):
            chars = normalise([name for _, name, _ in chunk])
            tables.append(
                lexicon_table(_steps(chars), Substrings(chars.codes), np.ones(len(chunk), np.uint8))
            )
            for (line, name, label), spaced in zip(chunk, chars.texts(), strict=True):
                if (earlier := self._label_of.setdefault(_key(spaced), intern(label))) != label:
                    raise NertoolError(
                        f"{file}:{line}: the name {name!r} has the label {label} here and {earlier} earlier. "
                        "Keep one or, if labels come first, start the file with the header `label,name`."
                    )
                if _has_lone_syllable(spaced):
                    self._spacings.add(spaced)
        self._table = merged(tables)
        self.labels = set(self._label_of.values())

    @classmethod
    def read(cls, path: Path) -> "Names":
        return cls(read_names(path), str(path))

    def _label(self, spaced: str) -> str | None:
        """A lone syllable may stand apart only as listed, or `한국` would match in `한 국가`."""
        if _has_lone_syllable(spaced) and spaced not in self._spacings:
            return None
        return self._label_of.get(_key(spaced))

    def _find(self, chars: Characters) -> Iterator[tuple[int, int, str]]:
        """The longest match at each place, left to right, as characters from first up to last."""
        steps, runs = _steps(chars), run_starts(chars).nonzero()[0]
        candidates: list[tuple[int, int, int]] = []
        for length, at, _ in matches(
            self._table, steps, Substrings(chars.codes), steps.edges.searchsorted(runs[:-1])
        ):
            first, last = steps.edges.take(at), steps.edges.take(at + length)
            candidates += zip(
                first.tolist(), (-last).tolist(), runs[runs.searchsorted(last)].tolist(), strict=True
            )
        text, spaced, done = chars.spelt(), chars.gaps.tobytes(), 0
        for start, minus_end, word_end in sorted(candidates):
            fits = start >= done and ENDINGS.fullmatch(text, -minus_end, word_end)
            if fits and (label := self._label(" ".join(_words(text, spaced, start, -minus_end)))):
                done = -minus_end
                yield start, done, label

    def __call__(self, batch: Batch, spans: Spans) -> Spans:
        """A match scores 1 and replaces what it overlaps, unless it is part of a longer name that is sure."""
        if not (found := list(self._find(batch.chars))):
            return spans
        first, last, labels = zip(*found, strict=True)
        starts, ends = batch.chars.starts.take(first), batch.chars.ends[np.array(last) - 1]
        own = Spans(starts, ends, np.array(labels, object), np.ones(len(found)))
        sure = spans.pick(spans.scores >= _SURE)
        if len(sure.starts):
            around = sure.pick((sure.starts.searchsorted(starts, side="right") - 1).clip(min=0))
            inside = (around.starts <= starts) & (ends <= around.ends)
            own = own.pick(~inside | (around.ends - around.starts == ends - starts))
        return own.over(spans)
