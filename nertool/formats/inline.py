"""Inline markup, as in ETRI's Exobrain files: a sentence a line, with entities as `<text:TAG>`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from nertool.document import Document, rewrite
from nertool.errors import quote
from nertool.formats.common.base import Format, Sample, Writer, cannot_hold
from nertool.formats.common.collector import Collector, Span
from nertool.labels import canonical
from nertool.text.align import compose
from nertool.text.source import Source

_MARKUP = re.compile(r"<([^<\n]+?):([^\W\d_][\w.|/-]*)>")
_FEWEST_MARKED = 0.05  # of the lines; fewer are strays in a file of another kind


def _labels(lines: Iterable[str]) -> set[str]:
    """The tags outside ASCII that mark entities. Korean also puts titles in brackets: `<제목:부제>`.

    Beside ASCII tags, one counts if it is a usual label, or marks several names.
    """
    names = defaultdict(set)
    for line in lines:
        for name, label in _MARKUP.findall(line):
            names[label].add(name)
    mixed = any(map(str.isascii, names))
    return {label for label in names if not mixed or len(names[label]) > 1 or canonical(label) != label}


def parse(line: str, labels: Collection[str] = ()) -> tuple[str, list[Span]]:
    """The plain text, and its spans whose tags are ASCII or among `labels`. Other brackets are text."""
    pieces: list[str] = []
    spans = []
    done = removed = 0
    for match in _MARKUP.finditer(line):
        if match[2].isascii() or match[2] in labels:
            start = match.start() - removed
            spans.append(Span(start, start + len(match[1]), match[2]))
            pieces += line[done : match.start()], match[1]
            done, removed = match.end(), removed + len(match[0]) - len(match[1])
    return "".join(pieces) + line[done:], spans


def recognise(sample: Sample) -> float:
    lines = [line for line in sample.lines if line.strip()]
    return 0.25 * (sum(bool(_MARKUP.search(line)) for line in lines) > _FEWEST_MARKED * len(lines))


def read(source: Source, into: Collector) -> None:
    lines = [(number, compose(line)) for number, line in source.lines() if line.strip()]
    labels = _labels(line for _, line in lines)
    for number, line in lines:
        text, spans = parse(line, labels)
        if parse(text, labels)[1]:
            into.refuse(into.error(number, "one <text:TAG> is inside another. Keep only one of them."))
            continue
        if title := _MARKUP.search(text):
            into.report(number, f"read {quote(title[0])} as text, since no other name has that tag")
        into.add(Document(text, line=number), spans)


class _Writer(Writer):
    def write(self, documents: Sequence[Document]) -> bytes:
        lines = [
            "".join(rewrite(each.text, each.entities, lambda entity: f"<{entity.text}:{entity.label}>"))
            for each in documents
        ]
        if self.exact:
            labels = _labels(lines)
            for document, line in zip(documents, lines, strict=True):
                _check(document, line, labels)
        return "".join([line.replace("\n", " ") + "\n" for line in lines]).encode()


def _check(document: Document, line: str, labels: Collection[str]) -> None:
    text, spans = document.text, [Span(each.start, each.end, each.label) for each in document.entities]
    if "\n" in text or "\r" in text or text != compose(text):
        raise cannot_hold(document, "inline", "a line break or decomposed (NFD) text")
    if parse(line, labels) != (text, spans) or parse(text, labels)[1]:
        raise cannot_hold(
            document, "inline", "`<` in an entity, text like its markup, or a label unlike a tag"
        )


INLINE = Format(recognise, read, writer=_Writer)
