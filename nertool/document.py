"""The one currency of nertool: text plus character spans."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from nertool.text.tokens import Token

EITHER = "|"


class Entity(NamedTuple):
    """A labelled span. Offsets count code points; `score` is None for an annotation."""

    text: str
    label: str
    start: int
    end: int
    score: float | None = None

    def overlaps(self, other: "Entity") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(slots=True)
class Document:
    """A sentence or a longer text. Its entities are in order and never overlap."""

    text: str
    entities: list[Entity] = field(default_factory=list)
    lang: str | None = None
    tokens: list[Token] | None = None
    """The corpus's own words or morphemes, where it has them."""
    group: str | None = None
    """Sentences cut from one article share a group, and a split keeps them together."""
    file: str | None = None
    line: int | None = None
    extra: dict[str, Any] | None = None
    """Fields of a record that nertool only passes through."""
    unknown: list[tuple[int, int]] | None = None
    """The start and end of each stretch that nobody judged. It may hold entities that are not marked."""

    @property
    def place(self) -> str:
        """Where it was read, for messages."""
        return f"{self.file}:{self.line}" if self.file else repr(self.text[:40])

    def to_dict(self) -> dict[str, Any]:
        """The record that `nertool tag` writes, ready for `json.dumps`."""
        return {"text": self.text, "lang": self.lang, "entities": [each._asdict() for each in self.entities]}

    def relabelled(self, new_label: Callable[[str], str | None]) -> Self:
        """A copy with other labels, or itself if none changes. None leaves an entity out."""
        entities = []
        for entity in self.entities:
            options = dict.fromkeys(filter(None, map(new_label, entity.label.split(EITHER))))
            if label := EITHER.join(options):
                entities.append(entity if label == entity.label else entity._replace(label=label))
        return self if entities == self.entities else replace(self, entities=entities)


def labels_in(documents: Iterable[Document]) -> set[str]:
    """An annotation labelled `LOC|ORG` is right as either, and counts as both."""
    written = {entity.label for document in documents for entity in document.entities}
    return {label for options in written for label in options.split(EITHER)}


def rewrite(
    text: str,
    entities: Iterable[Entity],
    inside: Callable[[Entity], str],
    outside: Callable[[str], str] = str,
) -> list[str]:
    """The text in pieces to be joined: what `outside` makes of the gaps, and `inside` of each entity."""
    pieces: list[str] = []
    done = 0
    for entity in entities:
        pieces += outside(text[done : entity.start]), inside(entity)
        done = entity.end
    pieces.append(outside(text[done:]))
    return pieces
