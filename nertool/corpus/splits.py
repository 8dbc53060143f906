"""Cutting validation and test splits from training data, with no leak."""

import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from nertool.corpus.stored import Split
from nertool.document import Document
from nertool.errors import NertoolError

Splits = dict[Split, list[Document]]
DEFAULT_SHARE = 0.1
DEFAULT_LIMIT = 1500


def sentence_key(document: Document) -> str:
    """Equal for texts that differ only in spacing, case or Unicode form."""
    return "".join(unicodedata.normalize("NFKC", document.text).casefold().split())


def complete_splits(given: Splits, shares: Mapping[Split, float], seed: int) -> Splits:
    """Fill each empty held-out split from the training one, by its share in `shares` or the default.

    Duplicates always stay together, and groups do unless no split of about that size could then be made.
    Every label stays in training.
    """
    train = given["train"]
    sizes: dict[Split, int] = {}
    for name in ("test", "valid"):  # in this order, so that another validation share leaves the test alone
        if not given[name] and shares.get(name) != 0:
            size = shares.get(name, min(DEFAULT_SHARE, DEFAULT_LIMIT / len(train))) * len(train)
            sizes[name] = max(1, round(size))
    if not sizes:
        return given
    keys = [sentence_key(document) for document in train]
    held_out = {sentence_key(document) for document in given["valid"] + given["test"]}
    for groups in ([document.group for document in train], [None] * len(train)):
        free = [rows for rows in _clusters(keys, groups) if held_out.isdisjoint(keys[row] for row in rows)]
        random.Random(seed).shuffle(free)
        cut = _cut(train, free, sizes)
        if all(2 * len(cut[name]) >= size for name, size in sizes.items()):
            break
    if not all(cut.values()):
        raise NertoolError(
            f"Too few different sentences with entities (of {len(train):,} in all) to hold some out and "
            "leave every label in training. Annotate more, or give files with --valid and --test."
        )
    gone = {row for rows in cut.values() for row in rows}
    splits = given | {name: [train[row] for row in sorted(rows)] for name, rows in cut.items()}
    splits["train"] = [document for row, document in enumerate(train) if row not in gone]
    return splits


def _clusters(keys: Sequence[str], groups: Sequence[str | None]) -> list[list[int]]:
    """The rows that a shared key or group links, by union-find."""
    parents = list(range(len(keys)))

    def root(row: int) -> int:
        while parents[row] != row:
            parents[row] = parents[parents[row]]
            row = parents[row]
        return row

    for links in (keys, groups):
        firsts: dict[str, int] = {}
        for row, link in enumerate(links):
            if link is not None:
                parents[root(row)] = root(firsts.setdefault(link, row))
    clusters = defaultdict(list)
    for row in range(len(keys)):
        clusters[root(row)].append(row)
    return list(clusters.values())


def _cut(train: list[Document], free: list[list[int]], sizes: dict[Split, int]) -> dict[Split, list[int]]:
    """Deal clusters, in their order, to each split until it is full."""
    labels = [Counter(entity.label for row in rows for entity in train[row].entities) for rows in free]
    left = Counter(entity.label for document in train for entity in document.entities)
    unused = dict.fromkeys(range(len(free)))

    def can_go(cluster: int, rows: list[int]) -> bool:
        scorable = rows or labels[cluster]  # a split starts with an entity, so it has an F1
        return bool(scorable) and all(left[label] > count for label, count in labels[cluster].items())

    def move(cluster: int, rows: list[int]) -> None:
        rows += free[cluster]
        left.subtract(labels[cluster])
        del unused[cluster]

    cut: dict[Split, list[int]] = {}
    for name, size in sizes.items():
        rows = cut[name] = []
        for cluster in list(unused):
            if len(rows) + len(free[cluster]) <= size and can_go(cluster, rows):
                move(cluster, rows)
        if 2 * len(rows) < size:  # only larger clusters are left: overshoot by the smallest
            larger = [c for c in unused if 3 * len(free[c]) <= len(train) and can_go(c, rows)]
            if larger:
                move(min(larger, key=lambda cluster: len(free[cluster])), rows)
    return cut
