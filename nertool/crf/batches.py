"""Sentences of like length, side by side."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nertool.text.arrays import ranges

LONGEST_WINDOW = 160
CONTEXT = 20


class Windows(NamedTuple):
    """Runs of units that a network reads as sentences. Each answers for its core; the rest is context."""

    first: np.ndarray
    lengths: np.ndarray
    core_first: np.ndarray
    core_last: np.ndarray


def windows(starts: np.ndarray) -> Windows:
    """One window for each sentence that `starts` marks, and several overlapping ones for a long sentence."""
    edges = starts.nonzero()[0]
    lengths = np.diff(edges)
    counts = -(-lengths // LONGEST_WINDOW)
    begin, end, length, count = (np.repeat(each, counts) for each in (edges[:-1], edges[1:], lengths, counts))
    part = ranges(np.zeros_like(counts), counts)
    core_first, core_last = begin + length * part // count, begin + length * (part + 1) // count
    first = np.maximum(begin, core_first - CONTEXT)
    return Windows(first, np.minimum(end, core_last + CONTEXT) - first, core_first, core_last)


def by_length(lengths: np.ndarray, size: int, waste: int | None = None) -> Iterator[np.ndarray]:
    """Groups of sentences that fill at most `size` places, with padding worth at most `waste` of them."""
    order = np.argsort(-lengths, kind="stable")
    ordered = lengths.take(order)
    done = 0
    while done < len(order):
        count = max(1, size // ordered[done])
        if waste is not None:
            padding = np.cumsum(ordered[done] - ordered[done : done + count])
            count = padding.searchsorted(waste * ordered[done], side="right")
        yield order[done : done + count]
        done += count


def padded_indices(first: np.ndarray, lengths: np.ndarray, margin: int = 0, stride: int = 1) -> np.ndarray:
    """The unit at each place of [margin + time + margin, batch], or -1 for padding. `stride` divides time."""
    steps = np.arange(-margin, -(-lengths.max() // stride) * stride + margin)[:, None]
    return np.where((steps >= 0) & (steps < lengths), first + steps, -1)
