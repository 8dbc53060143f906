"""What is hidden by its form alone: street addresses, long numbers, and names after a title or a prompt."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from nertool.counting.spellings import KOREAN_TITLE
from nertool.redaction.headings import KOREAN_PERSON
from nertool.tagging.spans import Match
from nertool.text.endings import ENDINGS

_REACH = 64  # characters before a sign


class Rule(NamedTuple):
    """It is tried only at a cheap sign. A group named `hidden` leaves out what stands before it."""

    label: str
    sign: str
    before: str
    """What must end where the sign starts."""
    after: str
    """What must start there."""


_WORD = r"[A-ZÀ-ÖØ-Þ][^\W\d_]*(?:['’-][^\W\d_]+)*"
_LONG_WORD = r"[A-ZÀ-ÖØ-Þ][^\W\d_]+(?:['’-][^\W\d_]+)*"
_LINK = "(?:de|del|della|dei|des|di|da|do|dos|das|du|la|le|van|von|der|den|bin|al)"
_NUMBER = r"[0-9](?<![\w.,:$\xa3\u20ac/-][0-9])"
_HOUSE = r"\d{1,6}[A-Za-z]?(?:[-/]\d{1,4}[A-Za-z]?)?\b"
_STREET = (
    r"(?:(?:St|Rd|Ave|Av|Blvd|Ln|Dr|Ct|Pl|Sq|Ter|Hwy|Pkwy|Cres)\b(?:\.(?=,| [\d#]| Apt| Suite))?"
    "|(?:Street|Road|Avenue|Boulevard|Lane|Drive|Court|Place|Square|Terrace|Highway|Parkway|Crescent|Close"
    "|Way|Circle|Trail|Gardens|Grove|Mews|Row|Walk|Plaza|Alley|Loop|Quay|Parade|Pike|Turnpike|Crossing"
    "|Heights|Hill|Esplanade|Promenade|Expressway|Freeway|Causeway|Bypass|Circus|Wharf|Rise|Ridge|Cove"
    r"|Path|Green|Park|Gate|Vale|View|Estates?|Manor|Junction)\b)"
)
_STREET_FIRST = (
    r"(?:[Rr]ue|Rua|Via|Viale|Piazza|Calle|Avenida|Avda\.|Carrer|Paseo|[Aa]venue|[Bb]oulevard|[Cc]hemin|ul\.)"
)
_STREET_ENDING = (
    "(?:stra(?:ß|ss)e|str\\.|gasse|weg|platz|allee|straat|laan|gracht|gatan|vägen|gade|vej|veien|katu)"
)
_UNIT_WORD = r"(?:Apt|Apartment|Suite|Ste|Unit|Flat|Floor|Room|Building|Bldg)\.? #?"
_UNIT = rf"(?:{_UNIT_WORD}|# ?)(?:\d+[A-Za-z]?|[A-Z]\d*)\b|\d+(?:st|nd|rd|th) [Ff]loor"
_BRITISH_CODE = r"\d[A-Z\d]? \d[A-Z]{2}\b"
_POSTCODE = rf"\d{{4,6}}(?:-\d{{3,4}})?\b|[A-Z]{{1,2}}{_BRITISH_CODE}|[A-Z]\d[A-Z] ?\d[A-Z]\d\b"
_TOWN = rf"{_LONG_WORD}(?: {_LONG_WORD}){{0,2}}"
_NEXT_LINE = r",? ?\r?\n *"
# The flat, town, region and code. On a later line, a town counts only if a code follows it.
_REST = (
    rf"(?: (?:[NS][EW]?|[EW]|North|South|East|West)\b)?(?:(?:,? |{_NEXT_LINE})(?:{_UNIT})){{0,3}}"
    rf"(?:(?:,? |{_NEXT_LINE})(?:{_TOWN}(?:,? |{_NEXT_LINE})){{0,3}}(?:{_POSTCODE})(?: {_TOWN})?)?"
    rf"(?:, {_TOWN}){{0,3}}"
)

_NO_YEAR = r"(?!(?:19|20)\d\d\b)"
_LINE_END = r"(?=[,.](?!\d)|\s*$|\r?\n)"

_PROVINCE = "서울|부산|대구|인천|광주|대전|울산|세종|경기|강원|충[북남]|전[북남]|경[북남]|제주"
_REGION = (
    rf"(?:(?:{_PROVINCE})(?:특별|광역)?(?:자치)?[시도]?"
    rf"|(?:경상|전라|충청)[북남]도|[가-힣]{{1,4}}[시군구읍면])"
)
_REGIONS = rf"(?<![가-힣])(?:\(?\d{{5}}\)? )?(?:{_REGION} ){{1,5}}"
_BUILDING = "아파트|빌딩|빌라|타워|오피스텔|맨션|주택|센터|[프플]라자|상가|타운|마을|하우스|APT"
_KOREAN_UNIT = r"(?:지하 ?)?(?:[A-Za-z]?\d+(?:-\d+)?(?:단지|[층동호차])|[A-Z가나다라]동|\d+F\b)"
_KOREAN_REST = (
    rf"(?:,? ?{_KOREAN_UNIT}|,?(?: [\w-]+){{1,2}}?(?= ?{_KOREAN_UNIT})|,? \w*(?:{_BUILDING})"
    r"| ?\([가-힣\d]+[동리가](?:[, ][^()\n\0]{1,30})?\)){0,8}"
)
# A counter after a number, as in `3명`, shows that it is no house's.
_KOREAN_HOUSE = (
    rf"(?:지하 ?|산 ?)?\d{{1,5}}+(?:-\d{{1,4}}+)?+"
    rf"(?:번지|(?![.,:]\d|[%~-]|[만억천])(?={ENDINGS.pattern}(?!\w)))"
)
_ROAD = rf"(?:로(?: ?\d+[가-힣]?길)?|길) ?{_KOREAN_HOUSE}"

_DAY = (
    r"(?:19|20)\d\d[-.]?[01]\d[-.]?[0-3]\d(?![\d-])"
    r"|\d\d?[-.]\d\d?[-.]\d{4}(?![\d-])|(?:1\d|20)\d\d-(?:1\d|20)\d\d(?![\d-])"
)
_NO_AMOUNT = r"(?![A-Za-z\d%]|[-.,]\d| ?(?:원|달러|won|dollars))"
_NAME = (
    rf"(?:[A-Z]\. ?)*(?:{_LINK}[ -])*{_WORD}"
    rf"(?:(?: |(?<=\b[A-Z])\. ?)(?:{_LINK}[ -])*(?!I\b){_WORD}){{0,4}}"
)

RULES = (
    # 42 Maple Street, Apt 3B, Springfield, IL 62704; 8 rue de Rivoli
    Rule(
        "LOC",
        rf"{_NUMBER}(?=[\w/-]*,? [A-Z\drabc])",
        rf"(?:{_UNIT_WORD}\w{{1,5}},? )?",
        rf"{_HOUSE},? (?:(?:(?:{_WORD}\.?|\d+(?:st|nd|rd|th)) ){{1,4}}{_STREET}|Broadway"
        rf"|{_STREET_FIRST}(?: (?:{_LINK} )*(?:[dl]['’])?{_WORD}){{1,4}}){_REST}",
    ),
    # Hauptstraße 5; Via Roma 12; PO Box 7; Suite 200
    Rule(
        "LOC",
        _NUMBER,
        rf"\b(?:[A-ZÄÖÜ][\w-]*{_STREET_ENDING} |{_WORD} Stra(?:ß|ss)e "
        rf"|{_STREET_FIRST}(?: (?:{_LINK} )*{_WORD}){{1,4}},? "
        rf"|P\.? ?O\.? Box |(?:Apt|Apartment|Suite)\.? #?)",
        _HOUSE + _REST,
    ),
    # Springfield, IL 62704
    Rule("LOC", r"[0-9](?<=[A-Z]{2} [0-9])", rf"\b{_TOWN}, [A-Z]{{2}} ", r"\d{5}(?:-\d{4})?\b"),
    # SW1A 1AA
    Rule("LOC", r"[0-9](?<=[A-Z][0-9])", r"\b[A-Z]{1,2}", _BRITISH_CODE),
    # 서울 강남구 테헤란로 152, 3층
    Rule(
        "LOC", "[로길] ?(?:지하 ?)?[0-9]", rf"{_REGIONS}(?:\w+[동리] )?[\w·.]+(?<!으)", _ROAD + _KOREAN_REST
    ),
    # 테헤란로 152, 3층; 봉은사로2길 15
    Rule(
        "LOC",
        "[로길] ?[0-9]",
        r"(?<!\w)\w{2,}(?<!으)",
        rf"(?=길|로 ?\d+[가-힣]?길|로 ?[\d-]+,? (?:\w+ )?{_KOREAN_UNIT}){_ROAD}{_KOREAN_REST}",
    ),
    # 강남구 역삼동 737-1
    Rule("LOC", "[동리가] ?(?:산 ?)?[0-9]", rf"{_REGIONS}[가-힣]+\d*", rf". ?{_KOREAN_HOUSE}{_KOREAN_REST}"),
    # 역삼동 737번지
    Rule("LOC", "[동리가] ?(?:산 ?)?[0-9]", r"(?<!\w)\w+", rf". ?(?:산 ?)?[\d-]+번지{_KOREAN_REST}"),
    # 강남구 역삼동 한빛아파트 101동 1203호
    Rule(
        "LOC",
        "동 ?[0-9]+호",
        rf"(?:{_REGIONS})?(?<!\w)(?:\w+[동리] )?"
        rf"(?:\w*(?:{_BUILDING}) ?|(?<=[동리구] )\w+ )?(?:\d+|[A-Z가나다라])",
        rf"동 ?\d+호{_KOREAN_REST}",
    ),
    # 110-234-567890; account 12345678901. A number that is all of its cell is more often a key or a time.
    Rule(
        "ID",
        rf"{_NUMBER}(?=[\d-]{{8}})",
        "",
        rf"(?!{_DAY})(?:(?=(?:-?\d){{9}})\d++(?:-\d++)++|(?<=[^\0])\d{{9,}}+|\d{{9,}}+(?=[^\0])){_NO_AMOUNT}",
    ),
    # M12345678
    Rule(
        "ID",
        r"[0-9](?<=[A-Z][0-9])",
        r"(?<![A-Za-z\d-])[A-Z]{1,2}",
        r"(?:\d{7,12}|\d{3}[A-Z]\d{4})(?![A-Za-z\d])",
    ),
    # 192.0.2.1
    Rule(
        "ID", rf"{_NUMBER}(?=\d*\.\d+\.)", "", r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|(?!\.?\d))){4}(?<!\.)"
    ),
    # 12가 3456
    Rule(
        "ID",
        rf"{_NUMBER}(?=\d\d?[가-힣])",
        "",
        r"\d{2,3}[가나다라마바사아자하배거너더러머버서어저허고노로모보소오호구누두루무우] ?\d{4}"
        r"(?![\d년원명개])",
    ),
    # Mr J. van der Berg
    Rule(
        "PER",
        r"[MD](?<![A-Za-z][MD])(?:rs?|s|iss|x)\b",
        "",
        rf"(?:Mrs?|Ms|Mx|Miss|Dr)\.?\s(?P<hidden>{_NAME})",
    ),
    # Name: Ana Ruiz
    Rule(
        "PER",
        r":(?<=[Nn]ame:)",
        r"(?i)(?:(?<!\w)(?<!\w )|(?:full|first|last|customer|patient) |sur)name",
        rf": *(?P<hidden>{_NAME})",
    ),
    # 성명: 김민수
    Rule(
        "PER",
        r"[:：] ?[가-힣]",
        rf"(?:{KOREAN_PERSON}) ?",
        rf". ?(?P<hidden>[가-힣]{{2,4}}?)(?=(?:{KOREAN_TITLE}|입니다)?(?![가-힣]))",
    ),
)

_compiled = cache(re.compile)


def _signs(rule: Rule, text: str, numbers: list[int]) -> list[int]:
    """A sign that starts with a digit is sought only where a number starts."""
    sign = _compiled(rule.sign)
    if rule.sign.startswith("[0-9]"):
        return [at for at in numbers if sign.match(text, at)]
    return [found.start() for found in sign.finditer(text)]


def find_by_rule(text: str, labels: Collection[str]) -> Iterator[Match]:
    """They may overlap, and are in no order. A NUL parts two texts."""
    text = text.replace("\xa0", " ")
    has_hangul = not text.isascii() and _compiled("[가-힣]").search(text)
    numbers = [number.start() for number in _compiled("[0-9][0-9]*").finditer(text)]
    for rule in RULES:
        if rule.label not in labels or not (has_hangul or rule.sign.isascii()):
            continue
        for at in _signs(rule, text, numbers):
            tail = _compiled(rule.after).match(text, at)
            if tail and (head := _compiled(rf"{rule.before}\Z").search(text, max(at - _REACH, 0), at)):
                yield tail.start("hidden") if tail.lastgroup else head.start(), tail.end(), rule.label


def with_numbers(text: str, start: int, end: int) -> tuple[int, int]:
    """A place and the house number or postcode beside it, for the streets that no rule knows."""
    if text[max(start - 3, 0) : start].strip(" ,")[-1:].isdigit() and _compiled(_LINE_END).match(text, end):
        number = _compiled(rf"(?<![\w.,:$/-]){_NO_YEAR}{_HOUSE},? \Z").search(text, max(start - 16, 0), start)
        start = number.start() if number else start
    number = _compiled(rf" {_NO_YEAR}{_HOUSE}{_LINE_END}").match(text, end)
    return start, number.end() if number else end
