"""Hashes of substrings, many at a time, and an index to look them up in.

Stored tables hold these hashes in place of strings, so the constants are part of the model format.
"""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)
_SALT = np.uint64(0xD6E8FEB86659FD93)
_FEW_KEYS = 200
_SMALL_NUMBERS = 2048
PADDING, UNKNOWN = 0, 1


@lru_cache(maxsize=4)
def _powers(bits: int) -> tuple[np.ndarray, np.ndarray]:
    up, down = (np.full(1 << bits, base, np.uint64).cumprod() for base in (_BASE, _INVERSE))
    return up, down * np.uint64(_BASE)


class Substrings:
    """The hash of `codes[first:last]` is the sum of `codes[first + i] * BASE ** (i + 1)`, modulo 2 ** 64."""

    def __init__(self, codes: np.ndarray) -> None:
        up, self._down = _powers(max(12, len(codes).bit_length() + 1 & ~1))
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum(codes * up[: len(codes)], out=self._sums[1:])

    def __call__(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        return (self._sums.take(last) - self._sums.take(first)) * self._down.take(first)


def pair_hashes(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The hashes of strings of two characters."""
    return (left + right * np.uint64(_BASE)) * np.uint64(_BASE)


def column_hashes(numbers: np.ndarray) -> np.ndarray:
    """One hash for each column of a matrix."""
    hashes = np.zeros(numbers.shape[1], np.uint64)
    for row in numbers:
        hashes += row.astype(np.uint64)
        hashes *= np.uint64(_BASE)
    return hashes


def salted(hashes: ArrayLike, numbers: ArrayLike) -> np.ndarray:
    """Hashes that also depend on small numbers; 0 changes nothing."""
    return np.asarray(hashes, np.uint64) + np.asarray(numbers).astype(np.uint64) * _SALT


def short_keys(hashes: np.ndarray) -> np.ndarray:
    """The 32 bits of each hash that tables store."""
    return (hashes >> np.uint64(32)).astype(np.uint32)


class KeyIndex:
    """Finds hashes among sorted `keys`. Key `i` has row `i + 2`, after PADDING and UNKNOWN."""

    def __init__(self, keys: np.ndarray) -> None:
        self._keys, self._bits = np.append(keys, np.uint32(0xFFFFFFFF)), len(keys).bit_length()

    @cached_property
    def _buckets(self) -> np.ndarray:
        """For each value of a key's top bits, how many keys lie below it."""
        buckets, keys = np.zeros((1 << self._bits) + 1, np.int32), self._keys[:-1]
        buckets[1:][keys >> np.uint32(32 - self._bits)] = np.arange(1, len(keys) + 1, dtype=np.int32)
        return np.maximum.accumulate(buckets)

    @cached_property
    def of_numbers(self) -> np.ndarray:
        """The row of each small number's hash."""
        return self.find(salted(0, np.arange(_SMALL_NUMBERS)))

    def _places(self, wanted: np.ndarray) -> np.ndarray:
        """As `searchsorted`, but from each key's bucket, which is quicker for many."""
        at = self._buckets.take(wanted >> np.uint32(32 - self._bits))
        going = (self._keys.take(at) < wanted).nonzero()[0]
        while len(going):
            at[going] = places = at.take(going) + 1
            going = going[self._keys.take(places) < wanted.take(going)]
        return at

    def find(self, hashes: np.ndarray) -> np.ndarray:
        wanted = short_keys(hashes)
        at = self._keys.searchsorted(wanted) if len(wanted) < _FEW_KEYS else self._places(wanted)
        return np.where((self._keys.take(at) == wanted) & (at < len(self._keys) - 1), at + 2, UNKNOWN)
