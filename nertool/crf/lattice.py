"""Exact inference in a batch of linear-chain CRFs, for tagging and for training.

Everything is float64, so that a sentence's result does not depend on the others in its batch.
"""

from itertools import pairwise

import numpy as np

from nertool.crf.scheme import OUTSIDE, Scheme

_FLOOR = -150.0  # however far behind an allowed tag is, its weight must not round to nothing


class Lattice:
    """The distribution over tag sequences, given `scores` [time, batch, tag] and `transitions` [from, to].

    Each sentence stands between two fixed `O` tags, and padding is more of them, so no step needs a mask.
    A score or transition of minus infinity forbids. Arrays inside are [1 + time + 1, tag, batch].
    """

    def __init__(self, scores: np.ndarray, lengths: np.ndarray, transitions: np.ndarray) -> None:
        steps, batch, tags = scores.shape
        self.lengths, self.transitions = lengths, transitions
        self.moves = moves = np.exp(transitions, dtype=np.float64)
        self.real = np.arange(steps)[:, None] < lengths

        self.weights = weights = np.zeros((steps + 2, tags, batch))
        inner = weights[1:-1]
        inner[:] = scores.transpose(0, 2, 1)
        self.peaks = inner.max(axis=1)
        inner -= self.peaks[:, None]
        if inner.min() < _FLOOR:
            np.maximum(inner, _FLOOR, out=inner, where=inner > -np.inf)
        np.exp(inner, out=inner)
        shortest = int(lengths.min())
        inner[shortest:] *= self.real[shortest:, None]
        inner[shortest:, OUTSIDE] += ~self.real[shortest:]
        weights[[0, -1], OUTSIDE] = 1

        # Each step is scaled to sum to 1, and its weights with it: their product along a path is its chance.
        self.forward = forward = np.empty_like(weights)
        self.totals = totals = np.empty((steps + 1, 1, batch))
        forward[0] = weights[0]
        into, ones = moves.T.copy(), np.ones((1, tags))
        for previous, current, weight, total in zip(forward, forward[1:], weights[1:], totals, strict=False):
            into.dot(previous, current)
            current *= weight
            ones.dot(current, total)
            current /= total
        weights[1:] /= totals

        self.backward = backward = np.empty_like(weights)
        backward[-1] = 1
        for current, following, weight in zip(backward[-2::-1], backward[::-1], weights[::-1], strict=False):
            moves.dot(following * weight, current)

    def marginals(self) -> np.ndarray:
        """Each tag's probability, [time, batch, tag]."""
        return (self.forward[1:-1] * self.backward[1:-1]).transpose(0, 2, 1)

    def log_partition(self) -> np.ndarray:
        """For each sentence, the log of the summed exponentials of all paths' scores."""
        counted = np.arange(len(self.totals))[:, None] <= self.lengths
        return (np.log(self.totals[:, 0]) * counted).sum(axis=0) + (self.peaks * self.real).sum(axis=0)

    def expected_transitions(self) -> np.ndarray:
        """How often each transition is taken, summed over the batch."""
        ahead = self.weights[1:] * self.backward[1:]
        counts = (self.forward[:-1] @ ahead.transpose(0, 2, 1)).sum(axis=0) * self.moves
        counts[OUTSIDE, OUTSIDE] -= (~self.real).sum()
        return counts

    def best_path(self) -> np.ndarray:
        """The likeliest tags, [batch, 1 + time + 1].

        Take the likeliest tag at each step. Any other path has some other tag, and is no likelier than that
        tag. So if this path is likelier than every other tag it is the best, which leaves few for Viterbi.
        """
        marginals = self.forward * self.backward
        likeliest = marginals == marginals.max(axis=1, keepdims=True)
        numbers = np.arange(len(self.moves), dtype=np.min_scalar_type(len(self.moves)))[:, None]
        path = (likeliest.view(np.uint8) * numbers).max(axis=1).astype(np.intp)
        chosen = (np.arange(len(path))[:, None] * len(self.moves) + path) * path.shape[1] + np.arange(
            path.shape[1]
        )
        chance = (self.weights.take(chosen[1:]) * self.moves[path[:-1], path[1:]]).prod(axis=0)
        marginals.put(chosen, 0)
        doubtful = (chance <= marginals.max(axis=0).max(axis=0)).nonzero()[0]
        if len(doubtful):
            steps = self.lengths.take(doubtful).max() + 2
            path[:steps, doubtful] = _viterbi(self.weights[:steps].take(doubtful, axis=2), self.transitions)
        return path.T

    def entities(self, scheme: Scheme) -> tuple[np.ndarray, ...]:
        """The best path's entities: sentence, first step, step after the last, label and probability."""
        path = self.best_path()
        first, last, labels = scheme.decode(path.ravel())
        rows, starts = np.divmod(first, path.shape[1])
        starts, ends = starts - 1, starts - 1 + last - first
        return rows, starts, ends, labels, self.span_probabilities(scheme, rows, starts, ends, labels)

    def likely_spans(self, scheme: Scheme, least: float) -> tuple[np.ndarray, ...]:
        """As `entities`, but every span and label whose probability is at least `least`."""
        by_label = (self.marginals() * self.real[:, :, None]) @ (
            scheme.label_of[:, None] == np.arange(len(scheme.labels))
        )
        likely = np.pad(by_label >= least, ((0, 1), (0, 0), (0, 0)))  # no span is likelier than its units
        starts, rows, labels = likely.nonzero()
        staying, crossing, mass = self._openings(scheme, rows, starts, labels)
        ends, parts = starts + 1, []
        while True:
            weights, backward = self.weights[ends + 1, :, rows], self.backward[ends + 1, :, rows]
            scores = np.einsum("ij,ij->i", mass @ crossing, weights * backward)
            parts.append([column[scores >= least] for column in (rows, starts, ends, labels, scores)])
            mass = (mass @ staying) * weights
            going = likely[ends, rows, labels] & (np.einsum("ij,ij->i", mass, backward) >= least)
            if not going.any():  # nor is a span likelier than its beginning
                return tuple(map(np.concatenate, zip(*parts, strict=True)))
            rows, starts, ends, labels = rows[going], starts[going], ends[going] + 1, labels[going]
            mass = mass[going]

    def _openings(
        self, scheme: Scheme, rows: np.ndarray, starts: np.ndarray, labels: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The moves that stay in an entity, the other moves, and the mass of each span's first unit."""
        staying = self.moves * scheme.continues
        crossing = self.moves - staying
        mass = (self.forward[starts, :, rows] @ crossing) * self.weights[starts + 1, :, rows]
        mass *= scheme.label_of == labels[:, None]
        return staying, crossing, mass

    def span_probabilities(
        self, scheme: Scheme, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray, labels: np.ndarray
    ) -> np.ndarray:
        """The probability that exactly each span is an entity with that label."""
        staying, crossing, mass = self._openings(scheme, rows, starts, labels)
        going, step = (ends - starts > 1).nonzero()[0], 2
        while len(going):
            mass[going] = (mass[going] @ staying) * self.weights[starts[going] + step, :, rows[going]]
            going, step = going[ends[going] - starts[going] > step], step + 1
        ahead = self.weights[ends + 1, :, rows] * self.backward[ends + 1, :, rows]
        return np.einsum("ij,ij->i", mass @ crossing, ahead)


def _viterbi(weights: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """The best path, [time, batch]."""
    with np.errstate(divide="ignore"):
        best = np.log(weights)
    moves = transitions.astype(np.float64)
    sources = np.argsort(-moves, axis=0)[: np.isfinite(moves).sum(axis=0).max()]  # the rest are illegal
    each_move = np.repeat(np.take_along_axis(moves, sources, axis=0)[:, :, None], best.shape[2], axis=2)
    for previous, current in pairwise(best):
        options = previous.take(sources, axis=0)
        options += each_move
        current += np.maximum.reduce(options)
    path = np.zeros((len(best), best.shape[2]), np.intp)
    for step in range(len(best) - 2, 0, -1):
        path[step] = (best[step] + moves.take(path[step + 1], axis=1)).argmax(axis=0)
    return path
