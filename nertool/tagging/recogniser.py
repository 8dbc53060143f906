"""From a batch of texts to scored spans, whatever computes the scores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from nertool.crf.batches import Windows, by_length, padded_indices, windows
from nertool.crf.lattice import Lattice
from nertool.crf.scheme import Scheme
from nertool.features.splitter import Splitter
from nertool.tagging.spans import Spans
from nertool.text.batch import Batch
from nertool.text.units import Units

_BATCH_PLACES = 8192
_BATCH_MOVES = 1 << 24  # places times pairs of tags
_BATCH_PADDING = 6  # sentences; one more batch costs about as much

BatchScorer = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From each sentence's first unit and length to its tag scores, [time, batch, tag]."""


class Scorer(Protocol):
    def __call__(self, units: Units) -> BatchScorer: ...


@dataclass
class Recogniser:
    splitter: Splitter
    scorer: Scorer
    scheme: Scheme
    transitions: np.ndarray
    temperature: float = 1.0
    """Divides all scores. That calibrates the probabilities and leaves the best path as it is."""

    def _lattices(self, batch: Batch, units: Units) -> Iterator[tuple[Windows, Lattice]]:
        """The units' sentences in groups, each with its distribution over tags."""
        if not len(units):
            return
        score = self.scorer(units)
        sentences = windows(self.splitter.sentence_starts(batch, units))
        inside = self.splitter.inside_tokens(batch, units)
        transitions = self.transitions / self.temperature
        places = min(_BATCH_PLACES, _BATCH_MOVES // len(self.scheme) ** 2)
        for group in by_length(sentences.lengths, places, _BATCH_PADDING):
            some = Windows(*(column.take(group) for column in sentences))
            scores = score(some.first, some.lengths)
            scores /= self.temperature
            if inside is not None:
                self._keep_tokens_whole(scores, inside, some)
            yield some, Lattice(scores, some.lengths, transitions)

    def _keep_tokens_whole(self, scores: np.ndarray, inside: np.ndarray, some: Windows) -> None:
        places = padded_indices(some.first, some.lengths)
        for shift, tags in ((0, self.scheme.opening), (1, self.scheme.closing)):
            scores[inside[places + shift][:, :, None] & tags] = -np.inf

    def find(self, batch: Batch) -> Spans:
        """The entities of the likeliest tags."""
        units, parts = self.splitter.units(batch), []
        for some, lattice in self._lattices(batch, units):
            rows, starts, ends, labels, scores = lattice.entities(self.scheme)
            first, last = some.first[rows] + starts, some.first[rows] + ends
            in_core = (first < some.core_last[rows]) & (last > some.core_first[rows])
            parts.append(Spans(first, last, labels, scores).pick(in_core))
        return self._in_text(_stitched(Spans.join(parts)), units)

    def candidates(self, batch: Batch, least: float) -> Spans:
        """Every span and label whose probability is at least `least`. They may overlap."""
        units, parts = self.splitter.units(batch), []
        for some, lattice in self._lattices(batch, units):
            rows, starts, ends, labels, scores = lattice.likely_spans(self.scheme, least)
            first, last = some.first[rows] + starts, some.first[rows] + ends
            in_core = (first >= some.core_first[rows]) & (first < some.core_last[rows])
            parts.append(Spans(first, last, labels, scores).pick(in_core))
        return self._in_text(Spans.join(parts), units)

    def _in_text(self, spans: Spans, units: Units) -> Spans:
        """From units and label numbers to offsets and names."""
        names = np.array(self.scheme.labels, object).take(spans.labels.astype(np.intp))
        spans = Spans(units.starts.take(spans.starts), units.ends.take(spans.ends - 1), names, spans.scores)
        return spans.pick(spans.ends > spans.starts)


def _stitched(spans: Spans) -> Spans:
    """What the windows of a long sentence saw of one entity, as one. The first of them labels it."""
    reach = np.maximum.accumulate(spans.ends)
    opens = np.append(True, spans.starts[1:] >= reach[:-1])
    if opens.all():
        return spans
    return spans.pick(opens)._replace(ends=reach[np.append(opens[1:], True)])
