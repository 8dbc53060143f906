"""Sentences of tagged tokens or characters, made into documents and back."""

import re
from array import array
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, repeat
from operator import add
from typing import Any, Self

from msgspec.structs import replace

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.collector import Collector, Span
from nertool.formats.common.tags import (
    OUTSIDE,
    OUTSIDE_WORDS,
    iob2_tags,
    parse_tag,
    spans_from_tags,
    split_tokens,
)
from nertool.text.align import locate
from nertool.text.tokens import Token
from nertool.text.units import word_tokens

_MISTYPED_OUTSIDE = re.compile(r"[o0]|O(?!rg)[^A-Z]{1,2}")
_MAY_BE_HIDDEN = re.compile(r"[^ -~]|[<&]")  # invisible characters and markup
_WORD = re.compile(r"\S+")


@dataclass(slots=True)
class Sentence:
    """Parallel lists, with one item for each token."""

    lines: MutableSequence[int] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    pos: list[str] | None = None
    text: str | None = None
    group: str | None = None
    extra: dict[str, Any] | None = None

    @classmethod
    def of(cls, lines: Iterable[int], *fields: Any) -> Self:
        return cls(array("q", lines), *fields)

    def laid_out(self, *, spelled: bool) -> tuple[str, list[Token]]:
        """Its text, and a token for each row. The text is the given one, if the tokens spell that."""
        forms = self.forms if spelled else list(map(str.strip, self.forms))
        text, starts = self.text, None if self.text is None else locate(self.text, forms)
        if text is None or starts is None:
            gap = "" if spelled else " "
            text = gap.join(filter(None, forms))
            starts = [0, *accumulate([len(form) + len(gap) if form else 0 for form in forms])]
        ends = map(add, starts, map(len, forms))
        return text, list(map(Token, forms, starts, ends, self.pos or repeat(None)))


def is_spelled(sentences: Sequence[Sentence]) -> bool:
    """Whether the tokens are the characters of running text, as in many Korean corpora."""
    if not all(len(form) <= 1 for sentence in sentences for form in sentence.forms):
        return False
    has_spaces = any(" " in sentence.forms for sentence in sentences)
    return has_spaces or any(not each.text and not "".join(each.forms).isascii() for each in sentences)


def mend_tags(sentences: Sequence[Sentence], into: Collector) -> None:
    """Repair the broken tags that have only one meaning. A sentence skipped for another is left with none."""
    distinct = set().union(*(sentence.tags for sentence in sentences))
    strays = {tag for tag in distinct if (bare := tag.rstrip(".,;:")) != tag and bare in distinct}  # `PER.`
    outside = {tag for tag in distinct if tag.lower() in OUTSIDE_WORDS}
    if len(set(map(str.lower, outside))) == 1 and distinct.isdisjoint(OUTSIDE):
        into.report(sentences[0].lines[0], f"no tag is O, so {quote(min(outside))} was read as O")
        distinct -= outside
        for sentence in sentences:
            sentence.tags = ["O" if tag in outside else tag for tag in sentence.tags]
    broken = {tag for tag in distinct if parse_tag(tag) is None}
    if not any((parse_tag(tag) or "O")[0] != "O" for tag in distinct):  # IO with bare labels
        broken = {
            tag for tag in broken if tag == "o" or not tag[:1].isalpha() or any(map(parse_tag, tag.split()))
        }
    broken |= strays
    for sentence in sentences:
        if broken.isdisjoint(sentence.tags) and "I" not in sentence.tags:
            continue
        for index, (line, tag) in enumerate(zip(sentence.lines, sentence.tags, strict=True)):
            if tag == "I" and (index == 0 or sentence.tags[index - 1] == "O"):
                into.report(line, "the tag I continues no entity; read as O")
            elif tag not in broken:
                continue
            elif _MISTYPED_OUTSIDE.fullmatch(tag):
                into.report(line, f"{quote(tag)} is not a tag; read as O")
            else:
                cause = f"{quote(tag)} is not a tag such as O, B-PER or I-PER. Mend or delete the row."
                into.refuse(into.error(line, cause))
                sentence.tags = []
                break
            sentence.tags[index] = "O"


def add_sentences(sentences: list[Sentence], into: Collector, *, spelled: bool = False) -> None:
    """Add the sentences as documents, emptying the list to save memory."""
    spelled = spelled or is_spelled(sentences)
    mend_tags(sentences, into)
    sentences.reverse()
    while sentences:
        if not (sentence := sentences.pop()).tags:
            continue
        text, tokens = sentence.laid_out(spelled=spelled)
        line, spans = sentence.lines[0], token_spans(tokens, sentence.tags)
        if not spelled and sentence.text not in (None, text):
            into.report(
                line, "the tokens don't spell the text that is given; joined them with spaces instead"
            )
        if not spelled and not all(map(str.strip, sentence.forms)):
            for token, number in zip(tokens, sentence.lines, strict=True):
                if not token.form:
                    into.report(number, "skipped a tag that has no token")
            tokens = [token for token in tokens if token.form]
            spans = [span._replace(end=min(span.end, len(text))) for span in spans]
        if tokens:
            words = None if spelled else tokens
            document = Document(text, tokens=words, group=sentence.group, line=line, extra=sentence.extra)
            into.add(document, [span for span in spans if span.start < span.end])


def token_spans(tokens: Sequence[Token], tags: Sequence[str]) -> list[Span]:
    return [
        Span(tokens[first].start, tokens[end - 1].end, label) for first, end, label in spans_from_tags(tags)
    ]


def tagged_words(documents: Sequence[Document]) -> Iterator[tuple[Document, list[Token], list[str]]]:
    """Each document with tokens that spell its text, its own or else its words, and their IOB2 tags."""
    plain = [document for document in documents if document.tokens is None]
    words = iter(word_tokens([each.text for each in plain], [each.entities for each in plain]))
    for document in documents:
        text = document.text
        if document.tokens is not None:
            tokens = [replace(token, form=text[token.start : token.end]) for token in document.tokens]
            tokens = split_tokens(text, tokens, document.entities)
        else:
            tokens = next(words)
            if _MAY_BE_HIDDEN.search(text) and not _is_exact(document, tokens):
                runs = [Token(run[0], *run.span()) for run in _WORD.finditer(text)]
                tokens = split_tokens(text, split_tokens(text, runs, tokens), document.entities)
        yield document, tokens, iob2_tags(tokens, document.entities)


def _is_exact(document: Document, words: Sequence[Token]) -> bool:
    """False if the words lack an invisible character, or an entity parts a letter from its mark."""
    edges = {word.start for word in words} | {word.end for word in words}
    spelt = "".join([word.form for word in words]) == "".join(document.text.split())
    return spelt and all(each.start in edges and each.end in edges for each in document.entities)
