"""Entities as arrays, and the passes that change them after the network."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from nertool.text.batch import Batch

SCORE_DIGITS = 3
Match = tuple[int, int, str]
"""A start, an end and a label."""


class Spans(NamedTuple):
    """Offsets count in a batch's texts joined by single line ends."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, matches: Sequence[Match]) -> "Spans":
        """Certain ones. Of two that overlap the earlier stands, and of two that start together the longer."""
        kept: list[Match] = []
        for match in sorted(matches, key=lambda match: (match[0], -match[1])):
            if not kept or match[0] >= kept[-1][1]:
                kept.append(match)
        starts, ends, labels = zip(*kept, strict=True)
        return cls(np.array(starts), np.array(ends), np.array(labels, object), np.ones(len(kept)))

    @classmethod
    def join(cls, parts: Sequence["Spans"], label_type: type = object) -> "Spans":
        """All the parts' entities, in order."""
        empty = cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, label_type), np.empty(0))
        joined = cls(*map(np.concatenate, zip(empty, *parts, strict=True)))
        return joined.pick(joined.starts.argsort(kind="stable"))

    def pick(self, chosen: np.ndarray) -> "Spans":
        return Spans(*(column[chosen] for column in self))

    def without_overlaps(self) -> "Spans":
        """Of two that overlap, the earlier stands."""
        clear = self.starts[1:] >= np.maximum.accumulate(self.ends)[:-1]
        return self if clear.all() else self.pick(np.append(True, clear))

    def touch(self, others: "Spans") -> np.ndarray:
        """Whether each overlaps one of the others."""
        return others.ends.searchsorted(self.starts, side="right") != others.starts.searchsorted(self.ends)

    def cover(self, others: "Spans") -> np.ndarray:
        """Whether each holds the whole of one of the others."""
        return others.ends.searchsorted(self.ends, side="right") > others.starts.searchsorted(self.starts)

    def over(self, others: "Spans") -> "Spans":
        """These, and those of the others that they don't overlap."""
        return Spans.join([self, others.pick(~others.touch(self))])


Pass = Callable[[Batch, Spans], Spans]
"""One step after the network. It must be picklable, to reach worker processes."""


class MinScore(Struct):
    least: float

    def __call__(self, batch: Batch, spans: Spans) -> Spans:
        return spans.pick(spans.scores.round(SCORE_DIGITS) >= self.least)


class OnlyLabels(Struct):
    labels: frozenset[str]

    def __call__(self, batch: Batch, spans: Spans) -> Spans:
        return spans.pick(np.fromiter(map(self.labels.__contains__, spans.labels), bool))
