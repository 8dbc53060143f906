"""The text that a browser shows of a page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from nertool.errors import RecordError, require
from nertool.formats.common.visible_text import Gap, Piece, lay_out
from nertool.text.source import Encoding, refuse_binary

_BLOCKS = (
    "address article aside blockquote button caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section "
    "summary text textarea ul"
)
_AROUND = dict.fromkeys(_BLOCKS.split(), Gap.PARAGRAPH)
_AROUND |= {"td": Gap.CELL, "th": Gap.CELL, "tr": Gap.ROW, "table": Gap.TABLE}
_NEVER_SHOWN = (
    "script, style, template, noscript, noframes, title, desc, metadata, iframe, audio, video, canvas, "
    "datalist, rt, rp, dialog:not([open]), [hidden]"
)
_VISIBILITY = re.compile(r"(?<![\w-])(?:display|visibility)\s*:\s*([\w-]+)", re.IGNORECASE)
_WORDS_AND_SPACES = re.compile(r"([ \t\r\n\f]*)([^ \t\r\n\f]*)")


def _hides(declarations: str) -> bool | None:
    """Whether some CSS hides an element. None if it does not say."""
    values = {value.lower() for value in _VISIBILITY.findall(declarations)}
    return bool(values & {"none", "hidden"}) if values else None


def _hidden(page: Any) -> set[int]:
    """The elements that are not shown. Where a style sheet both hides and shows one, it is kept."""
    import tinycss2
    from selectolax.lexbor import SelectolaxError

    matched: dict[bool, set[int]] = {True: set(), False: set()}
    for sheet in page.css("style:not([media=print]):not(noscript style)"):
        for rule in tinycss2.parse_stylesheet(sheet.text(), skip_comments=True, skip_whitespace=True):
            if rule.type != "qualified-rule" or (hides := _hides(tinycss2.serialize(rule.content))) is None:
                continue
            with suppress(SelectolaxError):  # a browser also ignores a selector that it does not know
                matched[hides].update(node.mem_id for node in page.css(tinycss2.serialize(rule.prelude)))
    hidden = matched[True] - matched[False]
    for node in page.css("[style]"):
        if (hides := _hides(node.attributes["style"] or "")) is not None:
            (hidden.add if hides else hidden.discard)(node.mem_id)
    return hidden | {node.mem_id for node in page.css(_NEVER_SHOWN)}


def _pieces(page: Any) -> Iterator[Piece]:
    hidden = _hidden(page)
    # A stack rather than recursion: unclosed tags nest without end. Each item says if it is in a <pre>.
    stack = [(node, False) for node in reversed(list(page.body.iter(include_text=True)))]
    while stack:
        node, verbatim = stack.pop()
        if isinstance(node, Gap):
            yield node
        elif node.is_text_node and verbatim:
            yield node.text_content
        elif node.is_text_node:
            for spaces, word in _WORDS_AND_SPACES.findall(node.text_content):
                yield from (Gap.SPACE, word) if spaces else (word,)
        elif node.tag == "br":
            yield Gap.LINE
        elif node.is_element_node and node.mem_id not in hidden:
            gaps = [_AROUND[node.tag]] if node.tag in _AROUND else []
            inside = [*gaps, *node.iter(include_text=True), *gaps]
            stack += [(each, verbatim or node.tag == "pre") for each in reversed(inside)]


def extract(data: bytes, encoding: Encoding) -> str:
    """The page's own declaration of its charset counts, unless the user names another than UTF-8."""
    require("documents", "selectolax", "tinycss2", "w3lib")
    from selectolax.lexbor import LexborHTMLParser
    from w3lib.encoding import html_to_unicode

    refuse_binary(data)
    charset, markup = html_to_unicode(None if encoding.is_utf8 else f"charset={encoding.name}", data)
    page = LexborHTMLParser(markup)
    text = lay_out(_pieces(page)) if page.body else ""
    # A stray byte is shown as U+FFFD, as in a browser. Many mean that the charset is wrong.
    undecoded = text.count("\ufffd") - data.count("\ufffd".encode())
    if undecoded > (len(text) - len(text.encode("ascii", "ignore"))) / 10:
        raise RecordError(f"this page is not {charset} text. Mend its <meta> charset, or name its --encoding")
    return text
