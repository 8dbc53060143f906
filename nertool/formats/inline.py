"""Inline markup, as in ETRI's Exobrain files: a sentence a line, with entities as `<text:TAG>`."""

import re
from collections.abc import Sequence

from nertool.document import Document, rewrite
from nertool.formats.common.base import Format, Sample, Writer, cannot_hold
from nertool.formats.common.collector import Collector, Span
from nertool.text.align import compose
from nertool.text.source import Source

MARKUP = re.compile(r"<([^<\n]+?):([A-Za-z][\w.-]*)>", re.ASCII)


def parse(line: str) -> tuple[str, list[Span]]:
    """The plain text and its spans. Brackets that mark nothing are text."""
    spans, removed = [], 0
    for match in MARKUP.finditer(line):
        start = match.start() - removed
        spans.append(Span(start, start + len(match[1]), match[2]))
        removed += len(match[0]) - len(match[1])
    return MARKUP.sub(r"\1", line), spans


def recognise(sample: Sample) -> float:
    return 0.25 * bool(MARKUP.search(sample.text))


def read(source: Source, into: Collector) -> None:
    for number, line in source.lines():
        if line.strip():
            text, spans = parse(compose(line))
            if MARKUP.search(text):
                raise into.error(number, "one <text:TAG> is inside another. Keep only one of them.")
            into.add(Document(text, line=number), spans)


class _Writer(Writer):
    def write(self, documents: Sequence[Document]) -> bytes:
        return "".join([self._line(document).replace("\n", " ") + "\n" for document in documents]).encode()

    def _line(self, document: Document) -> str:
        text, entities = document.text, document.entities
        line = "".join(rewrite(text, entities, lambda entity: f"<{entity.text}:{entity.label}>"))
        if not self.exact:
            return line
        if "\n" in text or "\r" in text or text != compose(text):
            raise cannot_hold(document, "inline", "a line break or decomposed (NFD) text")
        if parse(line) != (text, [Span(e.start, e.end, e.label) for e in entities]) or MARKUP.search(text):
            raise cannot_hold(
                document, "inline", "`<` in an entity, text like its markup, or a non-ASCII label"
            )
        return line


INLINE = Format(recognise, read, writer=_Writer)
