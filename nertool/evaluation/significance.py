"""Whether one model's lead over another is more than the luck of the seeds."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev


def paired_p_value(ours: Sequence[float], theirs: Sequence[float]) -> float | None:
    """A two-sided t-test on scores paired by seed; None where the differences have no spread to test.

    A model without randomness has one score, which is paired with each of the other's.
    """
    from scipy.stats import t

    if len(ours) == 1 or len(theirs) == 1:
        differences = [one - other for one in ours for other in theirs]
    else:
        differences = [one - other for one, other in zip(ours, theirs, strict=True)]
    count = len(differences)
    if count < 2 or not (spread := stdev(differences)):
        return None
    return float(2 * t.sf(abs(fmean(differences)) / spread * sqrt(count), count - 1))
