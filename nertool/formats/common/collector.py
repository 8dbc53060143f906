"""Where every reader puts its documents, so that all are checked in one way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from nertool.document import Document, Entity
from nertool.errors import RecordError, quote
from nertool.formats.common.tags import split_tokens
from nertool.formats.options import ReadOptions


class Problem(NamedTuple):
    """A row that was repaired or skipped."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


@dataclass
class Reading:
    """What one file, or one split of a dataset, held."""

    documents: list[Document] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    format: str = ""
    unannotated: int = 0
    """Records with no span and no sign that anyone went through them, whether kept or dropped."""


class Span(NamedTuple):
    """An annotation as a file gives it, not yet checked."""

    start: int
    end: int
    label: str
    score: float | None = None


class Collector:
    """Gathers the Reading of one file."""

    def __init__(self, file: str, options: ReadOptions) -> None:
        self.file = file
        self.options = options
        self.reading = Reading()

    def error(self, line: int | None, message: str) -> RecordError:
        return RecordError(message, self.file, line or 1)

    def report(self, line: int | None, message: str) -> None:
        self.reading.problems.append(Problem(self.file, line or 1, message))

    def add(self, document: Document, spans: Iterable[Span], *, annotated: bool = True) -> None:
        """Check the spans and make them the document's entities. Its group is made unique to the file."""
        try:
            document.text.encode()
        except UnicodeEncodeError as error:
            raise self.error(document.line, "the text has half of a surrogate pair. Remove it.") from error
        entities = [entity for span in spans if (entity := self._entity(document, span))]
        if any(first.end > second.start for first, second in pairwise(entities)):
            entities = self._settle_overlaps(document, entities)
        if document.tokens and entities:
            document.tokens = split_tokens(document.text, document.tokens, entities)
        document.entities, document.file = entities, self.file
        if document.group is not None:
            document.group = f"{self.file}#{document.group}"
        self.reading.unannotated += not annotated
        if annotated or not self.options.drop_unannotated:
            self.reading.documents.append(document)

    def _entity(self, document: Document, span: Span) -> Entity | None:
        start, end, label, score = span
        if not 0 <= start < end <= len(document.text):
            raise self.error(
                document.line,
                f"the span {start}..{end} is empty or outside the {len(document.text)} characters of "
                f"{quote(document.text)}. Offsets count from 0, and the end is exclusive.",
            )
        if not (isinstance(label, str) and label.strip() and label.isprintable()):
            raise self.error(document.line, f"{quote(label)} is not a label. Give the span's label as text.")
        text = document.text[start:end].lstrip()
        start, text = end - len(text), text.rstrip()
        if not text:
            self.report(document.line, f"skipped a {label} span that holds only whitespace")
            return None
        return Entity(text, normalize("NFC", label.strip()), start, start + len(text), score)

    def _settle_overlaps(self, document: Document, entities: Sequence[Entity]) -> list[Entity]:
        distinct = {(entity.start, entity.end, entity.label): entity for entity in entities}.values()
        owners: list[Entity | None] = [None] * len(document.text)
        kept = []
        for entity in sorted(distinct, key=lambda entity: (entity.start - entity.end, entity.start)):
            rival = owners[entity.start] or owners[entity.end - 1]  # a longer span can't hide within it
            if rival is None:
                owners[entity.start : entity.end] = [entity] * len(entity.text)
                kept.append(entity)
                continue
            clash = f"{quote(entity.text)} ({entity.label}) overlaps {quote(rival.text)} ({rival.label})"
            if self.options.overlaps != "longest":
                raise self.error(document.line, f"{clash}. Remove one, or pass --overlaps longest.")
            self.report(document.line, f"{clash}, and was dropped")
        return sorted(kept, key=lambda entity: entity.start)
