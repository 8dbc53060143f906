"""Entity precision, recall and F1. An entity is right when its start, end and label all are."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec

from nertool.document import EITHER, Document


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


def settled(gold: Sequence[Document], predicted: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Both sides as they are compared, where the gold leaves things open.

    An annotation `A|B` takes the predicted label if that is one of them, else its first. A prediction that
    lies where nobody looked is left out.
    """
    answers, guesses = list(gold), list(predicted)
    for index, (answer, guess) in enumerate(zip(gold, predicted, strict=True)):
        if any(EITHER in entity.label for entity in answer.entities):
            said = {(each.start, each.end): each.label for each in guess.entities}
            choices = [(e, said.get((e.start, e.end)), e.label.split(EITHER)) for e in answer.entities]
            entities = [
                e._replace(label=label if label and label in options else options[0])
                for e, label, options in choices
            ]
            answers[index] = replace(answer, entities=entities)
        if unknown := answer.unknown:
            judged = [
                e
                for e in guess.entities
                if not any(start <= e.start and e.end <= end for start, end in unknown)
            ]
            guesses[index] = replace(guess, entities=judged)
    return answers, guesses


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
