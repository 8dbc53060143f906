"""KLUE's character F1."""

from collections import Counter
from collections.abc import Sequence

from nertool.document import Document
from nertool.scores import Scores


def _tags(document: Document) -> list[str]:
    """An IOB2 tag for each character but the spaces."""
    tags = ["O"] * len(document.text)
    for entity in document.entities:
        for index in range(entity.start, entity.end):
            tags[index] = f"{'B' if index == entity.start else 'I'}-{entity.label}"
    return [tag for tag, char in zip(tags, document.text, strict=True) if not char.isspace()]


def character_f1(gold: Sequence[Document], predicted: Sequence[Document]) -> float:
    """The mean F1 of the characters' tags, O among them."""
    wanted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    correct: Counter[str] = Counter()
    for answer, guess in zip(map(_tags, gold), map(_tags, predicted), strict=True):
        wanted.update(answer)
        found.update(guess)
        correct.update(tag for tag, other in zip(answer, guess, strict=True) if tag == other)
    return Scores.from_counts(correct, found, wanted).macro.f1
