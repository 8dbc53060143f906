"""From normalised text to scored spans, whatever computes the scores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from nertool.features.splitter import Splitter, Tokens
from nertool.tagging.batches import Windows, by_length, side_by_side, windows
from nertool.tagging.lattice import Lattice
from nertool.tagging.scheme import Scheme
from nertool.text.normalise import Characters
from nertool.text.units import Units

_BATCH_PLACES = 8192
_BATCH_PADDING = 6  # sentences; one more batch costs about as much

BatchScorer = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From each sentence's first unit and length to its tag scores, [time, batch, tag]."""


class Scorer(Protocol):
    def __call__(self, units: Units) -> BatchScorer: ...


class Spans(NamedTuple):
    """Entities as arrays, with offsets into the joined texts."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    scores: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Spans"]) -> "Spans":
        """All the parts' entities, in order."""
        empty = cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, object), np.empty(0))
        joined = cls(*map(np.concatenate, zip(empty, *parts, strict=True)))
        return joined.pick(joined.starts.argsort(kind="stable"))

    def pick(self, chosen: np.ndarray) -> "Spans":
        return Spans(*(column[chosen] for column in self))

    def without_overlaps(self) -> "Spans":
        """Where two windows disagree about their border, the earlier entity stands."""
        clear = self.starts[1:] >= np.maximum.accumulate(self.ends)[:-1]
        return self if clear.all() else self.pick(np.append(True, clear))


@dataclass
class Recogniser:
    splitter: Splitter
    scorer: Scorer
    scheme: Scheme
    transitions: np.ndarray
    temperature: float = 1.0
    """Divides all scores. That calibrates the probabilities and leaves the best path as it is."""

    def lattices(self, units: Units, tokens: Tokens | None) -> Iterator[tuple[Windows, Lattice]]:
        """The units' sentences in batches, each with its distribution over tags."""
        if not len(units):
            return
        score = self.scorer(units)
        sentences = windows(self.splitter.sentence_starts(units, tokens))
        inside = self.splitter.inside_tokens(units, tokens)
        transitions = self.transitions / self.temperature
        for group in by_length(sentences.lengths, _BATCH_PLACES, _BATCH_PADDING):
            batch = Windows(*(column.take(group) for column in sentences))
            scores = score(batch.first, batch.lengths)
            scores /= self.temperature
            if inside is not None:
                self._keep_tokens_whole(scores, inside, batch)
            yield batch, Lattice(scores, batch.lengths, transitions)

    def _keep_tokens_whole(self, scores: np.ndarray, inside: np.ndarray, batch: Windows) -> None:
        places = side_by_side(batch.first, batch.lengths)
        for shift, tags in ((0, self.scheme.opening), (1, self.scheme.closing)):
            scores[inside[places + shift][:, :, None] & tags] = -np.inf

    def find(self, texts: Sequence[str], chars: Characters, tokens: Tokens | None = None) -> Spans:
        units = self.splitter.units(texts, chars, tokens)
        names = np.array(self.scheme.labels, object)
        parts = []
        for batch, lattice in self.lattices(units, tokens):
            rows, starts, ends, labels, scores = lattice.entities(self.scheme)
            first, last = batch.first[rows] + starts, batch.first[rows] + ends
            spans = Spans(units.starts[first], units.ends[last - 1], names[labels], scores)
            owned = (first >= batch.core_first[rows]) & (first < batch.core_last[rows])
            parts.append(spans.pick(owned & (spans.ends > spans.starts)))
        return Spans.join(parts).without_overlaps()
