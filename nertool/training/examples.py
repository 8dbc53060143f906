"""Featurised sentences with the tags to be learnt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nertool.corpus.document import Document
from nertool.features.featuriser import Featuriser
from nertool.features.hashing import PADDING
from nertool.features.splitter import Splitter
from nertool.tagging.batches import LONGEST_WINDOW
from nertool.tagging.scheme import Scheme
from nertool.text.arrays import ranges
from nertool.text.normalise import normalise
from nertool.text.units import Units, joined_spans

_CHUNK = 4000  # documents featurised at once


class Tagged(NamedTuple):
    """Units with a tag each, or a row of probabilities each; `starts` marks their sentences."""

    units: Units
    targets: np.ndarray
    starts: np.ndarray


def chunks(items: Sequence) -> Iterator[Sequence]:
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))


def cut_sentences(starts: np.ndarray, inside_entity: np.ndarray) -> np.ndarray:
    """Cut long sentences too, and never through an entity."""
    places = np.arange(len(starts))
    starts = starts & ~np.append(inside_entity, False)
    overlong = (places - np.maximum.accumulate(places * starts)) % LONGEST_WINDOW == 0
    return overlong & ~np.append(inside_entity, False)


def entity_units(documents: Sequence[Document], units: Units) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each entity's first unit, the unit after its last, and its label."""
    spans = joined_spans(units.origins, [each.entities for each in documents])
    labels = np.array([entity.label for each in documents for entity in each.entities], object)
    first = units.ends.searchsorted(spans[:, 0], side="right")
    last = units.starts.searchsorted(spans[:, 1])
    first[1:] = np.maximum(first[1:], last[:-1])  # a morpheme that two entities share goes to the first
    held = first < last
    return first[held], last[held], labels[held]


def tag_documents(documents: Sequence[Document], splitter: Splitter, scheme: Scheme) -> Tagged:
    """The documents' units, with their annotations as tags."""
    texts, tokens = [each.text for each in documents], [each.tokens for each in documents]
    chars = normalise(texts)
    units = splitter.units(
        texts, chars, tokens, joined_spans(chars.origins, [each.entities for each in documents])
    )
    first, last, names = entity_units(documents, units)
    labels = np.array([scheme.labels.index(name) for name in names], np.int64)
    inside = np.zeros(len(units), bool)
    inside[ranges(first + 1, last - first - 1)] = True
    starts = cut_sentences(splitter.sentence_starts(units, tokens), inside)
    return Tagged(units, scheme.encode(len(units), first, last, labels), starts)


@dataclass(frozen=True)
class Examples:
    """Sentences end to end. `ids` is [column, unit] and has a last unit of padding."""

    ids: np.ndarray
    targets: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, tagged: Tagged, featuriser: Featuriser) -> "Examples":
        return cls(featuriser.ids(tagged.units), tagged.targets, np.diff(tagged.starts.nonzero()[0]))

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        padding = np.full((len(parts[0].ids), 1), PADDING, np.int32)
        ids = np.hstack([*(part.ids[:, :-1] for part in parts), padding])
        return cls(
            ids, np.concatenate([part.targets for part in parts]), np.hstack([part.lengths for part in parts])
        )

    @property
    def first(self) -> np.ndarray:
        return self.lengths.cumsum() - self.lengths

    def sample(self, share: float | np.ndarray, generator: np.random.Generator) -> "Examples":
        """Each sentence `share` times, on average."""
        repeats = (share + generator.random(len(self.lengths))).astype(np.int64)
        lengths = np.repeat(self.lengths, repeats)
        units = ranges(np.repeat(self.first, repeats), lengths)
        return Examples(
            self.ids.take(np.append(units, -1), axis=1), self.targets.take(units, axis=0), lengths
        )

    def probabilities(self, places: np.ndarray, tags: int) -> np.ndarray:
        """The targets at `places` as [..., tag], with zeros where a place is -1."""
        rows = self.targets.take(places, axis=0)
        rows = rows[..., None] == np.arange(tags) if self.targets.ndim == 1 else rows
        return rows.astype(np.float32) * (places >= 0)[..., None]
