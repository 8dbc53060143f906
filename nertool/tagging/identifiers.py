"""E-mail addresses, URLs, phone numbers and IDs. Each is sought only around a cheap sign of it."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from nertool.tagging.spans import Match
from nertool.text.arrays import owners, ranges
from nertool.text.kinds import BREAK, DIGIT
from nertool.text.normalise import Characters

LABELS = ("EMAIL", "URL", "PHONE", "ID")

_LETTER = "A-Za-z0-9À-ÖØ-öø-ɏ"
_HOST = rf"(?:[{_LETTER}][{_LETTER}-]{{0,62}}+\.){{1,8}}"
_MAILBOX = rf"[{_LETTER}_][{_LETTER}_.%+'-]{{0,63}}+\Z"
# A capitalised last part is more likely the next sentence, and `logo@2x.png` is a picture.
_DOMAIN = rf"(?!\dx\.)(?:{_HOST}(?:[a-z]{{2,24}}+|[A-Z]{{2,24}}+)|{_HOST}[A-Z][a-z]{{1,2}}\b)"

_SCHEME = r"(?i:https?|s?ftp|ftps|wss?|file|s3|ssh|git)\Z"
_BARE_START = rf"(?<![{_LETTER}@.-])[{_LETTER}][{_LETTER}.-]{{0,100}}+\Z"
_COMMON_ENDS = "com|org|net|edu|gov|int|info|biz|io|ai|app|dev|co|me|ly|tv|kr|uk|eu|de|fr|jp|cn|ca|au"
_ENDS_BEFORE_PATH = "be|br|ch|ee|es|fm|gg|gl|in|it|ms|nl|no|nz|ru|se|so|to|us|xyz"
_BARE_END = rf"\.(?:(?:{_COMMON_ENDS})(?![A-Za-z0-9_(-])|(?:{_ENDS_BEFORE_PATH})(?=/\w))"
# Hangul is part of a URL only before a dot of its host or just after a separator. Elsewhere it is a particle.
_AUTHORITY = (
    rf"(?:[{_LETTER}_.:@%-]|(?<=[/.])[가-힣][가-힣\d]{{0,30}}+(?=\.\w)|(?<=\.)한국|(?<=/)\[[\da-f:]++\])"
    r"{0,300}+"
)
_PATH_PART = r"(?![,;]https?:)[!#-'*-;=?-Z\\^-{}~À-ɏ\u034f]|(?<=[/=_+#-])[가-힣]++"
_BRACKETED = rf"[(\[](?:{_PATH_PART}){{0,200}}+[)\]]"  # a bracket with no partner is the sentence's
_PATH = rf"(?:[/?#](?:{_PATH_PART}|{_BRACKETED}){{0,4000}}+)?"

_FEWEST_DIGITS, _SPREAD = 7, 12  # a number that can matter has so many digits within so many characters
_MARGIN = 48  # characters on either side of those, which hold the rest of it and the words that name it
_GAP_CODES = np.array([0, *map(ord, " \t\n\n\f")], np.uint32)  # by kind of gap
_NO_UNIT = (
    r"(?!%| ?(?:(?:[mb]illion|trillion|percent|dollars|euros|won|BCE?|k[gm]|rpm|[kM]?Hz)\b"
    r"|달러|[원년명개건억만](?![가-힣]{3}|인|의)))"
)
_DASH, _SEPARATOR = "(?:-| - )", "(?:[ .-]| - )"
_EXTENSION = r"(?: ?(?:x|ext\.? ?)\d{1,6})?"
_ID_SHAPES = (
    r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]) ?[1-8](?:\d{6}|\*{6})" + _NO_UNIT,  # Korean resident
    rf"\d{{6}}{_DASH}(?:\d{{7}}|[1-8][*xX●]{{6,9}}+)",
    r"\d{3}-\d\d-\d{4,5}",  # US social security, and Korean business
    r"(?!(?:(?:1[89]|20)\d\d[ -]+){3}|(?:\d\d00[ -]+){3}\d\d00)"  # cards, but no row of years or round sums
    r"\d{4}(?P<gap>[ -]| - )\d{4}(?:(?P=gap)[\d*]{4}){2}(?:-\d{3})?",
    r"3\d{3}[ -]\d{6}[ -]\d{4,5}",
)
_PHONE_SHAPES = (
    r"(?:(?:\+|00)?1[ .-]?)?\(\d{3}\)[ -]?\d{3}[ .-]\d{4}",  # North America
    r"(?:(?:\+|00)?1[ .-])?\d{3}(?:[ -]\d{3}-|\.\d{3}\.)\d{4}",
    r"\((?:0\d{1,4}|\d\d)\) ?\d{3,5}[ -]\d{3,4}",  # an area code in brackets
    rf"(?:0|\+?82{_SEPARATOR}0?)(?:2|[3-6][1-5]|1[016-9]|[5-8]0\d?)(?:\)[ -]?|{_SEPARATOR})"  # Korea
    rf"[\d*]{{3,4}}{_SEPARATOR}[\d*]{{4}}",
    r"01[016-9]-?\d{3,4}-?\d{4}",
    r"1(?:5(?:22|33|44|51|55|66|77|88|99)|6(?:00|11|44|6[0168]|70|88)|8(?:00|11|33|55|66|77|99))"
    r"-(?!1[5-9]\d\d|20\d\d|(?<=00-)\d\d00)\d{4}" + _NO_UNIT,  # Korean firms, but no years or round sums
)
_STARTS, _ENDS = r"(?<![\w$€£¥₩])(?<!\w-)(?<!\d\.)", r"(?!\w|[.-]\d)"
_SHAPED = (
    rf"(?=[\d(+]){_STARTS}"
    rf"(?:(?P<ID>{'|'.join(_ID_SHAPES)})|(?P<PHONE>(?:{'|'.join(_PHONE_SHAPES)}){_EXTENSION})){_ENDS}"
)
_IBAN = r"\b[A-Za-z]{2}\d\d(?: ?[A-Za-z0-9]{4}){2,7}(?: ?[A-Za-z0-9]{1,3})?\b"
_GROUPED_IBAN = r"[A-Z]{2}\d\d [A-Z0-9]{4}(?: \d{4}){2,6}(?: \d{1,3}\b)?"
_GROUP = r"(?:\(\+?\d{1,5}\)[ .-]?\d{1,19}+|\d{1,19}+)"
_RUN = (
    rf"(?=[\d(+]){_STARTS}(?<!\d[,:/])(?P<number>\+?{_GROUP}(?:[ .-]?{_GROUP}){{0,7}})"
    rf"{_EXTENSION}{_ENDS}(?![,:/]\d{{1,4}}\b(?![ .-]\d)){_NO_UNIT}"
)
_DATE_OR_AMOUNT = (
    r"(?:1[89]|20)\d\d[ .-][01]?\d[ .-][0-3]?\d\b.*|[0-3]?\d[ .-][0-3]?\d[ .-](?:1[89]|20)\d\d\b.*"
    r"|(?:1[5-9]|20)\d\d[ -](?:1[5-9]|20)\d\d|\d+\.\d+|\d\d?\.\d\d-\d\d?\.\d\d.*|[1-9][\d .]*000"
)
# A time stamp or a book's number passes a card's check one time in ten.
_NO_CARD = r"(?:1\d\d|97[89])\d{10}|(?:19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d+|\d+0{6}"
_NATIONAL = r"(?!\d{5}-\d{4}\Z)(?:0[1-9]\d{0,3}|\(0\d{1,4}\) ?\d{2,8})(?:[ .-]\d{2,8}){0,4}"
_LINKS = r"(?:\W{1,4}(?:numbers?|no|me|us|him|her|them|back|at|on|is|was|to|via|directly|free)\b){0,4}"
_PHONE_BEFORE = (
    r"(?i)(?:\b(?:(?:tele|cell)?phone[ds]?|tel|ph|fax|mob(?:ile)?|cell|landline|(?:hot|help)line|desk|sms"
    rf"|call(?:s|ed|ing)?|dial|ring|text|message|contact|reach(?:ed)?|whatsapp){_LINKS}[^\w\f]{{0,4}}"
    r"|(?:전화|연락처|휴대폰|핸드폰|팩스|콜센터|고객센터|대표번호|[☎☏📞])[^\d\f]{0,8})\Z"
)
_PHONE_AFTER = r"(?i)[ (-]{1,3}(?:mobile|cell|fax|phone|tel|office|home|work)\b(?! [a-z])"
_ID_BEFORE = r"(?i)(?:\bSSN|social security|사업자|주민)[^\d\f]{0,14}\Z"

_compiled = cache(re.compile)  # on first use, since few texts need them all


def _before(pattern: str, text: str, at: int, reach: int) -> re.Match[str] | None:
    return _compiled(pattern, re.ASCII).search(text, max(at - reach, 0), at)


def _end_of(pattern: str, text: str, at: int = 0) -> int:
    """Where a match from `at` ends. Without one, that is `at`."""
    found = _compiled(pattern, re.ASCII).match(text, at)
    return found.end() if found else at


def _is(pattern: str, text: str) -> bool:
    return _compiled(pattern, re.ASCII).fullmatch(text) is not None


def _all(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return _compiled(pattern, re.ASCII).finditer(text)


def _emails(text: str) -> Iterator[Match]:
    for sign in _all("@", text):
        end = _end_of(_DOMAIN, text, sign.end())
        if end > sign.end() and (box := _before(_MAILBOX, text, sign.start(), 64)):
            yield box.start(), end, "EMAIL"


def _url_end(pattern: str, text: str, at: int) -> int:
    """Punctuation after a URL is the sentence's."""
    return at + len(text[at : _end_of(pattern, text, at)].rstrip(".,;:!?'*_`"))


