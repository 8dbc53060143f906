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
from nertool.formats.common.edges import cuts_word, in_context, starts_inside_hangul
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
class CutWord:
    """An entity that begins or ends inside a word, in brackets among its neighbours."""

    text: str
    place: str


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
    partly_unknown: int
    """Sentences with a stretch that nobody judged."""
    cut_words: list[CutWord]
    differing_copies: list[str]
    """The place of each training text that came before with other spans."""


@dataclass
class SourceCounts:
    name: str
    split: str
    format: str
    sentences: int
    unannotated: int
    merged: int
    """Records that were merged into another for the same text."""
    offsets: str | None
    """What the offsets count, if not what is usual in the format."""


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
        entities = [entity for document in splits[name] for entity in document.entities]
        labels = Counter(label for entity in entities for label in entity.label.split("|"))
        duplicates = len(keys[name]) - len(distinct[name])
        counts[name] = SplitCounts(len(keys[name]), len(entities), dict(sorted(labels.items())), duplicates)
    leaks = []
    for other, name in combinations(SPLITS, 2):
        leaked = [d for d, key in zip(splits[name], keys[name], strict=True) if key in distinct[other]]
        if leaked:
            leaks.append(Leak(name, other, len(leaked), leaked[0].place))
    every_label = sorted({label for split in counts.values() for label in split.labels})
    trained = {label: counts["train"].labels.get(label, 0) for label in every_label}
    documents = [document for name in SPLITS for document in splits[name]]
    rare = {label: count for label, count in trained.items() if count < RARE}
    return Findings(
        splits=counts,
        rare_labels=rare,
        synonyms=_synonyms(documents),
        leaks=leaks,
        conflicts=_conflicts(documents),
        partly_unknown=sum(bool(document.unknown) for document in documents),
        cut_words=_cut_words(documents),
        differing_copies=_differing_copies(splits["train"]),
    )


def _cut_words(documents: list[Document]) -> list[CutWord]:
    return [
        CutWord(in_context(document.text, start, end), document.place)
        for document in documents
        for _, _, start, end, _ in document.entities
        if cuts_word(document.text, start, end) or starts_inside_hangul(document.text, start)
    ]


def _differing_copies(documents: list[Document]) -> list[str]:
    firsts: dict[str, Document] = {}
    return [each.place for each in documents if firsts.setdefault(each.text, each).entities != each.entities]


def _synonyms(documents: list[Document]) -> list[list[str]]:
    """Slips of typing, and usual spellings that no one file tells apart, as it would GPE and LOC."""
    files: dict[str, dict[str, set[str | None]]] = defaultdict(lambda: defaultdict(set))
    for labels, file in {(e.label, document.file) for document in documents for e in document.entities}:
        for label in labels.split("|"):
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
            if "|" not in entity.label:  # alternatives contradict neither label
                uses[entity.text][entity.label].append(document)
    conflicts = []
    for text, by_label in uses.items():
        if len(by_label) > 1:
            ranked = sorted(by_label.items(), key=lambda item: -len(item[1]))
            counts = {label: len(found) for label, found in ranked}
            conflicts.append(Conflict(text, counts, {label: found[0].place for label, found in ranked}))
    return sorted(conflicts, key=lambda c: max(c.labels.values()) - sum(c.labels.values()))
