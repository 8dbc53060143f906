"""KLUE's files: a character and its tag a row, spaces included."""

from collections.abc import Iterator, Sequence

from nertool.corpus.collector import Collector, cannot_hold, quote
from nertool.corpus.document import Document
from nertool.corpus.schemes import iob2_tags
from nertool.corpus.sentences import Sentence, add_characters
from nertool.text.align import compose
from nertool.text.tokens import Token

_HEADING = "## 컬럼명 : CHAR\tNE_TAG"


def recognises(head: Sequence[str]) -> bool:
    """By the heading, and rows of one character. Without the heading, the column reader does as well."""
    rows = [line for line in head if line.strip() and not line.startswith("##")]
    headed = any(line.startswith(("## klue-ner", "## 컬럼명")) for line in head)
    return headed and 2 * sum(line[1:2] in "\t " for line in rows) >= len(rows)


def read(lines: Sequence[str], into: Collector) -> None:
    sentences = [Sentence()]
    for number, line in enumerate(lines, 1):
        sentence = sentences[-1]
        if line.startswith("##") or not line.strip():
            if sentence.forms:
                sentences.append(Sentence())
            continue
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
    add_characters([sentence for sentence in sentences if sentence.forms], into)


def write(documents: Sequence[Document]) -> Iterator[str]:
    yield f"{_HEADING}\n"
    for document in documents:
        text = document.text
        if "\n" in text or "\r" in text or text != compose(text):
            raise cannot_hold(document, "klue", "a line break or decomposed (NFD) text")
        tags = iob2_tags(
            [Token(char, index, index + 1) for index, char in enumerate(text)], document.entities
        )
        yield "".join(f"{char}\t{tag}\n" for char, tag in zip(text, tags, strict=True)) + "\n"