def _urls(text: str) -> Iterator[Match]:
    """Those that start with a scheme or with `www.`"""
    for pattern in ("://", r"www\.(?<!\w....)", r"WWW\.(?<!\w....)"):
        end = 0
        for sign in _all(pattern, text):
            if sign.start() < end:
                continue
            head = _before(_SCHEME, text, sign.start(), 5) if pattern == "://" else sign
            if head and (end := _url_end(_AUTHORITY + _PATH, text, sign.end())) > sign.end():
                yield head.start(), end, "URL"


def _bare_urls(text: str) -> Iterator[Match]:
    """With a capital and no path, as in `Amazon.com`, it is a name."""
    end = 0
    for sign in _all(_BARE_END, text):
        if sign.start() >= end and (head := _before(_BARE_START, text, sign.start(), 101)):
            end = _url_end(rf"(?:\.[a-z]{{2,24}}\b){{0,4}}(?::\d{{2,5}})?{_PATH}", text, sign.end())
            url = text[head.start() : end]
            if "/" in url or (url.islower() and len(head[0]) > 1):
                yield head.start(), end, "URL"


def _international_length(number: str) -> int:
    """How much of it is a phone number by the numbering plans, since another figure may follow one."""
    import phonenumbers

    possible, groups = 0, number.split(" ")
    for count in range(len(groups), max(len(groups) - 3, 0), -1):
        written = " ".join(groups[:count])
        try:
            parsed = phonenumbers.parse(written, "GB")  # where `00` stands for `+`, as in most countries
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_possible_number_with_reason(parsed) == phonenumbers.ValidationResult.IS_POSSIBLE:
            if phonenumbers.is_valid_number(parsed):
                return len(written)
            if "+" in written and not _is(r"\+\d+\.\d+", written):
                possible = possible or len(written)
    return possible


