"""All that is to be hidden in a batch. The spans overlap, since none may push another out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nertool.redaction.rules import find_by_rule
from nertool.tagging.identifiers import find_identifiers
from nertool.tagging.model import Model
from nertool.tagging.spans import Match, OnlyLabels, Pass, Spans
from nertool.text.arrays import ranges
from nertool.text.batch import Batch
from nertool.text.kinds import FOREIGN, HANGUL, HANJA, NEWLINE
from nertool.text.language import KOREAN, LANGUAGES

UNREAD = "UNREAD"
"""The label of text that no model reads."""
SURE = 0.5
_BY_RULE = 0.9  # below an identifier's score, so that a phone number is not called an ID
_NO_PERSON = 0.2  # the weight of other labels, for which a miss does less harm
_FAINTEST = 0.4  # of the least score: several such readings of one name can add up to it
_SCALE = 10_000  # sums of whole numbers don't depend on what else is in the batch


def _runs(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first index of each run of True, and the index after its last."""
    edges = np.diff(chosen, prepend=False, append=False).nonzero()[0]
    return edges[::2], edges[1::2]


def _scored(matches: Iterable[Match], score: float) -> Spans:
    starts, ends, labels = np.array(list(matches), object).reshape(-1, 3).T
    return Spans(starts.astype(np.int64), ends.astype(np.int64), labels, np.full(len(labels), score))


def likely_stretches(readings: Spans, least: float) -> Spans:
    """Where the readings of a text add up to `least`, with the label and score of the best one there.

    If that one is narrower, it comes too and the stretch scores nothing, so that it says what the name is.
    """
    points, places = np.unique(np.append(readings.starts, readings.ends), return_inverse=True)
    weights = np.round(readings.scores * np.where(readings.labels == "PER", _SCALE, _SCALE * _NO_PERSON))
    first, last = _runs(np.bincount(places, np.append(weights, -weights)).cumsum() >= max(least * _SCALE, 1))
    starts, ends = points.take(first), points.take(last)
    lowest = ends.searchsorted(readings.starts, side="right")
    touched = starts.searchsorted(readings.ends) - lowest
    stretch, reading = ranges(lowest, touched), np.repeat(np.arange(len(weights)), touched)
    order = np.lexsort((readings.ends[reading], readings.starts[reading], -readings.scores[reading], stretch))
    best = readings.pick(reading[order][np.unique(stretch[order], return_index=True)[1]])
    best = best._replace(starts=np.maximum(best.starts, starts), ends=np.minimum(best.ends, ends))
    wider = (starts < best.starts) | (ends > best.ends)
    others = readings.pick((readings.scores > SURE) & ~np.isin(readings.starts, best.starts))
    return Spans.join([best, others, Spans(starts, ends, best.labels, np.zeros(len(starts))).pick(wider)])


@dataclass(frozen=True)
class Suspects:
    models: Mapping[str, Model]
    meanings: Mapping[str, Mapping[str, str]]
    """By language, the label under which each of its model's is hidden."""
    labels: frozenset[str]
    least: float
    lists: Sequence[Pass]
    """The user's own names and patterns."""

    def __call__(self, batch: Batch) -> Spans:
        certain = [step(batch, Spans.join([])) for step in self.lists]
        certain.append(_scored(find_identifiers(batch.chars), 1.0))
        certain.append(_scored(find_by_rule("\0".join(batch.texts), self.labels), _BY_RULE))
        pieces, _ = batch.by_language()
        wanted = OnlyLabels(self.labels)(batch, Spans.join(certain))
        return Spans.join([wanted, *self._by_model(pieces), *self._unread(pieces)])

    def _by_model(self, batch: Batch) -> Iterator[Spans]:
        for lang, model in self.models.items():
            own, meanings = (batch.langs == LANGUAGES.index(lang)).nonzero()[0], self.meanings[lang]
            if len(own) and meanings:
                readings = model.recogniser.candidates(batch.select(own), max(self.least * _FAINTEST, 1e-3))
                readings = OnlyLabels(frozenset(meanings))(batch, readings)
                if len(readings.starts):
                    labels = np.array([meanings[label] for label in readings.labels], object)
                    yield likely_stretches(readings._replace(labels=labels), self.least)

    def _unread(self, batch: Batch) -> Iterator[Spans]:
        """Each paragraph in a language that has no model, and each word in a script that its model lacks."""
        chars = batch.chars
        has_model = np.isin(batch.langs, [LANGUAGES.index(lang) for lang in self.models])
        if not any(self.meanings.values()) or (has_model.all() and chars.text.isascii()):
            return
        lengths = np.diff(chars.bounds)
        strange = (chars.kinds == FOREIGN) | (chars.kinds == HANJA)
        strange |= (chars.kinds == HANGUL) & np.repeat(batch.langs != KOREAN, lengths)
        has_letters = np.array(
            [
                not known and any(map(str.isalpha, text))
                for known, text in zip(has_model, batch.texts, strict=True)
            ]
        )
        chosen = (strange | np.repeat(has_letters, lengths)).nonzero()[0]
        if len(chosen):
            opens = np.append(True, np.diff(chosen) > 1) | (chars.gaps.take(chosen) >= NEWLINE)
            first, last = chosen[opens], chosen[np.append(opens[1:], True)]
            labels = np.full(len(first), UNREAD, object)
            spans = Spans(chars.starts.take(first), chars.ends[last], labels, np.zeros(len(first)))
            yield spans.pick(last > first)  # a lone letter is a symbol, as in `5 μm`
