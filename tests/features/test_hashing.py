import numpy as np
import pytest

from nertool.features.hashing import UNKNOWN, KeyIndex, Substrings, pair_hashes, salted


def plain_hash(codes):
    """The constant is written out, since stored models depend on it."""
    return sum(int(code) * pow(0x9E3779B97F4A7C15, i, 2**64) for i, code in enumerate(codes, 1)) % 2**64


@pytest.mark.parametrize("size", [1, 4095, 4096, 4097, 16384])
def test_substring_hashes(size):
    rng = np.random.default_rng(size)
    codes = rng.integers(1, 0x110000, size).astype(np.uint32)
    first = np.append(rng.integers(0, size, 50), [size - 1, size])
    last = np.minimum(first + np.append(rng.integers(0, 9, 50), [1, 0]), size)
    wanted = [plain_hash(codes[i:j]) for i, j in zip(first, last, strict=True)]
    assert Substrings(codes)(first, last).tolist() == wanted


def test_pairs_and_salts():
    left, right = np.array([[97, 0xAC00], [0x1F600, 98]], np.uint32)
    assert pair_hashes(left, right).tolist() == [plain_hash([97, 0x1F600]), plain_hash([0xAC00, 98])]
    assert salted([5, 5], [0, 3]).tolist() == [5, (5 + 3 * 0xD6E8FEB86659FD93) % 2**64]


@pytest.mark.parametrize("ends", [[], [0, 2**32 - 1]])
@pytest.mark.parametrize(("size", "limit"), [(0, 9), (1, 2**32), (1000, 2**32), (60, 200)])
def test_the_index_agrees_with_a_dict(size, limit, ends):
    keys = sorted({*np.random.default_rng(0).integers(1, limit, size).tolist(), *ends})
    rows = {key: row for row, key in enumerate(keys, 2)}
    asked = [(key + shift) % 2**32 for key in [*keys, 0] for shift in (-1, 0, 1)]
    found = KeyIndex(np.array(keys, np.uint32)).find(np.array([key << 32 | 77 for key in asked], np.uint64))
    assert found.tolist() == [rows.get(key, UNKNOWN) for key in asked]
