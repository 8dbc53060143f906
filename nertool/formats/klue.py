"""KLUE's files: a character and its tag a row, spaces included."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.base import Format, Sample, Writer, cannot_hold
from nertool.formats.common.collector import Collector
from nertool.formats.common.sentences import Sentence, add_sentences
from nertool.formats.common.tags import iob2_tags
from nertool.text.align import compose
from nertool.text.source import Source
from nertool.text.tokens import Token

_HEADING = "## 컬럼명 : CHAR\tNE_TAG"


def recognise(sample: Sample) -> bool:
    """By the heading, and rows of one character. Without the heading, the column reader does as well."""
    rows = [line for line in sample.lines if line.strip() and not line.startswith("##")]
    headed = any(line.startswith(("## klue-ner", "## 컬럼명")) for line in sample.lines)
    return headed and 2 * sum(line[1:2] in "\t " for line in rows) >= len(rows)


def read(source: Source, into: Collector) -> None:
    sentences = []
    for filled, rows in groupby(source.lines(), lambda row: bool(row[1].strip()) and row[1][:2] != "##"):
        if filled:
            with into.skippable():
                sentences.append(_sentence(rows, into))
    add_sentences(sentences, into, spelled=True)


def _sentence(rows: Iterable[tuple[int, str]], into: Collector) -> Sentence:
    sentence = Sentence()
    for number, row in rows:
        line = compose(row)
        char, tag = line[0], line[2:].strip()
        if line[1:2] not in ("\t", " "):
            if char not in "\t ":
                raise into.error(
                    number, f"{quote(line)} is not one character, a tab and a tag. Mend the row."
                )
            char, tag = " ", line.strip()  # an editor trimmed the space
        sentence.lines.append(number)
        sentence.forms.append(char)
        sentence.tags.append(tag)
    return sentence


class _Writer(Writer):
    head = f"{_HEADING}\n".encode()

    def write(self, documents: Sequence[Document]) -> bytes:
        rows = []
        for document in documents:
            text = document.text
            if "\n" in text or "\r" in text or text != compose(text):
                raise cannot_hold(document, "klue", "a line break or decomposed (NFD) text")
            tags = iob2_tags([Token(char, at, at + 1) for at, char in enumerate(text)], document.entities)
            rows += [*(f"{char}\t{tag}\n" for char, tag in zip(text, tags, strict=True)), "\n"]
        return "".join(rows).encode()


KLUE = Format(recognise, read, writer=_Writer)
