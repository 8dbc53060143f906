"""What a column's heading, or a field's name, says of its values."""

import re
from functools import lru_cache

from nertool.redaction.forms import PLAIN, Cell, Syntax

KOREAN_PERSON = (
    "성명|성함|이름|(?:고객|회원|환자|직원|학생|담당자|작성자|신청인|대표자|예금주|수령인|수취인|보호자)명?"
)
_WHOSE = "(?:customer|client|user|member|patient|employee|student|contact|author|owner|sender|recipient)?"
_WHICH = "(?:home|work|office|mobile|cell|billing|shipping|postal|mailing|street)?"
_NUMBER = "(?:number|num|no)?"
_HINTS = {
    "PER": rf"{_WHOSE}(?:full|first|last|given|family|middle|sur|fore|nick)?name|author|{KOREAN_PERSON}",
    "ORG": "(?:company|employer|organi[sz]ation)(?:name)?|회사명?|업체명|상호명?|직장명?",
    "LOC": rf"{_WHOSE}{_WHICH}(?:address(?:line)?|street|city|zip(?:code)?|post(?:al)?code)"
    "|(?:집|자택|상세|도로명|배송)?주소지?|거주지|배송지|우편번호",
    "EMAIL": rf"{_WHOSE}{_WHICH}email(?:address)?|이메일(?:주소)?|전자우편",
    "PHONE": rf"{_WHOSE}{_WHICH}(?:(?:tele)?phone|tel|mobile|fax){_NUMBER}"
    "|(?:휴대)?전화(?:번호)?|연락처|(?:휴대|핸드)폰(?:번호)?",
    "ID": rf"(?:ssn|socialsecurity|passport|iban|creditcard){_NUMBER}"
    "|(?:account|card|licen[cs]e)(?:number|no)"
    "|(?:주민|외국인|사업자|법인)(?:등록)?번호|(?:계좌|카드|여권|(?:운전)?면허)번호",
}
_HINT = re.compile("|".join(rf"(?P<{label}>(?:{words})\d?)" for label, words in _HINTS.items()))
_IDENTIFIER = re.compile(r"[a-z_][a-z0-9_]*(?:[A-Z][a-z0-9]*)*")
NO_VALUE = re.compile(r"(?i)\W*+(?:n/?a|none|null|nan|inf|infinity|unknown|true|false|없음|미상)?\W*+")
_LONGEST_HINTED = 200  # characters
_LONGEST_HEADING = 3  # words


@lru_cache(4096)
def hint_of(heading: str) -> str | None:
    """The label of every value under a heading such as `Last name` or `주소`."""
    found = _HINT.fullmatch(re.sub(r"[\W_]", "", heading).lower())
    return found.lastgroup if found else None


def value_cell(start: int, end: int, text: str, syntax: Syntax, hint: str | None) -> Cell:
    is_hinted = hint and len(text) <= _LONGEST_HINTED and not NO_VALUE.fullmatch(text)
    return Cell(start, end, text, syntax, hint if is_hinted else None)


@lru_cache(4096)
def may_be_data(heading: str) -> bool:
    """A table may have no header, and a JSON object may have people for keys."""
    return not hint_of(heading) and not _IDENTIFIER.fullmatch(heading)


def heading_cell(start: int, end: int, text: str, syntax: Syntax = PLAIN) -> Cell:
    return Cell(
        start, end, text, syntax, role="heading" if len(text.split()) <= _LONGEST_HEADING else "value"
    )
