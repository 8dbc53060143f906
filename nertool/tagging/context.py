"""Document context: a name's other mentions have a say in its label."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from nertool.features.hashing import Substrings, salted
from nertool.text.arrays import owners, ranges
from nertool.text.kinds import JOINED
from nertool.text.units import Units

RELATIONS = ("the same name", "a longer name that ends with it", "a longer name that starts with it")
_FEW_SPANS = 12
_UNSURE = 0.5  # a share of a vote for no label, so that one weak mention counts for less than several


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


class Votes(NamedTuple):
    spans: np.ndarray
    """Those that have a related mention in their document."""
    shares: np.ndarray
    """[span, relation, label]"""


def may_be_related(units: Units, first: np.ndarray, last: np.ndarray) -> bool:
    """A quick test for a short text, in which one name seldom starts or ends another."""
    if len(first) > _FEW_SPANS:
        return True
    edges = zip(units.edges.take(first).tolist(), units.edges.take(last).tolist(), strict=True)
    names = [units.chars.lowered(np.arange(start, end)).tolist() for start, end in edges]
    return any(
        one[: len(other)] == other or one[-len(other) :] == other for one, other in permutations(names, 2)
    )


def _names(
    units: Units, first: np.ndarray, last: np.ndarray, documents: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """[relation, span]: hashes of each span, its last word and its first, within its document.

    Also whether each has several words.
    """
    chars, begin = units.chars, units.edges.take(first)
    lengths = units.edges.take(last) - begin
    inside, ends = ranges(begin, lengths), lengths.cumsum()
    starts = ends - lengths
    spaced = np.append(chars.gaps.take(inside) != JOINED, True)
    spaced[starts] = True
    words = spaced.nonzero()[0]
    last_word, second_word = (
        words.take(words.searchsorted(ends) - 1),
        words.take(words.searchsorted(starts) + 1),
    )
    hashes = Substrings(chars.lowered(inside))(
        np.array([starts, last_word, starts]), np.array([ends, ends, second_word])
    )
    return salted(hashes, documents.take(owners(units.bounds, first))), last_word > starts


def gather_votes(
    units: Units, first: np.ndarray, last: np.ndarray, documents: np.ndarray, beliefs: np.ndarray
) -> Votes:
    """`beliefs` is [span, label]: each span's probabilities from its own sentence."""
    hashes, is_long = _names(units, first, last, documents)
    _, names = np.unique(hashes, return_inverse=True)
    names = names.reshape(hashes.shape)
    votes = np.array([np.ones_like(is_long), is_long, is_long])
    heard = (np.bincount(names[votes]).take(names[0]) > 1).nonzero()[0]
    places = np.full(names.size, -1)
    places[names[0].take(heard)] = np.arange(len(heard))
    relations, voters = (votes & (places.take(names) >= 0)).nonzero()
    totals = np.zeros((len(heard), len(RELATIONS), beliefs.shape[1]))
    np.add.at(totals, (places.take(names[relations, voters]), relations), beliefs.take(voters, axis=0))
    totals = totals.take(places.take(names[0].take(heard)), axis=0)
    totals[:, 0] -= beliefs.take(heard, axis=0)
    return Votes(heard, totals / (totals.sum(axis=2, keepdims=True) + _UNSURE))
