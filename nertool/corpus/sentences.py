"""Sentences of tagged tokens or characters, made into documents and back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, repeat
from typing import Any

from nertool.corpus.collector import Collector, Span, quote
from nertool.corpus.document import Document
from nertool.corpus.schemes import iob2_tags, parse_tag, spans_from_tags, split_tokens
from nertool.text.align import locate
from nertool.text.tokens import Token
from nertool.text.units import word_tokens

_MISTYPED_OUTSIDE = re.compile(r"[o0]|O(?!rg)[^A-Z]{1,2}")
_WORD = re.compile(r"\S+")


@dataclass(slots=True)
class Sentence:
    """Parallel lists, with one item for each token."""

    lines: list[int] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    pos: list[str] | None = None
    text: str | None = None
    group: str | None = None
    extra: dict[str, Any] | None = None


def mend_tags(sentences: Sequence[Sentence], into: Collector) -> None:
    """Repair the broken tags that have only one meaning, and refuse the others."""
    distinct = set().union(*(sentence.tags for sentence in sentences))
    broken = {tag for tag in distinct if parse_tag(tag) is None}
    if not any((parse_tag(tag) or "O")[0] != "O" for tag in distinct):  # IO with bare labels
        broken = {
            tag for tag in broken if tag == "o" or not tag[:1].isalpha() or any(map(parse_tag, tag.split()))
        }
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
                raise into.error(
                    line, f"{quote(tag)} is not a tag such as O, B-PER or I-PER. Mend or delete the row."
                )
            sentence.tags[index] = "O"


def add_sentences(sentences: Sequence[Sentence], into: Collector) -> None:
    """Add words, or characters if every token is one and some are spaces."""
    spelled = all(len(form) <= 1 for sentence in sentences for form in sentence.forms)
    if spelled and any(" " in sentence.forms for sentence in sentences):
        return add_characters(sentences, into)
    mend_tags(sentences, into)
    for sentence in sentences:
        _add_words(sentence, into)
    return None


def add_characters(sentences: Sequence[Sentence], into: Collector) -> None:
    mend_tags(sentences, into)
    for sentence in sentences:
        offsets = [0, *accumulate(map(len, sentence.forms))]
        spans = [
            Span(offsets[first], offsets[end], label) for first, end, label in spans_from_tags(sentence.tags)
        ]
        into.add(_document(sentence, "".join(sentence.forms), None), spans)


def _add_words(sentence: Sentence, into: Collector) -> None:
    forms = [form.strip() for form in sentence.forms]
    line = sentence.lines[0]
    text, starts = sentence.text, None
    if text is not None and (starts := locate(text, forms)) is None:
        into.report(line, "the tokens don't spell the text that is given; joined them with spaces instead")
    if text is None or starts is None:
        text = " ".join(filter(None, forms))
        starts = [0, *accumulate(len(form) + 1 if form else 0 for form in forms)]
    ends = [start + len(form) for start, form in zip(starts, forms, strict=False)]
    tokens = list(map(Token, forms, starts, ends, sentence.pos or repeat(None)))
    spans = token_spans(tokens, sentence.tags)
    if not all(forms):
        for form, number in zip(forms, sentence.lines, strict=True):
            if not form:
                into.report(number, "skipped a tag that has no token")
        tokens = [token for token in tokens if token.form]
        spans = [span._replace(end=min(span.end, len(text))) for span in spans]
    if tokens:
        into.add(_document(sentence, text, tokens), [span for span in spans if span.start < span.end])


def _document(sentence: Sentence, text: str, tokens: list[Token] | None) -> Document:
    return Document(text, tokens=tokens, group=sentence.group, line=sentence.lines[0], extra=sentence.extra)


def token_spans(tokens: Sequence[Token], tags: Sequence[str]) -> list[Span]:
    return [
        Span(tokens[first].start, tokens[end - 1].end, label) for first, end, label in spans_from_tags(tags)
    ]


def tagged_words(documents: Sequence[Document]) -> Iterator[tuple[Document, list[Token], list[str]]]:
    """Each document with tokens that spell its text, its own or else its words, and their IOB2 tags."""
    words = iter(word_tokens([document.text for document in documents if document.tokens is None]))
    for document in documents:
        text = document.text
        if document.tokens is None:  # cutting the text, so that what the tokeniser ignores is kept
            tokens = split_tokens(
                text, [Token(run[0], *run.span()) for run in _WORD.finditer(text)], next(words)
            )
        else:
            tokens = [token._replace(form=text[token.start : token.end]) for token in document.tokens]
        tokens = split_tokens(text, tokens, document.entities)
        yield document, tokens, iob2_tags(tokens, document.entities)
