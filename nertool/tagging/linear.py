"""Tag scores of the linear `crf`: a sum of weights for the features in a window."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nertool.crf.batches import padded_indices
from nertool.features.featuriser import VECTORS, Featuriser
from nertool.features.hashing import PADDING
from nertool.tagging.recogniser import BatchScorer
from nertool.text.units import Units

REACH = 2  # units seen on each side


def neighbours(bounds: np.ndarray) -> np.ndarray:
    """[place in the window, unit]: the units around each, with -1 past the `bounds` of its sentence."""
    around = np.arange(bounds[-1]) + np.arange(-REACH, REACH + 1)[:, None]
    first, last = (np.repeat(ends, np.diff(bounds)) for ends in (bounds[:-1], bounds[1:]))
    return np.where((around >= first) & (around < last), around, -1)


@dataclass
class LinearScorer:
    """`arrays` holds the word clusters and, for the stages `pos` and `tags`, these weights:

    `STAGE.N` is [value, window place, output] for feature N, and `STAGE.vector` is [dimension, output].
    """

    featuriser: Featuriser
    arrays: Mapping[str, np.ndarray]

    def features(self, units: Units) -> tuple[np.ndarray, np.ndarray]:
        """[feature, unit] values and [unit, dimension] vectors, each with a last unit of padding."""
        ids = self.featuriser.ids(units)
        pretrained = np.array([column.table == VECTORS for column in self.featuriser.columns])
        rows, table = ids[pretrained][-1], self.featuriser.tables[VECTORS]
        values = np.vstack([ids[~pretrained], self.arrays["clusters"][:, rows]])
        vectors = np.hstack(table.unpack(rows)) * table.scale + table.offset
        if "pos.vector" in self.arrays:  # parts of speech come from a tagger learnt from the same corpus
            parts = self._sum("pos", values, vectors, neighbours(units.bounds))[0].argmax(axis=-1) + 1
            values = np.vstack([values, np.append(parts, PADDING)])
        return values, vectors

    def _sum(self, stage: str, values: np.ndarray, vectors: np.ndarray, places: np.ndarray) -> np.ndarray:
        steps = len(places) - 2 * REACH
        total = vectors[places[REACH:-REACH]].astype(np.float64) @ self.arrays[f"{stage}.vector"]
        for number, row in enumerate(values):
            weights, seen = self.arrays[f"{stage}.{number}"], row[places]
            for shift in range(2 * REACH + 1):
                total += weights[seen[shift : shift + steps], shift]
        return total

    def __call__(self, units: Units) -> BatchScorer:
        values, vectors = self.features(units)

        def score(first: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, None]:
            scores = self._sum("tags", values, vectors, padded_indices(first, lengths, REACH))
            # CRFsuite has no transitions at a sentence's ends, where the lattice has them from and to `O`.
            scores[0] -= self.arrays["from_outside"]
            scores[lengths - 1, np.arange(len(lengths))] -= self.arrays["to_outside"]
            return scores, None

        return score