def _is_card_number(digits: str) -> bool:
    if _is(_NO_CARD, digits):
        return False
    from stdnum import luhn

    return luhn.is_valid(digits)


def _run_label(run: re.Match[str], digits: int) -> str | None:
    """For digits in no telling shape: by check digit, by the words around them, or by a trunk `0`."""
    number, text = run["number"], run.string
    if number.isdecimal() and 12 <= digits <= 19 and _is_card_number(number):
        return "ID"
    if digits > 15 or _is(_DATE_OR_AMOUNT, number):
        return None
    if _before(_PHONE_BEFORE, text, run.start(), 40) or _end_of(_PHONE_AFTER, text, run.end()) > run.end():
        return "PHONE"
    if digits in (9, 10, 13) and _before(_ID_BEFORE, text, run.start(), 32):
        return "ID"
    if 9 <= digits <= 12 and (_is(_NATIONAL, number) or _is(r"[2-9]\d\d [2-9]\d\d \d{4}(?<!00)", number)):
        # Korea's own phone numbers have telling shapes, and its bank accounts look like other countries'.
        return None if _before("[가-힣]", text, run.start(), 16) else "PHONE"
    return None


def _runs(text: str) -> Iterator[Match]:
    for run in _all(_RUN, text):
        number = run["number"]
        if (digits := sum(map(str.isdecimal, number))) < _FEWEST_DIGITS:
            continue
        if _is(r"\(?(?:\+|00)[1-9].*", number) and (length := _international_length(number)):
            yield run.start(), run.end() if length == len(number) else run.start() + length, "PHONE"
        elif label := _run_label(run, digits):
            yield *run.span(), label
        elif " " in number:  # a card's number, with another figure beside it
            for part in _all(r"(?<!\S)\d{13,19}(?!\S)", number):
                if _is_card_number(part[0]):
                    yield run.start() + part.start(), run.start() + part.end(), "ID"


