"""HTML that was left in plain text, replaced by what it shows without moving any offset."""

import re

INVISIBLE = "\u200b"
_PART_OF_LETTER = "\u034f"  # a mark that composes with nothing, so it only lengthens the letter before it
_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|img|ins|kbd|mark|q|s|small|span|strong|sub|time|tt|u|wbr"
_PARTING = (
    "article|blockquote|body|br|caption|center|d[dlt]|div|figcaption|figure|footer|h[1-6r]|head|header|html"
    "|li|[ou]l|p|pre|section|sup|table|t[dhr]|t(?:body|head|foot)|title"
)
_ATTRIBUTES = r"(?:[ \t]+[\w:-]+=[^<>\n]{0,2000}+)?[ \t]*/?"
_TAG = rf"</?(?i:({_INLINE})|{_PARTING}){_ATTRIBUTES}>|<!--[^<>\n]{{0,2000}}+>"
_ENTITY = r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30}+);"
_POWER = r"[²³](?<=[\d kcm]m.)"  # `km²` is no footnote


def _hidden_tag(tag: re.Match[str]) -> str:
    return (INVISIBLE if tag[1] else "\t") * len(tag[0])


def _shown_entity(entity: re.Match[str]) -> str:
    from html import unescape

    shown, size = unescape(entity[0]), len(entity[0])
    if len(shown) != 1:
        return entity[0]
    return " ".ljust(size, INVISIBLE) if shown.isspace() else shown.ljust(size, _PART_OF_LETTER)


def without_markup(text: str) -> str:
    """A text of the same length. A tag that ends a block or a cell parts words as a tab does."""
    if "<" in text:
        text = re.sub(_TAG, _hidden_tag, text)
    if "&" in text:
        text = re.sub(_ENTITY, _shown_entity, text)
    if "²" in text or "³" in text:
        text = re.sub(_POWER, _PART_OF_LETTER, text)
    return text
