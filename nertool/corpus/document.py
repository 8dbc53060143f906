"""The one currency of nertool: text plus character spans."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nertool.text.tokens import Token


class Entity(NamedTuple):
    """A labelled span. Offsets count code points; `score` is None for an annotation."""

    text: str
    label: str
    start: int
    end: int
    score: float | None = None


@dataclass(slots=True)
class Document:
    """A sentence or a longer text. Its entities are in order and never overlap."""

    text: str
    entities: list[Entity] = field(default_factory=list)
    lang: str | None = None
    tokens: list[Token] | None = None
    """The corpus's own words or morphemes, where it has them."""
    group: str | None = None
    """Documents cut from one article share a group, and a split keeps them together."""
    file: str | None = None
    line: int | None = None
    extra: dict[str, Any] | None = None
    """Fields of a JSON record that nertool only passes through."""

    @property
    def place(self) -> str:
        """Where it was read, for messages."""
        return f"{self.file}:{self.line}" if self.file else repr(self.text[:40])
