"""Checking what a file's offsets count, since a browser counts an emoji twice."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.collector import Collector, Span
from nertool.text.align import compose

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_REPAIRS = {
    "utf-16": "the offsets count UTF-16 units; converted them",
    "nfc": "the text was decomposed (NFD) after it was annotated; composed it",
    "lf": "the text's line ends became CRLF after it was annotated; undid that",
}


class _Reading(NamedTuple):
    """One meaning of a record's offsets, with its spans in code points."""

    units: str
    text: str
    spans: list[Span]

    def names(self) -> list[str]:
        return [self.text[span.start : span.end] for span in self.spans]


def settle_offsets(
    document: Document, spans: list[Span], quotes: Sequence[str | None], into: Collector
) -> tuple[str, list[Span]]:
    """The text, and the spans in code points. `quotes` are the spans' texts, where the file has them."""
    plain = _Reading("codepoints", document.text, spans)
    if any(quotes):
        chosen = _by_quotes(plain, quotes, document.line, into)
    elif into.options.offsets:
        chosen = next((other for other in _others(plain) if other.units == into.options.offsets), plain)
        if chosen is plain and into.options.offsets == "utf-16" and _from_utf16(plain.text, spans) is None:
            raise into.error(document.line, "a span is outside the text or cuts an emoji. Check --offsets.")
    else:
        chosen = plain
        _refuse_doubt(plain, document.line, into)
    return chosen.text, chosen.spans


def _others(plain: _Reading) -> Iterator[_Reading]:
    """The other things that the offsets may count, where those differ and fit the text."""
    _, text, spans = plain
    if _ASTRAL.search(text) and (converted := _from_utf16(text, spans)):
        yield _Reading("utf-16", text, converted)
    composed = compose(text)
    if composed != text and spans and all(span.end <= len(composed) for span in spans):
        yield _Reading("nfc", composed, spans)


def _by_quotes(plain: _Reading, quotes: Sequence[str | None], line: int | None, into: Collector) -> _Reading:
    if not (mismatch := _mismatch(plain, quotes)):
        return plain
    for other in (*_others(plain), _Reading("lf", plain.text.replace("\r\n", "\n"), plain.spans)):
        if not _mismatch(other, quotes):
            if other.units != into.options.offsets:
                into.report(line, _REPAIRS[other.units])
            return other
    raise into.error(line, f"{mismatch}. Mend its offsets: they count from 0, and the end is exclusive.")


def _mismatch(reading: _Reading, quotes: Sequence[str | None]) -> str | None:
    for span, name, quoted in zip(reading.spans, reading.names(), quotes, strict=True):
        if span.end > len(reading.text):
            return f"the span {span.start}..{span.end} ends outside {quote(reading.text)}"
        # Label Studio quotes a line break as a backslash and an n.
        if quoted and name != quoted and _plain(name) != _plain(quoted.replace("\\n", "\n")):
            return f"the span {span.start}..{span.end} is {quote(name)}, not {quote(quoted)}"
    return None


def _plain(text: str) -> list[str]:
    return compose(text).split()


def _from_utf16(text: str, spans: list[Span]) -> list[Span] | None:
    units = accumulate((2 if char > "\uffff" else 1 for char in text), initial=0)
    index = {unit: position for position, unit in enumerate(units)}
    if not all(span.start in index and span.end in index for span in spans):
        return None
    return [span._replace(start=index[span.start], end=index[span.end]) for span in spans]


def _refuse_doubt(plain: _Reading, line: int | None, into: Collector) -> None:
    """With no quotes to check, stop unless only code points make whole words of the spans."""
    for other in _others(plain):
        differing = [pair for pair in zip(plain.names(), other.names(), strict=True) if pair[0] != pair[1]]
        if differing and (_whole_words(other) or not _whole_words(plain)):
            cause = "an emoji" if other.units == "utf-16" else "decomposed (NFD) letters"
            raise into.error(
                line,
                f"the text has {cause}, so a span is {quote(differing[0][0])} with --offsets codepoints "
                f"but {quote(differing[0][1])} with --offsets {other.units}. Pass the one that is meant.",
            )


def _whole_words(reading: _Reading) -> bool:
    """Whether each span begins where a word does and ends where one does."""
    text = reading.text
    return all(
        text[start : start + 1].isalnum()
        and text[end - 1 : end].isalnum()
        and not text[start - 1 : start].isalnum()
        and not text[end : end + 1].isalnum()
        for start, end, _, _ in reading.spans
    )
