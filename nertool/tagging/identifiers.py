"""E-mail addresses, URLs, phone numbers and IDs. Each is sought only around a cheap sign of it."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from nertool.text.kinds import DIGIT
from nertool.text.normalise import Characters

Match = tuple[int, int, str]
LABELS = ("EMAIL", "URL", "PHONE", "ID")

_LETTER = "A-Za-z0-9À-ÖØ-öø-ɏ"
_HOST = rf"(?:[{_LETTER}][{_LETTER}-]{{0,62}}+\.){{1,8}}"
_MAILBOX = rf"[{_LETTER}_][{_LETTER}_.%+'-]{{0,63}}+\Z"
_DOMAIN = rf"{_HOST}[A-Za-z]{{2,24}}+"
_URL_SIGNS = (
    r"://",
    r"www\.",
    r"\.(?:com|org|net|edu|gov|int|info|biz|io|ai|app|dev|co|me|ly|tv|kr|uk|eu|de|fr|jp|cn|ca|au)(?![A-Za-z0-9])",
)
_URL_START = (
    rf"(?:(?i:https?|ftps?|sftp|wss?|file)|(?<![{_LETTER}@.-])(?:[{_LETTER}][{_LETTER}.-]{{0,200}}+)?)\Z"
)
# Hangul is part of a URL only just after a separator; elsewhere it is the particle that follows.
_URL_REST = r"(?:[!#-;=?-~À-ɏ\u034f]|(?<=[/=_+#-])[가-힣]++){0,4000}+"
_URL_END = ".,;:!?'*_"

_FEWEST_DIGITS, _SPREAD = 7, 11  # a number that can matter has so many digits within so many characters
_DASH = "-‐‑‒–−"
_NUMBER = (
    rf"(?<![A-Za-z0-9_/+$€£¥₩%])(?<![0-9][.,:{_DASH}])(?<![A-Za-z0-9][{_DASH}])"
    r"(?:(?P<iban>[A-Za-z]{2}\d\d(?: ?[A-Za-z0-9]{4}){2,7}(?: ?[A-Za-z0-9]{1,3})?(?![A-Za-z0-9]))"
    rf"|(?P<digits>\(?\+?\d{{1,19}}+(?:(?:\) ?[{_DASH}]?| ?\(| [{_DASH}] |[ \u00a0.{_DASH}])\d{{1,19}}+){{0,7}}+\**+)"
    r"(?P<extension> ?(?:x|ext\.? ?)\d{1,6})?)"
)
_NO_NUMBER_AFTER = r"[A-Za-z0-9%]|[,:/]\d| ?(?:million|billion|[원년명개억만])(?![가-힣]{3})"
_BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_ID_SHAPES = (
    rf"{_BIRTHDAY}(?: - |[ -])?[1-8](?:\d{{6}}|\*{{6}})",  # Korean resident
    r"\d{6}-[1-8]\d{6}",
    r"\d{3}-\d\d-\d{4,5}",  # US social security, and Korean business
    r"(?!(?:(?:1[89]|20)\d\d[ -]?){3})(?:\d{4}([ -])\d{4}\1\d{4}\1\d{4}(?:\1\d{3})?|3\d{3}([ -])\d{6}\2\d{4,5})",  # cards
)
_PHONE_SHAPES = (
    r"(?:(?:00)?1[ .-])?(?:\(\d{3}\)[ -]?|\d{3}[.-])\d{3}[ .-]\d{4}",  # North America
    r"\(?0(?:2|[3-6][1-5]|1[016-9]|[5-8]0\d?)(?:\)[ -]?| - |[ .-])\d{3,4}(?: - |[ .-])\d{4}|01[016-9]\d{7,8}",  # Korea
    r"1(?:5[2478]{2}|5[069]{2}|6[0-8]{2}|8[0-9]{2})-(?!1[5-9]\d\d|20\d\d)\d{4}",  # Korean firms, but no years
)
_PHONE_WORD = r"(?i:\b(?:(?:tele|cell)?phone|tel|fax|mobile|cell|call|dial|whatsapp)\b|전화|연락처|휴대폰|핸드폰|팩스|☎|☏)[^\d\n]{0,20}\Z"
_DATE = (
    r"\d{4}[ .-]\d\d?[ .-]\d\d?.*|\d\d?[.-]\d\d?[.-]\d{4}|(?:1[5-9]|20)\d\d ?- ?(?:1[5-9]|20)\d\d|\d+\.\d+"
)
_REGIONS = ("GB", "FR", "DE", "AU", "JP", "IN", "KR")  # tried for a number that starts with a trunk `0`

_compiled = cache(re.compile)  # on first use, since few texts need them all


def _before(pattern: str, text: str, at: int, reach: int) -> re.Match[str] | None:
    return _compiled(pattern).search(text, max(at - reach, 0), at)


def _emails(text: str) -> Iterator[Match]:
    for sign in _compiled("@").finditer(text):
        if (domain := _compiled(_DOMAIN).match(text, sign.end())) and (
            box := _before(_MAILBOX, text, sign.start(), 64)
        ):
            yield box.start(), domain.end(), "EMAIL"


def _url_end(url: str) -> int:
    """Punctuation after a URL is the sentence's, and so is a bracket that it did not open."""
    end, unopened = len(url), {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    while end and (url[end - 1] in _URL_END or unopened.get(url[end - 1], 0) > 0):
        unopened[url[end - 1]] = unopened.get(url[end - 1], 0) - 1
        end -= 1
    return end


def _urls(text: str) -> Iterator[Match]:
    for pattern in _URL_SIGNS:
        done = 0
        for sign in _compiled(pattern).finditer(text):
            if sign.start() < done or not (head := _before(_URL_START, text, sign.start(), 200)):
                continue
            start, is_bare = head.start(), sign[0][0] == "."
            rest = rf"(?:\.[a-z]{{2,3}}\b)?(?::\d+)?(?:[/?]{_URL_REST})?" if is_bare else _URL_REST
            url = text[start : _compiled(rest).match(text, sign.end()).end()]  # type: ignore[union-attr]
            done = start + len(url)
            url = url[: _url_end(url)]
            is_name = is_bare and not (head[0][1:] and (url.islower() or "/" in url))  # `Amazon.com`
            if not is_name and len(url) > len(head[0]) + (0 if is_bare else len(sign[0])):
                yield start, start + len(url), "URL"


def _is_phone_number(number: str) -> bool:
    """By the numbering plans. One with a country code need only have a possible length."""
    import phonenumbers

    for region in (None,) if "+" in number else _REGIONS:
        try:
            parsed = phonenumbers.parse(number, region)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(parsed) if region else phonenumbers.is_possible_number(parsed):
            return True
    return False


def _is_card_number(digits: str) -> bool:
    from stdnum import luhn

    is_other = len(digits) == 13 and digits.startswith(("1", "978", "979"))  # a time stamp, or a book
    return not is_other and luhn.is_valid(digits)


def _number_label(number: str, text: str, start: int) -> str | None:
    number = _compiled(f"[{_DASH}]").sub("-", number).replace("\u00a0", " ")
    if not _FEWEST_DIGITS <= (digits := sum(map(str.isdecimal, number))) <= 19:
        return None
    if _compiled("|".join(_ID_SHAPES)).fullmatch(number):
        return "ID"
    if _compiled("|".join(_PHONE_SHAPES)).fullmatch(number):
        return "PHONE"
    if number.isdecimal() and digits >= 12 and _is_card_number(number):
        return "ID"
    if digits > 15 or _compiled(_DATE).fullmatch(number):
        return None
    if _before(_PHONE_WORD, text, start, 32):
        return "PHONE"
    has_prefix = number.lstrip("(").startswith("+") or (
        number.lstrip("(")[0] == "0" and digits > 8 and not number.isdecimal()
    )
    return "PHONE" if has_prefix and _is_phone_number(number) else None


def _iban_end(written: str) -> int:
    """How much of it is an IBAN, since a short word after one looks like its last group."""
    from stdnum.iso7064 import mod_97_10

    groups = written.split(" ")
    for count in range(len(groups), 0, -1):
        compact = "".join(groups[:count]).upper()
        if len(compact) >= 15 and mod_97_10.is_valid(compact[4:] + compact[:4]):
            return len(" ".join(groups[:count]))
    grouped = _compiled(r"[A-Z]{2}\d\d(?: [A-Z0-9]{4})(?: \d{4}){2,6}(?: \d{1,3})?").match(written)
    return grouped.end() if grouped else 0


def _numbers_in(text: str, first: int, last: int) -> Iterator[Match]:
    for found in _compiled(_NUMBER).finditer(text, first, last):
        start, end = found.span()
        if found["iban"]:
            if length := _iban_end(found[0]):
                yield start, start + length, "ID"
            continue
        number = found["digits"]
        if number[0] == "(" and ")" not in number:
            number, start = number[1:], start + 1
        if "(" in number and ")" not in number:  # a bracket that opens after it
            number = number[: number.index("(")].rstrip()
            end = start + len(number)
        if not _compiled(_NO_NUMBER_AFTER).match(text, end) and (label := _number_label(number, text, start)):
            yield start, end, label
        elif " " in number:  # two numbers side by side
            for part in _compiled(r"\S{9,}").finditer(text, start, start + len(number)):
                if label := _number_label(part[0], text, part.start()):
                    yield *part.span(), label


def _numbers(text: str, chars: Characters) -> Iterator[Match]:
    digits = (chars.kinds == DIGIT).nonzero()[0]
    close = digits[_FEWEST_DIGITS - 1 :] - digits[: max(len(digits) - _FEWEST_DIGITS + 1, 0)] <= _SPREAD
    if not close.any():
        return
    places = chars.starts.take(digits[: len(close)][close])
    apart = np.append(True, np.diff(places) > 80)
    for first, last in zip(places[apart].tolist(), places[np.append(apart[1:], True)].tolist(), strict=True):
        yield from _numbers_in(text, max(first - 16, 0), last + 48)


def find_identifiers(chars: Characters) -> list[Match]:
    """In order, and the longest first where two start together. They may overlap."""
    found = [*_emails(chars.text), *_urls(chars.text), *_numbers(chars.text, chars)]
    return sorted(found, key=lambda match: (match[0], -match[1]))
