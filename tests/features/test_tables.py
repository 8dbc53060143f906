import numpy as np
import pytest

from nertool.errors import NertoolError
from nertool.features.tables import Table

KEYS = np.arange(1998, dtype=np.uint32)
VALUES = np.random.default_rng(0).normal(np.arange(8), np.arange(1, 9), (2000, 8)).astype(np.float32)


# The best uniform quantisers of a normal distribution lose 0.345 at 2 bits and 0.107 at 4 (Max, 1960).
@pytest.mark.parametrize(("bits", "error"), [(2, 0.37), (4, 0.13), (8, 0.01)])
def test_quantising_loses_little_in_any_column(bits, error):
    table = Table.quantise(KEYS, VALUES, bits)
    assert table.rows.nbytes == VALUES.size * bits // 8
    assert ((table.values() - VALUES).std(axis=0) < error * VALUES.std(axis=0)).all()
    np.testing.assert_allclose(table.values().mean(axis=0), VALUES.mean(axis=0), atol=0.2)


def test_a_constant_column_survives():
    np.testing.assert_allclose(Table.quantise(KEYS[:1], np.full((3, 2), 1.5)).values(), 1.5)


def test_a_file_keeps_the_table_and_one_cut_short_is_named(tmp_path):
    table, path = Table.quantise(KEYS, VALUES, 4, senna=True), tmp_path / "words.safetensors"
    table.save(path)
    loaded = Table.load(path)
    np.testing.assert_array_equal(loaded.values(), table.values())
    assert (loaded.keys.tolist(), loaded.senna, loaded.digest) == (KEYS.tolist(), True, table.digest)
    assert table.digest != Table.quantise(KEYS, VALUES + 1, 4).digest
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(NertoolError, match=r"words\.safetensors is missing or cut short"):
        Table.load(path)
