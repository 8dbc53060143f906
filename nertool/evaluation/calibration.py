"""Whether a model's scores can be read as probabilities."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from nertool.document import Document
from nertool.scores import spans

BINS = 10


@dataclass(frozen=True)
class Bin:
    """The predicted entities with a score from `low` up to `high`."""

    low: float
    high: float
    entities: int
    mean_score: float
    share_correct: float


@dataclass(frozen=True)
class Calibration:
    """`error` is the expected calibration error: the mean gap between score and share correct."""

    error: float
    bins: list[Bin]


def calibration(gold: Sequence[Document], predicted: Sequence[Document]) -> Calibration | None:
    """None unless there are predicted entities and each has a probability."""
    wanted = spans(gold)
    binned = defaultdict(list)
    for index, document in enumerate(predicted):
        for _, label, start, end, score in document.entities:
            if score is None or not 0 <= score <= 1:
                return None
            binned[min(int(score * BINS), BINS - 1)].append((score, (index, start, end, label) in wanted))
    bins = [
        Bin(number / BINS, (number + 1) / BINS, len(pairs), *map(fmean, zip(*pairs, strict=True)))
        for number, pairs in sorted(binned.items())
    ]
    if not bins:
        return None
    gaps = [abs(each.mean_score - each.share_correct) for each in bins]
    return Calibration(fmean(gaps, [each.entities for each in bins]), bins)
