"""Whether a span begins and ends where a name could."""

import re

from nertool.text.align import compose
from nertool.text.endings import ENDINGS

_ALPHABETIC = r"(?=[\0-\u052f\u1e00-\u1fff])[^\W\d_]"  # Latin, Greek and Cyrillic
_INSIDE_WORD = re.compile(
    rf"(?<={_ALPHABETIC})(?:{_ALPHABETIC}|\d)"
    r"|(?<=\d)[\dA-Z]"  # but `10` may stand alone in `10km`
    r"|[\u0300-\u036f\u1161-\u11ff]|(?<=[\u0300-\u036f])\w"  # decomposed letters
)
_HANGUL = "[가-힣\u1100-\u11ff]"
_INSIDE_HANGUL = re.compile(f"(?<={_HANGUL}){_HANGUL}")
_REST_OF_WORD = re.compile(rf"(?<=\w){_HANGUL}{{1,30}}")
_OPENERS = "([<\"'‘“「『《#@$€£₩+-"
_CLOSERS = ")]>\"'’”」』》.!?%+"


def cuts_word(text: str, start: int, end: int) -> bool:
    """As `Rui` does in `Ruiz`, or `20` in `2024`. Korean names end inside words, so those don't count."""
    return bool(_INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end))


def starts_inside_hangul(text: str, start: int) -> bool:
    return bool(_INSIDE_HANGUL.match(text, start))


def in_context(text: str, start: int, end: int) -> str:
    return f"{text[max(start - 9, 0) : start]}[{text[start:end]}]{text[end : end + 9]}"


def flaws(text: str, start: int, end: int) -> float:
    """How unlike a name the span is: 1 for each edge that is seldom right, and half for a doubtful one."""
    return _start_flaw(text, start) + _end_flaw(text, start, end)


def _start_flaw(text: str, start: int) -> float:
    if _INSIDE_WORD.match(text, start) or starts_inside_hangul(text, start):
        return 1
    if text[start].isalnum():
        return 0
    return 0.5 if text[start] in _OPENERS and not text[start - 1 : start].isalnum() else 1


def _end_flaw(text: str, start: int, end: int) -> float:
    name = compose(text[start:end])
    if _INSIDE_WORD.match(text, end):
        return 1
    if not name[-1].isalnum():
        return 0.5 if name[-1] in _CLOSERS and name[-2:-1].strip() else 1
    rest = _REST_OF_WORD.match(text, end)
    cuts_noun = rest and not ENDINGS.fullmatch(compose(rest[0]))  # `목` in `목포에`, but not `목포`
    runs_on = name[0].isupper() and name.rpartition(" ")[2].islower()  # `Ana Ruiz flew`
    return 0.5 if cuts_noun or runs_on else 0
