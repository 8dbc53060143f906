"""How far F1 would move on another sample of sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nertool.document import Document
from nertool.scores import spans

RESAMPLES = 1000
_LEAST_DOCUMENTS, _LEAST_ENTITIES = 10, 20


@dataclass(frozen=True)
class Interval:
    """95% percentile intervals of F1."""

    micro: tuple[float, float]
    macro: tuple[float, float]


def _bounds(f1: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(100 * f1, [2.5, 97.5]).tolist()
    return low, high


def bootstrap(gold: Sequence[Document], predicted: Sequence[Document], seed: int = 0) -> Interval | None:
    """Draw the documents again with replacement, and score each draw. Too few give no interval."""
    wanted, found = spans(gold), spans(predicted)
    if len(wanted) < _LEAST_ENTITIES or len({span[0] for span in wanted}) < _LEAST_DOCUMENTS:
        return None
    numbers = {label: number for number, label in enumerate(sorted({span[3] for span in wanted | found}))}
    # An entity of either side is a row. F1 is the share of the rows that both sides have.
    rows = [(span[0], numbers[span[3]], span in wanted and span in found) for span in (*wanted, *found)]
    documents, labels, agreed = np.array(rows, np.intp).reshape(-1, 3).T
    random = np.random.default_rng(seed)
    right, total = np.zeros((2, RESAMPLES, len(numbers)))
    for draw in range(RESAMPLES):
        copies = np.bincount(random.integers(len(gold), size=len(gold)), minlength=len(gold))[documents]
        right[draw] = np.bincount(labels, copies * agreed, len(numbers))
        total[draw] = np.bincount(labels, copies, len(numbers))
    micro = right.sum(1) / total.sum(1).clip(1)
    macro = (right / total.clip(1)).sum(1) / (total > 0).sum(1).clip(1)
    return Interval(_bounds(micro), _bounds(macro)) if np.ptp(micro) else None
