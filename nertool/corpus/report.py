"""What is in a corpus, and what in it will trouble training."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

from nertool.corpus.splits import Splits, sentence_key
from nertool.corpus.stored import SPLITS
from nertool.document import Document
from nertool.formats.common.collector import Problem
from nertool.labels import canonical

RARE = 10
"""A label with fewer training examples than this is hardly learned."""


@dataclass
class SplitCounts:
    sentences: int
    entities: int
    labels: dict[str, int]
    duplicates: int
    """Sentences that repeat an earlier one of the split."""


@dataclass
class Leak:
    """Sentences of `split` that are in `other` too."""

    split: str
    other: str
    sentences: int
    first: str


@dataclass
class Conflict:
    """One string under several labels, commonest first, with the first place of each."""

    text: str
    labels: dict[str, int]
    places: dict[str, str]


@dataclass
class Findings:
    splits: dict[str, SplitCounts]
    rare_labels: dict[str, int]
    """Each with its count in training."""
    synonyms: list[list[str]]
    """Labels that seem to be spellings of one, such as PS, PER and per."""
    leaks: list[Leak]
    conflicts: list[Conflict]
    """The most often contradicted first."""


@dataclass
class SourceCounts:
    name: str
    split: str
    format: str
    sentences: int
    unannotated: int


@dataclass
class Report:
    """All that `prepare` learned about one corpus."""

    lang: str
    unit: str
    sources: list[SourceCounts]
    cut: list[str]
    """The splits that were cut from the training data."""
    findings: Findings
    problems: list[Problem]
    notes: list[str]
    """What was left out, and why."""
    unannotated_dropped: bool
    starter: bool = False
    relabelled: dict[str, str | None] = field(default_factory=dict)
    coverage: dict[str, float] = field(default_factory=dict)
    """Percentages: `vectors` of the units, `gazetteers` of the entities."""

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return (
            fields.pop("findings") | fields | {"problems": [problem._asdict() for problem in self.problems]}
        )


def examine(splits: Splits) -> Findings:
    keys = {name: [sentence_key(document) for document in splits[name]] for name in SPLITS}
    distinct = {name: set(keys[name]) for name in SPLITS}
    counts: dict[str, SplitCounts] = {}
    for name in SPLITS:
        labels = Counter(entity.label for document in splits[name] for entity in document.entities)
        duplicates = len(keys[name]) - len(distinct[name])
        counts[name] = SplitCounts(len(keys[name]), labels.total(), dict(sorted(labels.items())), duplicates)
    leaks = []
    for other, name in combinations(SPLITS, 2):
        leaked = [d for d, key in zip(splits[name], keys[name], strict=True) if key in distinct[other]]
        if leaked:
            leaks.append(Leak(name, other, len(leaked), leaked[0].place))
    every_label = sorted({label for split in counts.values() for label in split.labels})
    trained = {label: counts["train"].labels.get(label, 0) for label in every_label}
    documents = [document for name in SPLITS for document in splits[name]]
    rare = {label: count for label, count in trained.items() if count < RARE}
    return Findings(counts, rare, _synonyms(documents), leaks, _conflicts(documents))


def _synonyms(documents: list[Document]) -> list[list[str]]:
    """Slips of typing, and usual spellings that no one file tells apart, as it would GPE and LOC."""
    files: dict[str, dict[str, set[str | None]]] = defaultdict(lambda: defaultdict(set))
    for label, file in {(e.label, document.file) for document in documents for e in document.entities}:
        files[canonical(_bare(label))][label].add(file)
    return sorted(
        sorted(found)
        for found in files.values()
        if len(set(map(_bare, found))) < len(found) or not set.intersection(*found.values())
    )


def _bare(label: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", label))).upper()


def _conflicts(documents: list[Document]) -> list[Conflict]:
    uses: dict[str, dict[str, list[Document]]] = defaultdict(lambda: defaultdict(list))
    for document in documents:
        for entity in document.entities:
            uses[entity.text][entity.label].append(document)
    conflicts = []
    for text, by_label in uses.items():
        if len(by_label) > 1:
            ranked = sorted(by_label.items(), key=lambda item: -len(item[1]))
            counts = {label: len(found) for label, found in ranked}
            conflicts.append(Conflict(text, counts, {label: found[0].place for label, found in ranked}))
    return sorted(conflicts, key=lambda c: max(c.labels.values()) - sum(c.labels.values()))
