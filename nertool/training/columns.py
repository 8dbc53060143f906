"""Which features each recipe gives each unit, and the tables that they start from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nertool.features.featuriser import GAZETTEER, VECTORS, Column, Features, Featuriser
from nertool.features.gazetteer import default_gazetteer
from nertool.features.gazetteer_files import TYPES
from nertool.features.hashing import short_keys
from nertool.features.tables import Table
from nertool.features.vectors import DEFAULT_VECTORS, default_vectors
from nertool.text.units import Units

_VOCABULARY_LIMIT = 24_000
_INITIAL_SPREAD = 0.3


class Learnt(NamedTuple):
    """A feature whose table starts at random, with a row for each value seen `min_count` times."""

    feature: str
    width: int
    min_count: int = 1


@dataclass(frozen=True)
class FeaturePlan:
    lang: str
    unit: str
    paper: bool
    vectors: Table | None = None
    gazetteer: Table | None = None

    def pretrained(self) -> tuple[list[Column], dict[str, Table]]:
        main = "en-glove" if self.paper and self.lang == "en" else DEFAULT_VECTORS[self.lang]
        tables = {VECTORS: self.vectors or default_vectors(main)}
        columns = [Column("word", VECTORS)]
        if self.unit == "syllable":
            columns = [Column(f"morpheme-{part}", VECTORS) for part in ("starting", "ending", "covering")]
            if self.lang == "ko" and not self.paper:
                tables["bigrams"] = default_vectors("ko-bigrams")
                columns += [Column(f"bigram-{side}", "bigrams") for side in ("left", "right")]
        elif self.lang == "en" and not self.paper and not self.vectors:
            tables["glove"] = default_vectors("en-glove")
            columns.append(Column("lower", "glove"))
        return columns, tables

    def learnt(self) -> list[Learnt]:
        listed = [Learnt(f"listed-{kind}", 5 if self.paper else 4) for kind in TYPES]
        if self.unit == "syllable":
            matches = [Learnt("morpheme-lengths", 6), Learnt("morpheme-place", 6)]
            return [Learnt("lower", 48, 2), Learnt("spacing", 4), *matches, *listed]
        if self.unit == "morpheme":
            ends = [Learnt("prefix-1", 12, 2), Learnt("suffix-1", 12, 2)]
            pos = Learnt("pos" if self.paper else "pos-common", 12)
            return [pos, *ends, Learnt("spacing", 4), Learnt("capitals", 4), *listed]
        if self.paper:
            return [Learnt("capitals", 10), *listed]
        affixes = [Learnt("prefix-3", 12, 5), Learnt("suffix-3", 16, 5), Learnt("suffix-2", 8, 5)]
        return [Learnt("lower", 26, 4), *affixes, Learnt("shape", 16), *listed]


class LinearPlan(FeaturePlan):
    """The linear model also has a weight for each word. Its tables only give it vocabularies."""

    def learnt(self) -> list[Learnt]:
        own = ["bigram-left", "bigram-right"] if self.unit == "syllable" else ["lower", "suffix-3", "shape"]
        return [*super().learnt(), *(Learnt(feature, 1, 2) for feature in own)]


def new_featuriser(
    plan: FeaturePlan, batches: Iterable[Units], seed: int
) -> tuple[Featuriser, dict[str, np.ndarray]]:
    """A featuriser with the vocabularies of `batches`, and the first values of the tables to be trained."""
    columns, tables = plan.pretrained()
    trained = {VECTORS: tables[VECTORS].values()} if plan.paper else {}
    tables[GAZETTEER] = plan.gazetteer or default_gazetteer(plan.lang)
    seen: dict[Learnt, list[np.ndarray]] = {learnt: [] for learnt in plan.learnt()}
    for units in batches:
        features = Features(units, tables, plan.lang)
        for learnt, so_far in seen.items():
            so_far.append(short_keys(features.hashes(learnt.feature)))
    generator = np.random.default_rng(seed)
    for (feature, width, min_count), all_keys in seen.items():
        keys, counts = np.unique(np.concatenate(all_keys), return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[: min(_VOCABULARY_LIMIT, (counts >= min_count).sum())]
        trained[feature] = generator.normal(0, _INITIAL_SPREAD, (len(commonest) + 2, width)).astype(
            np.float32
        )
        tables[feature] = Table.quantise(keys[np.sort(commonest)], trained[feature])
        columns.append(Column(feature, feature))
    return Featuriser(plan.lang, columns, tables), trained


def hiding_rates(featuriser: Featuriser, unit: str) -> np.ndarray:
    """How often the default recipe shows each column as unknown, so that new words are nothing new."""
    rates = {"lower": 0.02 if unit == "syllable" else 0.3, "prefix-3": 0.03, "suffix-3": 0.03}
    rates |= dict.fromkeys((VECTORS, "glove", "bigrams"), 0.05)
    return np.array([rates.get(column.table, 0) for column in featuriser.columns])
