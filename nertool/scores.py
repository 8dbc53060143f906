"""Entity precision, recall and F1. An entity is right when its start, end and label all are."""

from collections import Counter
from collections.abc import Collection, Sequence

import msgspec

from nertool.document import Document


class Score(msgspec.Struct, frozen=True):
    """Percentages, and the counts behind them."""

    precision: float
    recall: float
    f1: float
    correct: int
    predicted: int
    gold: int

    @classmethod
    def from_counts(cls, correct: int, predicted: int, gold: int) -> "Score":
        return cls(
            percent(correct, predicted),
            percent(correct, gold),
            percent(2 * correct, predicted + gold),
            correct,
            predicted,
            gold,
        )


class Scores(msgspec.Struct, frozen=True):
    """`micro` pools all entities; `macro` is the plain mean over the labels that either side uses."""

    micro: Score
    macro: Score
    labels: dict[str, Score]

    @classmethod
    def from_counts(cls, correct: Counter[str], predicted: Counter[str], gold: Counter[str]) -> "Scores":
        labels = {
            label: Score.from_counts(correct[label], predicted[label], gold[label])
            for label in sorted(gold.keys() | predicted.keys())
        }
        totals = correct.total(), predicted.total(), gold.total()
        rows, count = labels.values(), len(labels) or 1
        macro = Score(
            sum(row.precision for row in rows) / count,
            sum(row.recall for row in rows) / count,
            sum(row.f1 for row in rows) / count,
            *totals,
        )
        return cls(Score.from_counts(*totals), macro, labels)


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def spans(
    documents: Sequence[Document], labels: Collection[str] | None = None
) -> set[tuple[int, int, int, str]]:
    """Each entity as (document's index, start, end, label)."""
    return {
        (index, entity.start, entity.end, entity.label)
        for index, document in enumerate(documents)
        for entity in document.entities
        if labels is None or entity.label in labels
    }


def score(
    gold: Sequence[Document], predicted: Sequence[Document], labels: Collection[str] | None = None
) -> Scores:
    """Score predictions for the same texts, in the same order; only over `labels` when they are given."""
    if len(gold) != len(predicted):
        raise ValueError(f"{len(gold)} gold documents, but {len(predicted)} predicted")
    wanted, found = spans(gold, labels), spans(predicted, labels)
    return Scores.from_counts(
        *(Counter(span[3] for span in side) for side in (wanted & found, found, wanted))
    )
