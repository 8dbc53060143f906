"""Featurised sentences with the spans to be learnt."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from nertool.crf.batches import LONGEST_WINDOW
from nertool.document import EITHER, Document
from nertool.features.featuriser import Featuriser
from nertool.features.hashing import PADDING
from nertool.features.splitter import Splitter
from nertool.tagging.spans import Spans
from nertool.text.arrays import owners, ranges
from nertool.text.batch import Batch
from nertool.text.units import Units, joined_spans

_CHUNK = 4000  # documents featurised at once
_LIKELY = 0.5


class Annotated(NamedTuple):
    """Units and their entities, whose scores are 1 for an annotation and a probability for a teacher's."""

    units: Units
    spans: Spans
    """In units, with labels as numbers."""
    starts: np.ndarray
    """True for each unit that starts a sentence, with a last True."""
    unknown: np.ndarray
    """True for each unit that nobody judged."""


def chunks(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    """Runs of documents to featurise at once. A run goes on to the end of its article, within reason."""
    start = 0
    while start < len(documents):
        end, limit = start + _CHUNK, min(start + 2 * _CHUNK, len(documents))
        while end < limit and documents[end].group and documents[end].group == documents[end - 1].group:
            end += 1
        yield documents[start:end]
        start = end


def _cut_sentences(starts: np.ndarray, spans: Spans) -> np.ndarray:
    """Cut long sentences too, and never through a likely entity."""
    likely = spans.pick(spans.scores > _LIKELY)
    inside = np.zeros(len(starts), bool)
    inside[ranges(likely.starts + 1, likely.ends - likely.starts - 1)] = True
    places = np.arange(len(starts))
    cuts = ((places - np.maximum.accumulate(places * (starts & ~inside))) % LONGEST_WINDOW == 0) & ~inside
    return cuts | (places == places[-1])


def annotate(documents: Sequence[Document], splitter: Splitter, labels: Sequence[str]) -> Annotated:
    """An annotation cuts the word that it ends in. A teacher's span takes all of it."""
    batch, entities = Batch.of(documents), [entity for each in documents for entity in each.entities]
    offsets = joined_spans(batch.chars.origins, [each.entities for each in documents])
    is_gold = np.array([entity.score is None for entity in entities], bool)
    units = splitter.units(batch, offsets[is_gold])
    first, last = (
        units.ends.searchsorted(offsets[:, 0], side="right"),
        units.starts.searchsorted(offsets[:, 1]),
    )
    follows = (is_gold[1:] & is_gold[:-1]).nonzero()[0] + 1  # a morpheme that two share goes to the first
    first[follows] = np.maximum(first[follows], last[follows - 1])
    numbers = {label: number for number, label in enumerate(labels)}
    options = [(at, numbers[label]) for at, each in enumerate(entities) for label in each.label.split(EITHER)]
    at, label_numbers = np.array(options, np.int64).reshape(-1, 2).T
    scores = np.array([entity.score or 1 for entity in entities], np.float32)
    spans = Spans(first[at], last[at], label_numbers, scores[at]).pick(first[at] < last[at])
    starts = _cut_sentences(splitter.sentence_starts(batch, units), spans)
    sentence = starts.cumsum()
    spans = spans.pick(sentence[spans.starts] == sentence[spans.ends - 1])
    return Annotated(
        units, spans.pick(spans.starts.argsort(kind="stable")), starts, _unknown(documents, units, spans)
    )


def _unknown(documents: Sequence[Document], units: Units, spans: Spans) -> np.ndarray:
    unknown = np.zeros(len(units), bool)
    for document, origin in zip(documents, units.origins, strict=True):
        for start, end in document.unknown or ():
            first, last = units.starts.searchsorted([origin + start, origin + end])
            unknown[first:last] = True
    unknown[ranges(spans.starts, spans.ends - spans.starts)] = False
    return unknown


class Examples(NamedTuple):
    """Sentences end to end."""

    ids: np.ndarray
    """[column, unit], with a last unit of padding."""
    unknown: np.ndarray
    lengths: np.ndarray
    spans: Spans
    """Counted from the start of their sentence."""
    span_counts: np.ndarray

    @classmethod
    def of(cls, annotated: Annotated, featuriser: Featuriser) -> "Examples":
        edges, spans = annotated.starts.nonzero()[0], annotated.spans
        sentences = owners(edges, spans.starts)
        spans = spans._replace(starts=spans.starts - edges[sentences], ends=spans.ends - edges[sentences])
        counts = np.bincount(sentences, minlength=len(edges) - 1)
        return cls(featuriser.ids(annotated.units), annotated.unknown, np.diff(edges), spans, counts)

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        padding = np.full((len(parts[0].ids), 1), PADDING, np.int32)
        return cls(
            np.hstack([*(part.ids[:, :-1] for part in parts), padding]),
            np.hstack([part.unknown for part in parts]),
            np.hstack([part.lengths for part in parts]),
            Spans(*map(np.hstack, zip(*(part.spans for part in parts), strict=True))),
            np.hstack([part.span_counts for part in parts]),
        )

    def pick(self, sentences: np.ndarray) -> "Examples":
        def items(counts: np.ndarray) -> np.ndarray:
            return ranges((counts.cumsum() - counts).take(sentences), counts.take(sentences))

        units = items(self.lengths)
        ids, unknown = self.ids.take(np.append(units, -1), axis=1), self.unknown.take(units)
        spans = self.spans.pick(items(self.span_counts))
        return Examples(ids, unknown, self.lengths.take(sentences), spans, self.span_counts.take(sentences))

    @property
    def span_rows(self) -> np.ndarray:
        """The sentence of each span."""
        return np.repeat(np.arange(len(self.lengths)), self.span_counts)


class TrainingData(Protocol):
    chunk_count: int

    def draw(self, generator: np.random.Generator) -> Iterator[Examples]:
        """One epoch's sentences, in `chunk_count` chunks."""
