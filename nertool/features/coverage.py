"""How much of a corpus the vectors and name lists know."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nertool.document import Document
from nertool.features.gazetteer import default_gazetteer
from nertool.features.hashing import UNKNOWN
from nertool.features.lexicon import listed
from nertool.features.morpheme_matches import match_morphemes
from nertool.features.spelling import Spelling
from nertool.features.splitter import Splitter
from nertool.features.tables import Table
from nertool.features.vectors import DEFAULT_VECTORS, default_vectors
from nertool.text.batch import Batch

_SAMPLE = 20_000  # documents, evenly spread


class Coverage(NamedTuple):
    """The percentages of units that have a vector, and of entities that a list holds."""

    vectors: float
    gazetteers: float


def coverage(
    documents: Sequence[Document], lang: str, unit: str, vectors: Table | None, gazetteers: Sequence[Table]
) -> Coverage:
    documents = documents[:: len(documents) // _SAMPLE + 1]
    spelling = Spelling(Splitter(lang, unit, whole_tokens=unit == "morpheme").units(Batch.of(documents)))
    vectors = vectors or default_vectors(DEFAULT_VECTORS[lang])
    rows = (
        match_morphemes(vectors, spelling).covering if unit == "syllable" else spelling.vector_rows(vectors)
    )
    names = Spelling.of_words([entity.text for each in documents for entity in each.entities])
    held = np.any([listed(each, names.lower) for each in gazetteers or [default_gazetteer(lang)]], axis=0)
    return Coverage(_percent(rows != UNKNOWN), _percent(held))


def _percent(chosen: np.ndarray) -> float:
    return round(100 * float(chosen.mean()), 1) if len(chosen) else 0.0
