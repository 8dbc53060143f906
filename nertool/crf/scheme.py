"""The tags that a model predicts, and which may follow which."""

from collections.abc import Sequence

import numpy as np

from nertool.text.arrays import ranges

OUTSIDE = 0


class Scheme:
    """Tag 0 is `O`; then each label has one tag for each letter of `prefixes`, `BIES` or `BI`."""

    def __init__(self, labels: Sequence[str], prefixes: str = "BIES") -> None:
        self.labels, self.prefixes = list(labels), prefixes
        self.tags = ["O", *(f"{prefix}-{label}" for label in labels for prefix in prefixes)]
        self.label_of = np.repeat(np.arange(-1, len(labels)), [1] + [len(prefixes)] * len(labels))
        prefix = np.array([tag[0] for tag in self.tags])
        self.opening = (prefix == "B") | (prefix == "S")
        self.closing = (prefix == "E") | (prefix == "S")
        unfinished, continuing = (prefix == "B") | (prefix == "I"), (prefix == "I") | (prefix == "E")
        same_label = self.label_of[:, None] == self.label_of
        self.continues = unfinished[:, None] & continuing & same_label
        """Whether the column's tag, after the row's, is part of the same entity."""
        self.legal = self.continues | (~unfinished[:, None] & ~continuing)
        """`BI` allows everything, as the paper does, and is read as conlleval reads it."""
        if prefixes == "BI":
            self.legal[:] = True

    def __len__(self) -> int:
        return len(self.tags)

    def encode(self, size: int, first: np.ndarray, last: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The tags of `size` units, with an entity from each `first` up to `last`."""
        tags = np.zeros(size, np.int64)
        begin = 1 + labels * len(self.prefixes)
        tags[ranges(first, last - first)] = np.repeat(begin + 1, last - first)
        tags[first] = begin
        if self.prefixes == "BIES":
            tags[last - 1] = begin + np.where(last - first == 1, 3, 2)
        return tags

    def marginals(
        self, size: int, first: np.ndarray, last: np.ndarray, labels: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """[unit, tag]: each tag's probability, when spans that may overlap are entities with these."""
        lengths = last - first
        ends = np.cumsum(lengths)
        tags = self.encode(int(lengths.sum()), ends - lengths, ends, labels)
        places = ranges(first, lengths) * len(self) + tags
        marginals = np.bincount(places, np.repeat(weights, lengths), size * len(self)).reshape(size, -1) * 1.0
        marginals[:, OUTSIDE] = (1 - marginals.sum(axis=1)).clip(min=0)
        return (marginals / marginals.sum(axis=1, keepdims=True)).astype(np.float32)

    def decode(self, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The reverse of `encode`: each entity's `first`, `last` and label."""
        inside = tags.nonzero()[0]
        held = tags.take(inside)
        apart = np.ones(len(inside) + 1, bool)
        apart[1:-1] = (np.diff(inside) > 1) | ~self.continues[held[:-1], held[1:]]
        return inside[apart[:-1]], inside[apart[1:]] + 1, self.label_of.take(held[apart[:-1]])


BOUNDARIES = Scheme(["entity"])
"""Five tags that say where entities are, but not what they are."""
