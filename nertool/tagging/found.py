"""The entities of many texts, in columns, which is the quickest form to write out."""

from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from nertool.document import Entity
from nertool.tagging.spans import SCORE_DIGITS, Spans


class Found(NamedTuple):
    """Text `i` is in `langs[i]` and has the entities from `bounds[i]` up to `bounds[i + 1]`."""

    langs: list[str]
    bounds: list[int]
    texts: list[str]
    labels: list[str]
    starts: list[int]
    ends: list[int]
    scores: list[float]

    @classmethod
    def empty(cls) -> "Found":
        return cls([], [0], [], [], [], [], [])

    def add(self, texts: Sequence[str], origins: np.ndarray, langs: list[str], spans: Spans) -> None:
        """Append `texts`, which start at `origins` in the joined text that `spans` counts in."""
        joined = "\n".join(texts)
        bounds = np.append(spans.starts.searchsorted(origins), len(spans.starts))
        shifts = np.repeat(origins, np.diff(bounds))
        self.langs.extend(langs)
        self.bounds.extend((bounds[1:] + self.bounds[-1]).tolist())
        self.texts.extend(
            [joined[i:j] for i, j in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True)]
        )
        self.labels.extend(spans.labels.tolist())
        self.starts.extend((spans.starts - shifts).tolist())
        self.ends.extend((spans.ends - shifts).tolist())
        self.scores.extend(spans.scores.round(SCORE_DIGITS).tolist())

    def entities(self) -> list[list[Entity]]:
        """Each text's."""
        rows = zip(self.texts, self.labels, self.starts, self.ends, self.scores, strict=True)
        entities: list[Entity] = list(map(tuple.__new__, repeat(Entity), rows))  # `Entity(*row)`, but in C
        return [entities[first:last] for first, last in pairwise(self.bounds)]
