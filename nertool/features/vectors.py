"""Pretrained vectors as tables."""

from typing import TYPE_CHECKING

import numpy as np

from nertool.features.hashing import PADDING, UNKNOWN, short_keys
from nertool.features.spelling import Spelling
from nertool.features.tables import Table
from nertool.resources import data_folder

if TYPE_CHECKING:
    from nertool.features.vector_files import Vectors

DEFAULT_VECTORS = {"en": "en-cased", "ko": "ko-morphemes"}
_SPREAD = 0.6  # every table is scaled to this root mean square, so one learning rate suits all


def vector_table(vectors: "Vectors", bits: int = 8, limit: int | None = None) -> Table:
    """A table of the first `limit` words that differ in more than their digits."""
    keys, rows = np.unique(short_keys(Spelling.of_words(vectors.words).cased), return_index=True)
    if limit is not None and limit < len(rows):
        kept = rows < np.partition(rows, limit)[limit]
        keys, rows = keys[kept], rows[kept]
    values = np.zeros((len(rows) + 2, vectors.matrix.shape[1]), np.float32)
    values[2:] = vectors.matrix[rows]
    for row, given in ((PADDING, vectors.padding), (UNKNOWN, vectors.unknown)):
        if given is not None:
            values[row] = given
    values *= _SPREAD / max(float(np.sqrt(np.square(values).mean())), 1e-9)
    return Table.quantise(keys, values, bits, senna=vectors.senna)


def default_vectors(name: str) -> Table:
    """One of the tables in `embeddings/`."""
    return Table.load(data_folder("embeddings") / f"{name}.safetensors")
