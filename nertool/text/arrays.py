"""Index arithmetic on runs of items laid end to end."""

import numpy as np


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`arange(start, start + length)` for each pair, joined."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0)


def owners(bounds: np.ndarray, items: np.ndarray) -> np.ndarray:
    """The run that holds each item, where run `i` goes from `bounds[i]` up to `bounds[i + 1]`."""
    return bounds.searchsorted(items, side="right") - 1
