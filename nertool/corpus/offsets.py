"""Checking what a file's offsets count, since a browser counts an emoji twice."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from nertool.corpus.collector import Collector, Span, quote
from nertool.corpus.document import Document
from nertool.text.align import compose

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def settle_offsets(
    document: Document, spans: list[Span], quotes: Sequence[str | None], into: Collector
) -> tuple[str, list[Span]]:
    """The text, and the spans in code points. `quotes` are the spans' texts, where the file has them."""
    text, units = document.text, into.options.offsets
    quoted = any(quotes)
    if units == "utf-16" and not quoted:
        converted = _from_utf16(text, spans)
        if converted is None:
            raise into.error(
                document.line, "a span is outside the text or cuts a character. Check --offsets."
            )
        return text, converted
    if not quoted:
        if units is None:
            _refuse_doubt(document, spans, into)
        return text, spans
    for candidate, converted, repair in _readings(text, spans):
        if _first_mismatch(candidate, converted, quotes) is None:
            if repair and units is None:
                into.report(document.line, repair)
            return candidate, converted
    span, wanted = _first_mismatch(text, spans, quotes)  # type: ignore[misc]
    raise into.error(
        document.line,
        f"the span {span.start}..{span.end} of a text of {len(text)} characters is "
        f"{quote(text[span.start : span.end])}, not {quote(wanted)}. "
        "Mend its offsets: they count from 0, and the end is exclusive.",
    )


def _readings(text: str, spans: list[Span]) -> Iterator[tuple[str, list[Span], str | None]]:
    """What the offsets may mean, the plainest first."""
    yield text, spans, None
    if converted := _from_utf16(text, spans):
        yield text, converted, "the offsets count UTF-16 units; converted them"
    yield compose(text), spans, "the text was decomposed (NFD) after it was annotated; composed it"
    yield (
        text.replace("\r\n", "\n"),
        spans,
        "the text's line ends became CRLF after it was annotated; undid that",
    )


def _first_mismatch(text: str, spans: list[Span], quotes: Sequence[str | None]) -> tuple[Span, str] | None:
    for span, quoted in zip(spans, quotes, strict=True):
        found = text[span.start : span.end]
        # Label Studio quotes a line break as a backslash and an n.
        differs = quoted and found != quoted and _plain(found) != _plain(quoted.replace("\\n", "\n"))
        if quoted and (differs or span.end > len(text)):
            return span, quoted
    return None


def _plain(text: str) -> list[str]:
    return compose(text).split()


def _from_utf16(text: str, spans: list[Span]) -> list[Span] | None:
    units = accumulate((2 if char > "\uffff" else 1 for char in text), initial=0)
    index = {unit: position for position, unit in enumerate(units)}
    if not all(span.start in index and span.end in index for span in spans):
        return None
    return [span._replace(start=index[span.start], end=index[span.end]) for span in spans]


def _refuse_doubt(document: Document, spans: list[Span], into: Collector) -> None:
    """With no quotes to check, stop where the offsets may well count something other than code points."""
    text = document.text
    if compose(text) != text and any(_cuts_letter(text, offset) for span in spans for offset in span[:2]):
        raise into.error(
            document.line,
            "the text is decomposed (NFD), and a span cuts a letter in two. Save the file as NFC.",
        )
    wide = _ASTRAL.search(text)
    converted = wide and any(span.end > wide.start() for span in spans) and _from_utf16(text, spans)
    if not converted or (_whole_words(text, spans) and not _whole_words(text, converted)):
        return
    span, other = next(pair for pair in zip(spans, converted, strict=True) if pair[0][:2] != pair[1][:2])
    raise into.error(
        document.line,
        f"after an emoji, the span {span.start}..{span.end} is {quote(text[span.start : span.end])} with "
        f"--offsets codepoints, but {quote(text[other.start : other.end])} with --offsets utf-16. Pass one.",
    )


def _cuts_letter(text: str, offset: int) -> bool:
    before, after = text[max(offset - 3, 0) : offset], text[offset : offset + 1]
    return compose(before + after) != compose(before) + after


def _whole_words(text: str, spans: list[Span]) -> bool:
    """Whether each span begins where a word does and ends where one does."""
    return all(
        text[start : start + 1].isalnum()
        and text[end - 1 : end].isalnum()
        and not text[start - 1 : start].isalnum()
        and not text[end : end + 1].isalnum()
        for start, end, _, _ in spans
    )
