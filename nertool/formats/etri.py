"""ETRI's morpheme rows: `; raw`, `$annotated`, then word number, morpheme, part of speech and tag."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from nertool.document import Document
from nertool.errors import quote
from nertool.formats import inline
from nertool.formats.common.base import Format, Sample
from nertool.formats.common.collector import Collector, Span
from nertool.formats.common.sentences import Sentence, mend_tags, token_spans
from nertool.formats.conll import split_row
from nertool.text.align import align, compose
from nertool.text.source import Source


def recognise(sample: Sample) -> bool:
    return any(
        raw.startswith(";")
        and marked.startswith("$")
        and inline.parse(marked[1:])[0].split() == raw[1:].split()
        for raw, marked in pairwise(sample.lines)
    )


def blocks(
    source: Source, marks: tuple[str, ...], into: Collector
) -> Iterator[tuple[list[str], list[list[str]], Sentence]]:
    """Each sentence's heading lines, its rows of four cells, and their line numbers and tags."""
    headings: list[str] = []
    lines = ((number, compose(line)) for number, line in source.lines())
    numbered = groupby(lines, lambda item: item[1].startswith(marks) if item[1].strip() else None)
    for is_heading, run in numbered:
        if is_heading is None:
            continue
        if is_heading:
            headings = [line for _, line in run]
            continue
        rows, sentence = [], Sentence()
        for number, line in run:
            rows.append([cell.strip() for cell in split_row(line.strip())])
            if len(rows[-1]) != 4 or not all(rows[-1]):
                cause = f"{quote(line)} is not a row of four columns. Mend or delete it."
                into.refuse(into.error(number, cause))
                break
            sentence.lines.append(number)
            sentence.tags.append(rows[-1][3])
        else:
            yield headings, rows, sentence
        headings = []


def add_marked(document: Document, marked: str, spans: list[Span], into: Collector) -> None:
    """Add a sentence with the spans of its annotated line, which can end inside a morpheme as tags can't."""
    text, marked_spans = inline.parse(marked)
    if text != document.text:
        into.report(document.line, "no annotated line matches this sentence; followed the rows' tags")
    else:
        if [span.label for span in spans] != [span.label for span in marked_spans]:
            into.report(document.line, "the rows' tags differ from the annotated line; followed the line")
        spans = marked_spans
    into.add(document, spans)


def read(source: Source, into: Collector) -> None:
    found = list(blocks(source, (";", "$"), into))
    mend_tags([sentence for _, _, sentence in found], into)
    for headings, rows, sentence in found:
        if not sentence.tags:
            continue
        heading = {line[0]: line[1:].strip() for line in headings}
        words = [[(row[1], row[2]) for row in word] for _, word in groupby(rows, lambda row: row[0])]
        text = heading.get(";") or " ".join("".join(form for form, _ in word) for word in words)
        pieces = text.split()
        if len(pieces) != len(words):
            pieces, words = [text], [[morpheme for word in words for morpheme in word]]
        tokens, end = [], 0
        for piece, word in zip(pieces, words, strict=True):
            start = text.index(piece, end)
            tokens += align(piece, word, start)
            end = start + len(piece)
        document = Document(text, tokens=tokens, line=sentence.lines[0])
        add_marked(document, heading.get("$", ""), token_spans(tokens, sentence.tags), into)


ETRI = Format(recognise, read)
