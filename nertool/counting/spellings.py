"""How one name may be written: what is known of surnames, titles, company suffixes and short forms."""

import re
import unicodedata
from functools import lru_cache

KOREAN_TITLE = (
    "씨|님|부?회장|부?사장|대표|부?총리|대통령|장관|차관|의원|부?위원장|부?의장|부?총재|부?총장|부?시장|부?지사|군수"
    "|청장|교육감|후보|당선인|대변인|수석|실장|국장|본부장|부장|차장|과장|팀장|계장|대리|주임|사원|전무|상무|이사|부?원장"
    "|소장|교수|박사|교사|선생|연구원|변호사|판사|검사|기자|작가|감독|코치|선수|목사|여사"
)
ANONYMOUS = "모"
"""Stands for a given name that is withheld, as in `김모 씨`."""
_NAME_WITHHELD = re.compile(rf" ?{ANONYMOUS}(?=[씨\W]|$)")
_POLITE = ("씨", "님")  # these fit anyone, so they tell no two people apart
_TITLE_AFTER = re.compile(rf"(?:(?: [^\s,.]+){{0,2}}? [^\s,.]*?)??({KOREAN_TITLE})")
_TITLE_BEFORE = re.compile(r"\b(Mrs?|Ms|Miss)\.?\s\Z")
_KOREAN_NAME = re.compile("(남궁|황보|제갈|선우|독고|사공|서문(?=..)|[가-힣])([가-힣]{0,2})")
_HANJA_SURNAMES = dict(zip("金李朴崔鄭姜趙尹張林韓吳文安洪", "김이박최정강조윤장임한오문안홍", strict=True))
_GENERATIONS = ("jr", "sr", "ii", "iii", "iv")
_LEGAL_FORM = re.compile(
    r"(?:,? (?:& |and )?(?:inc|incorporated|corp|corporation|co|company"
    r"|ltd|limited|llc|llp|lp|plc|gmbh|ag|sa|nv|pty))+$"
    r"|^(?:\([주유]\)|[주유][식한]회사)|(?:\([주유]\)|[주유][식한]회사)$"
)
_SPACE_BY_HANGUL = re.compile("(?<=[가-힣]) | (?=[가-힣])")
_CACHED = 1 << 14


@lru_cache(_CACHED)
def key_of(name: str) -> str:
    """What a name's spellings share: no case, full stops or leading `the`, and no spaces in Korean."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace(".", "").replace("’", "'")
    plain = " ".join(plain.split()).removeprefix("the ")
    return plain if plain.isascii() else _SPACE_BY_HANGUL.sub("", plain)


@lru_cache(_CACHED)
def without_legal_form(key: str) -> str:
    """`acme` for `acme, inc`, and `한빛` for `(주)한빛`."""
    return _LEGAL_FORM.sub("", key) or key


def korean_name(key: str) -> tuple[str, str] | None:
    """The surname and the given name, which may be empty."""
    parts = _KOREAN_NAME.fullmatch(_HANJA_SURNAMES.get(key, key))
    return (parts[1], parts[2]) if parts else None


@lru_cache(_CACHED)
def shorter_names(key: str) -> frozenset[str]:
    """The keys by which a person may be called once the full name was given."""
    if korean := korean_name(key):
        surname, given = korean
        hanja = [sign for sign, reading in _HANJA_SURNAMES.items() if reading == surname]
        return frozenset([surname, *hanja, *[given] * (len(given) > 1)] if given else [])
    words = key.replace(",", "").split()
    if len(words) < 2:
        return frozenset()
    if words[-1] in _GENERATIONS:  # without it, the full name may be the parent's
        return frozenset([words[0], words[-2], " ".join(words[-2:])]) - {key}
    endings = [" ".join(words[first:]) for first in range(1, len(words))]
    return frozenset([words[0], f"{words[0]} {words[-1]}", f"{words[0][0]} {words[-1]}", *endings]) - {key}


def title_of(text: str, start: int, end: int) -> str:
    """What tells a person from others of that surname: `Mr`, `Mrs` or a Korean title. It may be empty."""
    if text[end - 1] < "\u1100":
        before = _TITLE_BEFORE.search(text, max(start - 6, 0), start)
        return before[1] if before else ""
    if end - start == 1 and _NAME_WITHHELD.match(text, end):
        return ANONYMOUS
    after = _TITLE_AFTER.match(text, end, end + 24)
    return after[1] if after and after[1] not in _POLITE else ""


def abbreviates(short: str, long: str) -> bool:
    """Whether it is some of the other's words, or some of its letters in order, as `WHO` and `공정위` are."""
    short_key, long_key = key_of(short), key_of(long)
    letters = "".join(filter(str.isalnum, short_key))
    if len(letters) < 2 or len(short_key) >= len(long_key):
        return False
    if letters.isascii() and sum(map(str.isupper, short)) <= len(short.split()):
        return f"{long_key.replace(',', '')} ".startswith(f"{short_key} ")
    start = re.search(rf"\b{letters[0]}" if letters.isascii() else letters[0], long_key)
    rest = iter(long_key[start.start() :] if start else "")
    return all(letter in rest for letter in letters)
