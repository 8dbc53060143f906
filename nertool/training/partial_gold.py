"""Corpora that annotate only some of a model's labels, and by conventions of their own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from nertool.corpus.stored import PreparedCorpus
from nertool.document import EITHER, Document, Entity, labels_in
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file
from nertool.settings import Count, Weight
from nertool.training.conventions import Conventions, Translator
from nertool.training.validation import HeldOut

_NEVER = 1e-3  # what a teacher's "never" is worth against an annotation
_DOUBTED = 0.2  # the probability that is left to an annotation which the source's `doubt` matches


class GoldSource(Conventions, frozen=True, kw_only=True):
    """An annotated file, or a prepared corpus."""

    path: str
    split: Literal["train", "valid", "test"] = "train"
    """Of a prepared corpus."""
    lines: Count | None = None
    """Read only the first records."""
    share: Weight = 1.0
    """How often each record is shown in an epoch."""
    complete: list[str] | None = None
    """The model's labels of which it marks every entity. By default, the first choice for each of its own."""
    doubt: str | None = None
    """An annotation in which this expression is found counts for little, and to `teach` for nothing."""
    teachers: list[str] | None = None
    """In distilling, ask only these what it leaves open."""
    auxiliary: bool = False
    """In distilling, also learn its own labels, by layers that are then dropped."""

    @classmethod
    def of(cls, corpus: PreparedCorpus, share: float) -> Self:
        return cls(path=str(corpus.folder), share=share, complete=corpus.labels)


class PartialGold:
    """Its documents are in the model's labels. An annotation that fits none of them is left `unknown`."""

    def __init__(self, source: GoldSource, documents: Sequence[Document], labels: Sequence[str]) -> None:
        translate = Translator(source, labels_in(documents), labels, source.path)
        firsts = {choice.split(EITHER)[0] for choice in translate.meant.values()}
        self.source, self.complete = source, firsts if source.complete is None else set(source.complete)
        self.documents, self.as_given = [], []
        for document in (each for each in documents[: source.lines] if each.text.strip()):
            pairs = [(entity, translate(document.text, entity)) for entity in document.entities]
            unknown = [*(document.unknown or ()), *((old.start, old.end) for old, new in pairs if not new)]
            entities = [new._replace(score=None) for _, new in pairs if new]
            self.as_given.append(document.entities)
            self.documents.append(replace(document, entities=entities, unknown=unknown or None))

    @classmethod
    def read(cls, source: GoldSource, labels: Sequence[str]) -> Self:
        if Path(source.path).is_dir():
            return cls(source, PreparedCorpus.open(source.path).split(source.split), labels)
        return cls(source, read_file(Path(source.path), ReadOptions(overlaps="longest")).documents, labels)

    def held_out(self) -> HeldOut:
        return HeldOut(self.documents, self.complete)

    def _doubted(self, document: Document) -> list[Entity]:
        doubt = self.source.doubt
        return [each for each in document.entities if doubt and re.search(doubt, each.text)]

    def undoubted(self) -> Iterator[Document]:
        """Its documents, with each doubted annotation left `unknown`."""
        for document in self.documents:
            doubted = self._doubted(document)
            unknown = [*(document.unknown or ()), *((each.start, each.end) for each in doubted)]
            firm = [each for each in document.entities if each not in doubted]
            yield replace(document, entities=firm, unknown=unknown or None)

    def completed(self, document: Document, opinion: Sequence[Entity]) -> Document:
        """The document with the teachers' spans wherever its annotations leave room."""
        doubted = self._doubted(document)
        firm = [each for each in document.entities if each not in doubted]
        gaps = [*(Entity("", "", *stretch) for stretch in document.unknown or ()), *doubted]
        entities = [choice for each in firm for choice in _choices(each, opinion, 1)]
        entities += [choice for each in doubted for choice in _choices(each, opinion, _DOUBTED)]
        for span in opinion:
            is_open = span.label not in self.complete or any(map(span.overlaps, gaps))
            if is_open and not any(map(span.overlaps, firm)):
                entities.append(span)
        return replace(document, entities=sorted(entities, key=lambda entity: entity.start), unknown=None)


def _choices(entity: Entity, opinion: Sequence[Entity], probability: float) -> Iterator[Entity]:
    """Where it may have several labels, the teachers weigh them. Failing that, the first is likeliest."""
    weights = {label: _NEVER / 10**place for place, label in enumerate(entity.label.split(EITHER))}
    for span in opinion:
        if span.label in weights and span.overlaps(entity):
            weights[span.label] += span.score or 0
    for label, weight in weights.items():
        score = probability * weight / sum(weights.values())
        yield entity._replace(label=label, score=score if score < 1 else None)
