"""Laying a file of predictions over the gold texts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from nertool.document import Document, Entity
from nertool.errors import NertoolError
from nertool.text.normalise import normalise

_REMEDY = "Both files must hold the same texts in the same order."


def align(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Document]:
    """The predictions with offsets into the gold texts, which may be spaced or composed differently."""
    aligned = [
        guess if guess.text == answer.text else _move(answer, guess)
        for answer, guess in zip(gold, predicted, strict=False)
    ]
    if len(gold) > len(aligned):
        raise NertoolError(f"{gold[len(aligned)].place}: the predictions end before this text. {_REMEDY}")
    if len(predicted) > len(aligned):
        raise NertoolError(f"{predicted[len(aligned)].place}: the gold ends before this text. {_REMEDY}")
    return aligned


def _move(answer: Document, guess: Document) -> Document:
    ours, theirs = normalise([answer.text]), normalise([guess.text])
    if ours.codes.tolist() != theirs.codes.tolist():
        differs = [one != other for one, other in zip_longest(answer.text, guess.text)]
        start = max(differs.index(True) - 20, 0)
        raise NertoolError(
            f"{guess.place}: the text is {guess.text[start : start + 60]!r}, "
            f"but {answer.place} has {answer.text[start : start + 60]!r}. {_REMEDY}"
        )
    entities = []
    for entity in guess.entities:
        first, after = theirs.starts.searchsorted([entity.start, entity.end])
        if first == after:
            raise NertoolError(
                f"{guess.place}: the entity {entity.text!r} has no visible character. Remove it."
            )
        start, end = int(ours.starts[first]), int(ours.ends[after - 1])
        entities.append(Entity(answer.text[start:end], entity.label, start, end, entity.score))
    return replace(guess, text=answer.text, entities=entities, tokens=None)
