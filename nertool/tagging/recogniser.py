"""From a batch of texts to scored spans, whatever computes the scores."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from nertool.crf.batches import Windows, by_length, padded_indices, windows
from nertool.crf.lattice import Lattice
from nertool.crf.scheme import Scheme
from nertool.features.splitter import Splitter
from nertool.tagging.context import Votes, gather_votes, may_be_related, softmax
from nertool.tagging.spans import Spans
from nertool.text.batch import Batch
from nertool.text.units import Units

_BATCH_MOVES = 1 << 24  # places times pairs of tags
_BATCH_PADDING = 12  # sentences; one more batch costs about as much
_SURE_SPAN = 0.9  # so sure an entity is given with its likeliest label, however unsure that is

BatchScorer = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, Any]]
"""From each sentence's first unit and length to its tag scores, [time, batch, tag], and their states."""
Scorer = Callable[[Units], BatchScorer]


class SpanHead(NamedTuple):
    """Types the spans that untyped tags found, so that labels cost nothing for each unit."""

    labels: Sequence[str]
    score: Callable[[Any, np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    """From a batch's states, and each span's sentence, start and end, to [span, label] scores."""
    context: np.ndarray | None = None
    """[relation, label]: what the vote of a name's other mentions adds to those scores."""
    min_scores: np.ndarray | None = None
    """For each label, the score under which a guess is doubtful."""

    def with_min_scores(self, by_label: Mapping[str, float]) -> "SpanHead":
        return self._replace(min_scores=np.array([by_label.get(label, 0) for label in self.labels]))


class Mentions(NamedTuple):
    """Spans in units, before their labels are chosen."""

    units: Units
    spans: Spans
    """Each has its row of `types` in place of a label. Without a span head, that is its label's number."""
    types: np.ndarray


class Recogniser(Struct):
    splitter: Splitter
    scorer: Scorer
    scheme: Scheme
    transitions: np.ndarray
    temperature: float = 1.0
    """Divides all scores. That calibrates the probabilities and leaves the best path as it is."""
    head: SpanHead | None = None
    silent: Sequence[str] = ()
    """Labels whose spans are left out."""
    batch_places: int = 8192

    def lattices(self, batch: Batch, units: Units) -> Iterator[tuple[Windows, Lattice, Any]]:
        """The units' sentences in groups, each with its distribution over tags and its states."""
        if not len(units):
            return
        score = self.scorer(units)
        sentences = windows(self.splitter.sentence_starts(batch, units))
        inside = self.splitter.inside_tokens(batch, units)
        transitions = self.transitions / self.temperature
        places = min(self.batch_places, _BATCH_MOVES // len(self.scheme) ** 2)
        for group in by_length(sentences.lengths, places, _BATCH_PADDING):
            some = Windows(*(column.take(group) for column in sentences))
            scores, states = score(some.first, some.lengths)
            scores /= self.temperature
            if inside is not None:
                self._keep_tokens_whole(scores, inside, some)
            yield some, Lattice(scores, some.lengths, transitions), states

    def _keep_tokens_whole(self, scores: np.ndarray, inside: np.ndarray, some: Windows) -> None:
        places = padded_indices(some.first, some.lengths)
        for shift, tags in ((0, self.scheme.opening), (1, self.scheme.closing)):
            scores[inside[places + shift][:, :, None] & tags] = -np.inf

    def mentions(self, batch: Batch, least: float | None = None) -> Mentions:
        """The spans of the likeliest tags; or else all whose probability is at least `least`."""
        units, parts = self.splitter.units(batch), []
        types, typed = [np.empty((0, len(self.head.labels) if self.head else 0))], 0
        for some, lattice, states in self.lattices(batch, units):
            found = (
                lattice.entities(self.scheme) if least is None else lattice.likely_spans(self.scheme, least)
            )
            rows, starts, ends, labels, scores = found
            if not len(rows):
                continue
            if self.head:
                types.append(self.head.score(states, rows, starts, ends))
                labels, typed = np.arange(typed, typed + len(rows)), typed + len(rows)
            first, last = some.first[rows] + starts, some.first[rows] + ends
            reach = (
                last if least is None else first + 1
            )  # a span that two windows share is stitched, or taken once
            in_core = (first < some.core_last[rows]) & (reach > some.core_first[rows])
            parts.append(Spans(first, last, labels, scores).pick(in_core))
        spans = Spans.join(parts, np.intp)
        return Mentions(
            units, _stitched(spans) if least is None else spans, np.vstack(types) / self.temperature
        )

    def votes(self, batch: Batch, mentions: Mentions) -> Votes:
        units, (first, last, rows, scores), types = mentions
        return gather_votes(
            units, first, last, batch.documents, softmax(types.take(rows, axis=0)) * scores[:, None]
        )

    def find(self, batch: Batch, *, doubtful: bool = False) -> Spans:
        """The likeliest entities. A score is the probability of the span, times that of its label."""
        units, spans, types = mentions = self.mentions(batch)
        if self.head and len(spans.starts):
            types = types.take(spans.labels, axis=0)
            if self.head.context is not None and may_be_related(units, spans.starts, spans.ends):
                heard, shares = self.votes(batch, mentions)
                types[heard] += (shares * self.head.context).sum(axis=1)
            types = softmax(types)
            is_sure = spans.scores >= _SURE_SPAN
            spans = spans._replace(labels=types.argmax(axis=1), scores=spans.scores * types.max(axis=1))
            if self.head.min_scores is not None and not doubtful:
                spans = spans.pick(is_sure | (spans.scores >= self.head.min_scores.take(spans.labels)))
        return self._in_text(spans, units)

    def candidates(self, batch: Batch, least: float) -> Spans:
        """Every span and label whose probability, from its own sentence, is at least `least`."""
        units, spans, types = self.mentions(batch, least)
        if self.head and len(spans.starts):
            scores = softmax(types.take(spans.labels, axis=0)) * spans.scores[:, None]
            rows, labels = (scores >= least).nonzero()
            spans = Spans(spans.starts[rows], spans.ends[rows], labels, scores[rows, labels])
        return self._in_text(spans, units)

    def _in_text(self, spans: Spans, units: Units) -> Spans:
        """From units and label numbers to offsets and names."""
        names = np.array((self.head or self.scheme).labels, object).take(spans.labels)
        spans = Spans(units.starts.take(spans.starts), units.ends.take(spans.ends - 1), names, spans.scores)
        if self.silent:
            spans = spans.pick(~np.isin(names, self.silent))
        return spans.pick(spans.ends > spans.starts) if units.pos else spans  # a morpheme may have no letters


def _stitched(spans: Spans) -> Spans:
    """What the windows of a long sentence saw of one entity, as one. The first of them labels it."""
    reach = np.maximum.accumulate(spans.ends)
    opens = spans.starts[1:] >= reach[:-1]
    if opens.all():
        return spans
    return spans.pick(np.append(True, opens))._replace(ends=reach[np.append(opens, True)])
