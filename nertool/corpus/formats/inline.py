"""Inline markup, as in ETRI's Exobrain files: a sentence a line, with entities as `<text:TAG>`."""

import re
from collections.abc import Iterator, Sequence

from nertool.corpus.collector import Collector, Span, cannot_hold
from nertool.corpus.document import Document, Entity
from nertool.text.align import compose

MARKUP = re.compile(r"<([^<\n]+?):([A-Za-z][\w.-]*)>", re.ASCII)


def parse(line: str) -> tuple[str, list[Span]]:
    """The plain text and its spans. Brackets that mark nothing are text."""
    spans, removed = [], 0
    for match in MARKUP.finditer(line):
        start = match.start() - removed
        spans.append(Span(start, start + len(match[1]), match[2]))
        removed += len(match[0]) - len(match[1])
    return MARKUP.sub(r"\1", line), spans


def inline(text: str, entities: Sequence[Entity]) -> str:
    """The text with its entities marked."""
    pieces, position = [], 0
    for entity in entities:
        pieces.append(f"{text[position : entity.start]}<{entity.text}:{entity.label}>")
        position = entity.end
    return "".join(pieces) + text[position:]


def read(lines: Sequence[str], into: Collector) -> None:
    for number, line in enumerate(lines, 1):
        if line.strip():
            text, spans = parse(line)
            if MARKUP.search(text):
                raise into.error(number, "one <text:TAG> is inside another. Keep only one of them.")
            into.add(Document(text, line=number), spans)


def write(documents: Sequence[Document]) -> Iterator[str]:
    for document in documents:
        text, line = document.text, inline(document.text, document.entities)
        if "\n" in text or "\r" in text or text != compose(text):
            raise cannot_hold(document, "inline", "a line break or decomposed (NFD) text")
        spans = [Span(entity.start, entity.end, entity.label) for entity in document.entities]
        if parse(line) != (text, spans) or MARKUP.search(text):
            raise cannot_hold(
                document, "inline", "`<` in an entity, text like its markup, or a non-ASCII label"
            )
        yield f"{line}\n"
