"""What a fine-tuned model keeps of its base.

The network keeps all the base's labels, and is silent on those that the user did not ask for. So a name that
the base knows need not be unlearnt, or become the nearest new label. While it learns the corpus, it rehearses
general text as the base labels it.
"""

import lzma
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import msgspec
import numpy as np

from nertool.document import EITHER, Document, Entity
from nertool.labels import match_labels
from nertool.resources import data_folder
from nertool.scores import score
from nertool.tagging.config import Schedule
from nertool.tagging.model import Model
from nertool.training.validation import predict

_SURE = 0.7  # the base's score from which a span shows what the corpus calls such names
_ENOUGH_SPANS, _ENOUGH_SHARE = 5, 0.2
_HELD_OUT = 1000  # texts that are never rehearsed, for measuring agreement
_LEAST_PROBABILITY = 0.05


def general_texts(lang: str) -> list[str]:
    """Made by `pipelines/rehearsal.toml`."""
    with lzma.open(data_folder("bundled") / "rehearsal" / f"{lang}.jsonl.xz") as lines:
        return [msgspec.json.decode(line)["text"] for line in lines]


class Inheritance:
    def __init__(self, base: Model, labels: Sequence[str], *, keep: bool) -> None:
        """`labels` are the corpus's. With `keep`, the model gives the base's too."""
        own = base.config.network_labels
        self._base, self._given = msgspec.structs.replace(base.recogniser, silent=()), set(labels)
        self._meant = {label: label for label in own} | match_labels(own, labels, parents=not keep)
        self._keep, self._texts = keep, general_texts(base.lang)
        self.labels = sorted({*labels, *(self._meant[each] for each in base.labels if keep)})
        self.silent = sorted(set(self._meant.values()) - set(self.labels))
        self.dropped = [each for each in base.all_labels if not keep and self._meant.get(each) not in labels]

    def loosened(self, schedule: Schedule, documents: Sequence[Document]) -> Schedule:
        """The fewer of the corpus's entities have one of the base's labels, the less there is to keep."""
        known = set(self._meant.values())
        shared = [entity.label in known for each in documents for entity in each.entities]
        stake = 1 if self._keep or not shared else round(fmean(shared) ** 2, 2)
        return msgspec.structs.replace(
            schedule, anchor=schedule.anchor * stake, weight_decay=schedule.weight_decay * stake
        )

    def completed(self, documents: Sequence[Document]) -> list[Document]:
        """The corpus, with the base's opinion on the labels that it does not annotate."""
        unannotated = {own: label for own, label in self._meant.items() if label not in self._given}
        opinions, completed = predict(self._base, documents, _LEAST_PROBABILITY), []
        for document, opinion in zip(documents, opinions, strict=True):
            spans = opinion.relabelled(unannotated.get).entities
            added = [each for each in spans if not any(map(each.overlaps, document.entities))]
            entities = sorted([*document.entities, *added], key=lambda entity: entity.start)
            completed.append(replace(document, entities=entities))
        return completed

    def _takers(self, documents: Sequence[Document]) -> dict[str, list[str]]:
        """For a label of the base, the new labels that the corpus gives to many of its names."""
        seen, taken = Counter[str](), Counter[tuple[str, str]]()
        for document, opinion in zip(documents, predict(self._base, documents), strict=True):
            annotated = {(each.start, each.end): each.label for each in document.entities}
            for entity in (each for each in opinion.entities if (each.score or 0) >= _SURE):
                seen[entity.label] += 1
                taken[entity.label, annotated.get((entity.start, entity.end), "")] += 1
        new = self._given - set(self._meant.values())
        takers = {own: sorted(label for label in new if taken[own, label]) for own in seen}
        counts = {own: sum(taken[own, label] for label in labels) for own, labels in takers.items()}
        return {
            own: takers[own]
            for own, n in counts.items()
            if n >= max(_ENOUGH_SPANS, _ENOUGH_SHARE * seen[own])
        }

    def rehearsal(self, corpus: Sequence[Document], characters: int) -> list[Document]:
        """General text as the base labels it. A name may also take what the corpus calls such names."""
        ends = np.cumsum(list(map(len, self._texts[_HELD_OUT:])))
        documents = list(
            map(Document, self._texts[_HELD_OUT : _HELD_OUT + ends.searchsorted(characters) + 1])
        )
        takers = {} if self._keep else self._takers(corpus)
        meant = {own: EITHER.join([label, *takers.get(own, ())]) for own, label in self._meant.items()}
        opinions = predict(self._base, documents, _LEAST_PROBABILITY)
        return [
            replace(each, entities=[new for old in each.entities for new in _as_meant(old, meant[old.label])])
            for each in opinions
        ]

    def agreement(self, model: Model) -> float | None:
        """The model's F1 against the base on general text, over the labels that it inherits, if any."""
        documents = list(map(Document, self._texts[:_HELD_OUT]))
        answers = [each.relabelled(self._meant.get) for each in predict(self._base, documents)]
        shared = set(self._meant.values()) & set(self.labels)
        return score(answers, predict(model.recogniser, documents), shared).micro.f1 if shared else None


def _as_meant(entity: Entity, label: str) -> list[Entity]:
    """A span that may take several labels counts as certain, or not at all."""
    if EITHER not in label:
        return [entity._replace(label=label)]
    return [entity._replace(label=label, score=None)] if (entity.score or 0) > 0.5 else []
