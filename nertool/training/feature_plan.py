"""Which features each unit gets, and the tables that they start from."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nertool.corpus.stored import PreparedCorpus
from nertool.features.featuriser import GAZETTEER, VECTORS, Column, Features, Featuriser
from nertool.features.gazetteer import default_gazetteer
from nertool.features.gazetteer_files import TYPES
from nertool.features.hashing import PADDING, UNKNOWN, short_keys
from nertool.features.tables import Table
from nertool.features.vectors import default_vectors
from nertool.tagging.model import Model
from nertool.text.units import Units

_VOCABULARY_LIMIT = 48_000
_INITIAL_SPREAD = 0.3
_LIST_WIDTH = 8
_SPELLINGS = ("lower", "prefix-3", "suffix-3")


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


def _with_lists(tables: dict[str, Table], files: Iterable[Path]) -> list[Learnt]:
    """Add more gazetteers to the tables, and give their features."""
    known, learnt = sum(name.startswith(f"{GAZETTEER}-") for name in tables), []
    for number, file in enumerate(files, known + 1):
        tables[f"{GAZETTEER}-{number}"] = table = Table.load(file)
        kinds = int(np.bitwise_or.reduce(table.rows))
        learnt += [
            Learnt(f"listed-{number}-{at}", _LIST_WIDTH) for at in range(len(TYPES)) if kinds >> at & 1
        ]
    return learnt


def _vocabularies(
    features: Iterable[Learnt], tables: dict[str, Table], lang: str, batches: Iterable[Units]
) -> Iterator[tuple[Learnt, np.ndarray]]:
    """Each feature with the sorted keys of its commonest values."""
    seen: dict[Learnt, list[np.ndarray]] = {learnt: [] for learnt in features}
    for units in batches:
        values = Features(units, tables, lang)
        for learnt, so_far in seen.items():
            so_far.append(np.array(np.unique(short_keys(values.hashes(learnt.feature)), return_counts=True)))
    for learnt, parts in seen.items():
        all_keys, all_counts = np.hstack(parts)
        keys, places = np.unique(all_keys.astype(np.uint32), return_inverse=True)
        counts = np.bincount(places, all_counts)
        size = min(_VOCABULARY_LIMIT, (counts >= learnt.min_count).sum())
        yield learnt, keys[np.sort(np.argsort(-counts, kind="stable")[:size])]


def new_featuriser(
    plan: FeaturePlan, corpus: PreparedCorpus, batches: Iterable[Units], seed: int
) -> tuple[Featuriser, dict[str, np.ndarray]]:
    """A featuriser with the vocabularies of `batches`, and the first values of the learnt tables."""
    tables = {name: default_vectors(file) for name, file in plan.vectors.items()}
    if corpus.vectors:
        tables[VECTORS] = Table.load(corpus.vectors)
    tables[GAZETTEER] = Table.load(corpus.gazetteer) if corpus.gazetteer else default_gazetteer(corpus.lang)
    features = [*plan.learnt, *_with_lists(tables, corpus.other_gazetteers)]
    generator, trained = np.random.default_rng(seed), {}
    for (feature, width, _), keys in _vocabularies(features, tables, corpus.lang, batches):
        trained[feature] = generator.normal(0, _INITIAL_SPREAD, (len(keys) + 2, width)).astype("f4")
        tables[feature] = Table.quantise(keys, trained[feature])
    columns = [*plan.columns, *(Column(feature, feature) for feature in trained)]
    return Featuriser(corpus.lang, columns, tables), trained


def grown_featuriser(
    base: Model, corpus: PreparedCorpus, batches: Iterable[Units], seed: int
) -> tuple[Featuriser, dict[str, np.ndarray]]:
    """The base's, with the corpus's new words and name lists. A new word starts as the unknown one."""
    tables, columns = dict(base.featuriser.tables), list(base.featuriser.columns)
    trained = {name: tables[name].values() for name in base.config.trained_tables}
    lists = _with_lists(tables, filter(None, [corpus.gazetteer, *corpus.other_gazetteers]))
    words = [Learnt(name, tables[name].width) for name in _SPELLINGS if name in trained]
    generator = np.random.default_rng(seed)
    for (feature, width, _), keys in _vocabularies([*words, *lists], tables, corpus.lang, batches):
        if feature in trained:
            keys, known = np.union1d(keys, tables[feature].keys), tables[feature]
            rows = np.where(np.isin(keys, known.keys), known.keys.searchsorted(keys) + 2, UNKNOWN)
            trained[feature] = trained[feature][np.append([PADDING, UNKNOWN], rows)]
        else:  # a unit that is in no name has the key 0, and adds nothing to what the base sees
            rows = generator.normal(0, 1, (len(keys), width)) * (keys > 0)[:, None]
            trained[feature] = np.vstack([np.zeros((2, width)), rows]).astype("f4")
            columns.append(Column(feature, feature))
        tables[feature] = Table.quantise(keys, trained[feature])
    return Featuriser(corpus.lang, columns, tables), trained
