"""Where every reader puts its documents, so that all are checked in one way."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from nertool.document import Document, Entity
from nertool.errors import RecordError, quote
from nertool.formats.common.tags import split_tokens
from nertool.formats.options import ReadOptions

_TRIMMED = re.compile(r"(?s)\S(?:.*\S)?")


class Problem(NamedTuple):
    """A row that was repaired or skipped."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class BrokenRecordError(RecordError):
    """One that `--on-error skip` would leave out."""


class AllBrokenError(RecordError):
    """`--on-error skip` left nothing of a file."""


def stop(error: RecordError) -> None:
    """In place of `Collector.refuse`, for a reader that skips nothing."""
    raise error


class Copy(NamedTuple):
    """A document that may be one of several for its text. The other fields are as in `Marked`."""

    document: Document
    task: str | None
    signed: bool
    annotated: bool


@dataclass
class Reading:
    """What one file, or one split of a dataset, held."""

    documents: list[Document] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    format: str = ""
    unannotated: int = 0
    """Records with no span and no sign that anyone went through them, whether kept or dropped."""
    offsets: str | None = None
    """What the offsets count, if not what is usual in the format."""
    skipped: list[RecordError] = field(default_factory=list)
    """The broken records that were left out."""
    copies: list[Copy] = field(default_factory=list)
    merged: int = 0
    """Records that were merged into another for the same text."""


class Span(NamedTuple):
    """An annotation as a file gives it, not yet checked."""

    start: int
    end: int
    label: str
    score: float | None = None


def either(labels: Iterable[str]) -> str:
    """The label which says that any of these is right."""
    return "|".join(sorted({each for label in labels for each in label.split("|")}))


def unknown_outside(
    text: str, stretches: Sequence[tuple[int, int]], entities: Iterable[Entity]
) -> list[tuple[int, int]] | None:
    """The stretches in order, joined where they meet, without the entities and whitespace at their edges."""
    if not stretches:
        return None
    mask = bytearray(len(text))
    for start, end in stretches:
        mask[start:end] = b"?" * (end - start)
    for entity in entities:
        mask[entity.start : entity.end] = bytes(entity.end - entity.start)
    trimmed = (_TRIMMED.search(text, *run.span()) for run in re.finditer(rb"\?+", mask))
    return [stretch.span() for stretch in trimmed if stretch] or None


class Collector:
    """Gathers the Reading of one file."""

    def __init__(self, file: str, options: ReadOptions) -> None:
        self.file = file
        self.options = options
        self.reading = Reading()

    def finished(self) -> Reading:
        """A file of which every record is broken is misread, so there is nothing to go on with."""
        if self.reading.skipped and not self.reading.documents:
            first = self.reading.skipped[0]
            raise AllBrokenError(f"no record can be read. The first: {first.cause}", self.file, first.line)
        return self.reading

    def error(self, line: int | None, message: str) -> RecordError:
        return RecordError(message, self.file, line or 1)

    def report(self, line: int | None, message: str) -> None:
        self.reading.problems.append(Problem(self.file, line or 1, message))

    def refuse(self, error: RecordError, line: int = 1) -> None:
        """Stop at a broken record or, with `--on-error skip`, note that it is left out."""
        error.at(self.file, line)
        if self.options.on_error == "stop":
            raise BrokenRecordError(error.cause, error.file, error.line) from error
        self.reading.skipped.append(error.with_traceback(None))
        self.report(error.line, f"skipped a broken record: {error.cause}")

    @contextmanager
    def skippable(self, line: int = 1) -> Iterator[None]:
        """Around the work on one record."""
        try:
            yield
        except RecordError as error:
            self.refuse(error, line)

    def add(self, document: Document, spans: Iterable[Span], *, annotated: bool = True) -> bool:
        """Check the spans, make them the document's entities, and say whether the document is kept."""
        try:
            self._complete(document, spans)
        except RecordError as error:
            self.refuse(error)
            return False
        self.reading.unannotated += not annotated
        if kept := annotated or not self.options.drop_unannotated:
            self.reading.documents.append(document)
        return kept

    def _complete(self, document: Document, spans: Iterable[Span]) -> None:
        """Its group is made unique to the file."""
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
        document.unknown = unknown_outside(document.text, document.unknown or (), entities)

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
        """Keep the longest. What a dropped span covers beyond it is unknown: someone saw a name there."""
        distinct: dict[tuple[int, int], Entity] = {}
        for entity in entities:
            twin = distinct.setdefault((entity.start, entity.end), entity)
            if twin.label != entity.label:
                label = either([twin.label, entity.label])
                self._clash(document, entity, twin, f"read as {label}")
                distinct[entity.start, entity.end] = twin._replace(label=label)
            elif twin is not entity:
                self.report(document.line, f"{quote(entity.text)} ({entity.label}) is marked twice; kept one")
        owners: list[Entity | None] = [None] * len(document.text)
        kept = []
        for entity in sorted(distinct.values(), key=lambda entity: (entity.start - entity.end, entity.start)):
            rival = owners[entity.start] or owners[entity.end - 1]  # a longer span can't hide within it
            if rival is None:
                owners[entity.start : entity.end] = [entity] * len(entity.text)
                kept.append(entity)
            else:
                self._clash(document, entity, rival, "dropped it")
                document.unknown = document.unknown or []
                document.unknown.append((entity.start, entity.end))
        return sorted(kept, key=lambda entity: entity.start)

    def _clash(self, document: Document, entity: Entity, rival: Entity, outcome: str) -> None:
        clash = f"{quote(entity.text)} ({entity.label}) overlaps {quote(rival.text)} ({rival.label})"
        if self.options.overlaps != "longest":
            raise self.error(document.line, f"{clash}. Remove one, or pass --overlaps longest.")
        self.report(document.line, f"{clash}; {outcome}")
