"""Corpora that annotate only some of the student's labels. The teachers decide whatever they leave open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nertool.document import Document, Entity, labels_in
from nertool.errors import NertoolError
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file
from nertool.labels import match_labels
from nertool.training.distillation.sources import GoldSource
from nertool.training.validation import HeldOut

_DOUBT = 1e-3  # what a teacher's "never" is worth against an annotation


def _overlap(one: Entity, other: Entity) -> bool:
    return one.start < other.end and other.start < one.end


def _without_article(entity: Entity) -> Entity:
    """Corpora disagree on `the United States`."""
    if not entity.text.startswith("the "):
        return entity
    return entity._replace(text=entity.text[4:], start=entity.start + 4)


class PartialGold:
    def __init__(self, source: GoldSource, labels: Sequence[str]) -> None:
        documents = read_file(Path(source.path), ReadOptions(overlaps="longest")).documents
        self.documents = [
            replace(each, entities=list(map(_without_article, each.entities)))
            for each in documents
            if each.text.strip()
        ]
        named = source.labels or match_labels(labels_in(documents), labels)
        self._options = {label: choice.split("|") for label, choice in named.items()}
        """The student's labels that each of the corpus's may be."""
        self._annotated = {options[0] for options in self._options.values()}
        """The labels of which the corpus marks every entity."""
        if strange := {label for some in self._options.values() for label in some} - set(labels):
            raise NertoolError(
                f"{source.path}: the student has no label {min(strange)}, only {', '.join(labels)}."
            )

    def held_out(self) -> HeldOut:
        first = {label: options[0] for label, options in self._options.items()}
        return HeldOut([document.relabelled(first.get) for document in self.documents], self._annotated)

    def completed(self, document: Document, opinion: Sequence[Entity]) -> Document:
        """The document with its annotations in the student's labels, and the teachers' spans in the gaps."""
        known = [each for each in document.entities if each.label in self._options]
        unknown = [each for each in document.entities if each.label not in self._options]
        entities = [choice for each in known for choice in self._choices(each, opinion)]
        for span in opinion:
            is_open = span.label not in self._annotated or any(_overlap(span, each) for each in unknown)
            if is_open and not any(_overlap(span, each) for each in known):
                entities.append(span)
        return replace(document, entities=sorted(entities, key=lambda entity: entity.start))

    def _choices(self, entity: Entity, opinion: Sequence[Entity]) -> Iterator[Entity]:
        """Where it may have several labels, the teachers weigh them."""
        weights = dict.fromkeys(self._options[entity.label], _DOUBT)
        for span in opinion:
            if span.label in weights and _overlap(span, entity):
                weights[span.label] += span.score or 0
        for label, weight in weights.items():
            yield entity._replace(
                label=label, score=weight / sum(weights.values()) if len(weights) > 1 else None
            )
