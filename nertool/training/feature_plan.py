"""Which features each unit gets, and the tables that they start from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from nertool.corpus.stored import PreparedCorpus
from nertool.features.featuriser import GAZETTEER, VECTORS, Column, Features, Featuriser
from nertool.features.gazetteer import default_gazetteer
from nertool.features.hashing import short_keys
from nertool.features.tables import Table
from nertool.features.vectors import default_vectors
from nertool.text.units import Units

_VOCABULARY_LIMIT = 24_000
_INITIAL_SPREAD = 0.3


class Learnt(NamedTuple):
    """A feature whose table starts at random, with a row for each value seen `min_count` times."""

    feature: str
    width: int
    min_count: int = 1


class FeaturePlan(NamedTuple):
    vectors: dict[str, str]
    """Each pretrained table, with its file in `embeddings/`."""
    columns: list[Column]
    """The features that are looked up in those."""
    learnt: list[Learnt]


def new_featuriser(
    plan: FeaturePlan, corpus: PreparedCorpus, batches: Iterable[Units], seed: int
) -> tuple[Featuriser, dict[str, np.ndarray]]:
    """A featuriser with the vocabularies of `batches`, and the first values of the learnt tables."""
    tables = {name: default_vectors(file) for name, file in plan.vectors.items()}
    if corpus.vectors:
        tables[VECTORS] = Table.load(corpus.vectors)
    tables[GAZETTEER] = Table.load(corpus.gazetteer) if corpus.gazetteer else default_gazetteer(corpus.lang)
    seen: dict[Learnt, list[np.ndarray]] = {learnt: [] for learnt in plan.learnt}
    for units in batches:
        features = Features(units, tables, corpus.lang)
        for learnt, so_far in seen.items():
            so_far.append(
                np.array(np.unique(short_keys(features.hashes(learnt.feature)), return_counts=True))
            )
    generator, trained = np.random.default_rng(seed), {}
    for (feature, width, min_count), parts in seen.items():
        all_keys, all_counts = np.hstack(parts)
        keys, places = np.unique(all_keys.astype(np.uint32), return_inverse=True)
        counts = np.bincount(places, all_counts)
        commonest = np.argsort(-counts, kind="stable")[: min(_VOCABULARY_LIMIT, (counts >= min_count).sum())]
        trained[feature] = generator.normal(0, _INITIAL_SPREAD, (len(commonest) + 2, width)).astype("f4")
        tables[feature] = Table.quantise(keys[np.sort(commonest)], trained[feature])
    columns = [*plan.columns, *(Column(feature, feature) for feature in trained)]
    return Featuriser(corpus.lang, columns, tables), trained
