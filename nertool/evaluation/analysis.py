"""What kinds of mistake a tagger makes."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from nertool.document import Document, Entity
from nertool.scores import Score, score

KINDS = {
    "boundary": "overlaps a gold entity, but starts or ends elsewhere",
    "label": "the right span with the wrong label",
    "missed": "nothing was predicted on a gold entity",
    "spurious": "predicted where there is no gold entity",
}
NOTHING = "(none)"


@dataclass(frozen=True)
class Mistake:
    """Gold and predicted entities that overlap each other without agreeing, or one that overlaps nothing."""

    document: Document
    gold: list[Entity]
    predicted: list[Entity]

    @property
    def kind(self) -> str:
        if not self.predicted:
            return "missed"
        if not self.gold:
            return "spurious"
        same_spans = [(e.start, e.end) for e in self.gold] == [(e.start, e.end) for e in self.predicted]
        return "label" if same_spans else "boundary"


def _overlapping(gold: Document, predicted: Document) -> Iterator[tuple[list[Entity], list[Entity]]]:
    """Each run of entities that overlap, as its gold ones and its predicted ones."""
    ordered = [(entity, side) for side, each in enumerate((gold, predicted)) for entity in each.entities]
    ordered.sort(key=lambda item: (item[0].start, item[0].end))
    run: tuple[list[Entity], list[Entity]] = [], []
    end = 0
    for entity, side in ordered:
        if entity.start >= end and any(run):
            yield run
            run = [], []
        run[side].append(entity)
        end = max(end, entity.end)
    if any(run):
        yield run


def unscored(entities: Sequence[Entity]) -> list[Entity]:
    """Entities that compare equal when their spans and labels do."""
    return [entity._replace(score=None) for entity in entities]


def mistakes(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Mistake]:
    return [
        Mistake(answer, wanted, found)
        for answer, guess in zip(gold, predicted, strict=True)
        for wanted, found in _overlapping(answer, guess)
        if unscored(wanted) != unscored(found)
    ]


def confusion(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, dict[str, int]]:
    """Counts by gold label, then predicted label. A side with no entity of exactly that span has NOTHING."""
    pairs: Counter[tuple[str, str]] = Counter()
    for both in zip(gold, predicted, strict=True):
        wanted, found = ({(e.start, e.end): e.label for e in document.entities} for document in both)
        pairs.update((wanted.get(span, NOTHING), found.get(span, NOTHING)) for span in wanted | found)
    labels = [*sorted({label for pair in pairs for label in pair} - {NOTHING}), NOTHING]
    return {row: {column: pairs[row, column] for column in labels} for row in labels}


def _spelling(text: str) -> str:
    """One form for a text, however it was spaced or composed."""
    return unicodedata.normalize("NFC", "".join(text.split()))


def _keep(documents: Sequence[Document], wanted: Callable[[Entity], bool]) -> list[Document]:
    return [replace(document, entities=list(filter(wanted, document.entities))) for document in documents]


def seen_and_unseen(
    gold: Sequence[Document], predicted: Sequence[Document], training: Sequence[Document]
) -> dict[str, Score]:
    """Scores over the names that are an entity somewhere in `training`, and over the others."""
    names = {_spelling(entity.text) for document in training for entity in document.entities}

    def part(seen: bool) -> Score:
        sides = (_keep(side, lambda e: (_spelling(e.text) in names) == seen) for side in (gold, predicted))
        return score(next(sides), next(sides)).micro

    return {"seen": part(True), "unseen": part(False)}
