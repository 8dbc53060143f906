"""A text with spans as a file gives them, before it is known what their offsets count."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from nertool.document import Document
from nertool.formats.common.countings import Bounds, Counting
from nertool.text.align import compose


class Mark(NamedTuple):
    start: int
    end: int
    label: str | None
    """None for a stretch that is unknown."""
    quoted: str | None = None
    """Its text, if the file repeats that."""
    score: float | None = None
    fields: Mapping[str, Any] | None = None
    """Those that only pass through."""

    def agrees_with(self, name: str) -> bool:
        if not self.quoted or name == self.quoted:
            return True
        # Label Studio quotes a line break as a backslash and an n.
        return compose(name).split() == compose(self.quoted.replace("\\n", "\n")).split()


class Marked(NamedTuple):
    document: Document
    marks: Sequence[Mark]
    annotated: bool = True
    """False if nothing shows that anyone went through it."""
    partial: bool = False
    """Whether all outside the marks is unknown."""
    words: Sequence[str] | None = None
    """The record's own tokens, which the offsets may count."""
    task: str | None = None
    """The id that its tool gives to every copy of the text."""
    signed: bool = False
    """Whether it is one annotator's, or the answer to one question, so that the text may come again."""

    def placed(self, counting: Counting) -> tuple[str, list[Bounds | None]]:
        """The text, and each mark in its code points: None if it can't be there, or quotes other text."""
        text, places = counting.place(self.document.text, self.words, [mark[:2] for mark in self.marks])
        return text, [
            place if place and mark.agrees_with(text[place[0] : place[1]]) else None
            for mark, place in zip(self.marks, places, strict=True)
        ]