def _iban_length(written: str) -> int:
    """How much of it is an IBAN, since a short word after one looks like its last group."""
    from stdnum.iso7064 import mod_97_10

    groups = written.split(" ")
    for count in range(len(groups), 0, -1):
        compact = "".join(groups[:count]).upper()
        if len(compact) >= 15 and mod_97_10.is_valid(compact[4:] + compact[:4]):
            return len(" ".join(groups[:count]))
    return _end_of(_GROUPED_IBAN, written)


def _numbers_in(text: str) -> Iterator[Match]:
    for shaped in _all(_SHAPED, text):
        yield *shaped.span(), "ID" if shaped["ID"] else "PHONE"
    for iban in _all(_IBAN, text):
        if sum(map(str.isdecimal, iban[0])) >= 10 and (length := _iban_length(iban[0])):
            yield iban.start(), iban.start() + length, "ID"
    yield from _runs(text)


def _near_many_digits(chars: Characters) -> np.ndarray:
    """The characters around each place where a text's digits stand close together."""
    digits = (chars.kinds == DIGIT).nonzero()[0]
    if len(digits) < _FEWEST_DIGITS:
        return digits[:0]
    first, last = digits[: 1 - _FEWEST_DIGITS], digits[_FEWEST_DIGITS - 1 :]
    close = last - first <= _SPREAD
    first, last = first[close], last[close]
    texts = owners(chars.bounds, first)
    in_one = last < chars.bounds.take(texts + 1)
    starts = np.maximum(first - _MARGIN, chars.bounds.take(texts))[in_one]
    ends = np.minimum(last + _MARGIN, chars.bounds.take(texts + 1))[in_one]
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    return ranges(starts, ends - starts)


def _numbers(chars: Characters) -> Iterator[Match]:
    """These are read in normalised characters, so any form of digit, dash or space will do."""
    if not len(places := _near_many_digits(chars)):
        return
    gaps = np.where(np.diff(places, prepend=-2) > 1, BREAK, chars.gaps.take(places))
    codes = np.column_stack([_GAP_CODES.take(gaps), chars.codes.take(places)]).ravel()
    written = codes.nonzero()[0]
    for start, end, label in _numbers_in(codes.take(written).tobytes().decode("utf-32-le", "surrogatepass")):
        first, last = places[written[start] // 2], places[written[end - 1] // 2]
        yield int(chars.starts[first]), int(chars.ends[last]), label


def find_identifiers(chars: Characters) -> list[Match]:
    """They may overlap."""
    return [*_emails(chars.text), *_urls(chars.text), *_bare_urls(chars.text), *_numbers(chars)]
