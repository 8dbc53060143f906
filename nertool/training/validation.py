"""Scoring a model on held-out sentences while it is being made."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from nertool.document import Document
from nertool.scores import Scores, score, settled, spans
from nertool.tagging.found import Found
from nertool.tagging.recogniser import Recogniser, SpanHead
from nertool.text.batch import Batch
from nertool.training.examples import chunks

_TEMPERATURES = (0.7, 3.0)


class HeldOut(NamedTuple):
    documents: Sequence[Document]
    labels: Collection[str] | None = None
    """The labels that its annotators used, if not all."""


def predict(
    recogniser: Recogniser, documents: Sequence[Document], least: float | None = None
) -> list[Document]:
    """The likeliest entities; or else all the candidates whose probability is at least `least`."""
    found = Found.empty()
    for batch in map(Batch.of, chunks(documents)):
        spans = recogniser.find(batch) if least is None else recogniser.candidates(batch, least)
        found.add(batch.texts, batch.chars.origins, [], spans)
    return [Document(each.text, entities) for each, entities in zip(documents, found.entities(), strict=True)]


@dataclass(frozen=True)
class Validation:
    """The first set is the one reported; all count alike in choosing."""

    sets: Sequence[HeldOut]

    def scores(self, recogniser: Recogniser) -> list[Scores]:
        return [
            score(*settled(documents, predict(recogniser, documents)), labels)
            for documents, labels in self.sets
        ]

    def noise(self, f1: float) -> float:
        """Roughly the standard error of that F1."""
        entities = sum(len(each.entities) for some in self.sets for each in some.documents)
        return float(np.sqrt(max(f1 * (100 - f1), 500) / max(entities, 1)))

    def f1(self, recogniser: Recogniser) -> float:
        return float(np.mean([each.micro.f1 for each in self.scores(recogniser)]))

    def _f1_by_label(self, recogniser: Recogniser) -> dict[str, float]:
        """Over all the sets together."""
        correct, total = Counter[str](), Counter[str]()
        for scores in self.scores(recogniser):
            for label, each in scores.labels.items():
                correct[label] += each.correct
                total[label] += each.predicted + each.gold
        return {label: 2 * count / total[label] for label, count in correct.items() if count}

    def min_scores(self, recogniser: Recogniser, head: SpanHead) -> dict[str, float]:
        """Half of each label's F1, which any less likely guess would lower (Lipton et al., 2014).

        That holds only where the scores are calibrated, so a label that would lose by it gets none.
        """
        before = self._f1_by_label(replace(recogniser, head=head))
        halves = {label: round(f1 / 2, 2) for label, f1 in sorted(before.items())}
        after = self._f1_by_label(replace(recogniser, head=head.with_min_scores(halves)))
        return {label: half for label, half in halves.items() if after.get(label, 0) >= before[label]}

    def _log_loss(self, recogniser: Recogniser) -> float:
        """Of the entities' scores as bets that they are right."""
        total = 0.0
        for documents, labels in self.sets:
            answers, guesses = settled(documents, predict(recogniser, documents))
            right = spans(answers)
            bets = [
                entity.score if (index, entity.start, entity.end, entity.label) in right else 1 - entity.score
                for index, document in enumerate(guesses)
                for entity in document.entities
                if entity.score is not None and (labels is None or entity.label in labels)
            ]
            total -= np.log(np.clip(bets, 1e-3, 1)).sum() / max(len(bets), 1)
        return total

    def temperature(self, recogniser: Recogniser) -> float:
        """The temperature at which the entities' scores best say how often they are right."""
        from scipy.optimize import minimize_scalar

        best = minimize_scalar(
            lambda temperature: self._log_loss(replace(recogniser, temperature=temperature)),
            bounds=_TEMPERATURES,
            options={"xatol": 0.03},
        )
        return round(float(best.x), 2)
