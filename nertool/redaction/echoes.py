"""The other places in a document where a name that was found, or a part of it, occurs."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from nertool.counting.mentions import Name
from nertool.counting.spellings import KOREAN_TITLE, key_of, korean_name, without_legal_form
from nertool.text.endings import ENDINGS

_WORDS = re.compile(r"[^\W\d_가-힣]+|\d+")
_ASCII_WORDS = re.compile("[A-Za-z]+|[0-9]+")  # the same, twice as quickly
_SYLLABLE_PAIRS = re.compile("(?=([가-힣]{2}))")
_NAME_PARTS = re.compile(r"[^\W\d_]{2,}(?:['’][^\W\d_]{2,})?|[^\W\d_]['’][^\W\d_]{2,}")
_AFTER_KOREAN_NAME = re.compile(rf"(?:{KOREAN_TITLE}|이|네|군|양)?{ENDINGS.pattern}(?![가-힣])")
_CALLING = re.compile(rf" ?(?:{KOREAN_TITLE})|[아야](?![가-힣])|이[가는를도랑네]")
_TITLED_SURNAME = re.compile(
    rf"(?<![가-힣])[가-힣](?=(?:모? ?(?:{KOREAN_TITLE})){ENDINGS.pattern}(?![가-힣]))"
)
_GENERIC_ENDING = re.compile(
    r"(?: (?:Holdings?|Group|Partners|Technologies|Industries|Labs|Systems))+$|그룹$"
)
_NO_NAMES = frozenset(
    """a an the and or but of in on at to for from by with as if so no not is are was be did has had he she it
    we you they i me my his her its our their this that there what when who why how all one new
    mr mrs ms miss dr prof sir jr sr st saint president queen princess lord lady justice general""".split()  # noqa: SIM905
)


class _Spelling(NamedTuple):
    text: str
    anchors: tuple[tuple[str, int], ...]
    """Its first and last word, or pair of syllables, each with its offset."""
    is_part: bool
    is_informal: bool
    """Lower case makes ordinary words of many names, so this counts only in chat and in user names."""


def _anchors(text: str) -> tuple[tuple[str, int], ...]:
    words = _WORDS.findall(text)
    if len(words) > 1:  # a short word would be met too often
        words = [word for word in words if len(word) > 3] or [max(words, key=len)]
    if not text.isascii():
        words = _SYLLABLE_PAIRS.findall(text) or words
    return tuple({(words[0], text.find(words[0])), (words[-1], text.rfind(words[-1]))}) if words else ()


def _parts(text: str, label: str) -> list[str]:
    if label == "PER":
        if korean := korean_name(text.replace(" ", "")):
            return [korean[1], "".join(korean)]
        return [part for part in _NAME_PARTS.findall(text) if not part.islower() or text.islower()]
    if label == "ORG":
        bare = without_legal_form(key_of(text))
        start = text.lower().find(bare)
        written = text[start : start + len(bare)] if start >= 0 else text
        return [written, _GENERIC_ENDING.sub("", written)]
    return []


@lru_cache(1 << 14)
def _spellings(text: str, label: str) -> tuple[_Spelling, ...]:
    spellings: dict[str, _Spelling] = {}
    for written in dict.fromkeys([text, *_parts(text, label)]):
        if len(written) < 2 or (written.lower() in _NO_NAMES and not (written == text and text.isupper())):
            continue
        cases = [written, written.upper()] if len(written) > 3 else [written]
        if label == "PER" and len(written) > 2:
            cases += [written.upper(), written.title(), written.lower()]
        for case in cases:
            if case in spellings:
                continue
            is_informal = case.islower() and label in ("PER", "ORG", "LOC") and " " not in case
            spellings[case] = _Spelling(case, _anchors(case), written != text, is_informal)
    return tuple(spellings.values())


def may_recur(name: str, rest: str) -> bool:
    """A quick test on a short, case-folded text, which spares most names the work of `Echoes`."""
    return not name.isascii() or any(map(rest.__contains__, _ASCII_WORDS.findall(name.lower())))


def _evenly_spaced(text: str) -> str:
    """So that a name is the same where a line wraps in it."""
    return text.replace("\n", " ").replace("\xa0", " ")


def _is_syllable(char: str) -> bool:
    return "가" <= char <= "힣"


def _stands_alone(text: str, start: int, end: int, label: str) -> bool:
    """Whether it is no piece of a longer word. A Korean person's full name counts wherever it is."""
    first, last, before, after = text[start], text[end - 1], text[start - 1 : start], text[end : end + 1]
    if _is_syllable(last):
        if label == "PER" and end - start > 2:
            return True
        return not _is_syllable(before) and (end - start > 2 or bool(_AFTER_KOREAN_NAME.match(text, end)))
    joins_before = before.isdigit() if first.isdigit() else before.isalpha() and not _is_syllable(before)
    joins_after = after.isdigit() if last.isdigit() else after.isalpha() and not _is_syllable(after)
    return not joins_before and not joins_after


class Echoes:
    def __init__(self, *, is_crowded: bool) -> None:
        """In a crowd of names, a Korean given name counts only where someone is called by it."""
        self._is_crowded = is_crowded
        self._names: dict[str, tuple[Name, _Spelling]] = {}
        self._shapes: dict[str, set[tuple[int, int]]] = {}
        """For each anchor, its offset in each spelling that has it, and that spelling's length."""
        self._surnames: dict[str, Name] = {}

    def __bool__(self) -> bool:
        return bool(self._names or self._surnames)

    def add(self, text: str, name: Name) -> None:
        """A part that two names share stands for neither, but for itself."""
        for spelling in _spellings(_evenly_spaced(text), name[1]):
            earlier = self._names.get(spelling.text)
            if earlier is None:
                for anchor, offset in spelling.anchors:
                    self._shapes.setdefault(anchor, set()).add((offset, len(spelling.text)))
            if earlier is None or (earlier[1].is_part and not spelling.is_part):
                self._names[spelling.text] = name, spelling
            elif earlier[1].is_part and earlier[0] != name:
                self._names[spelling.text] = (key_of(spelling.text), name[1]), spelling
        is_korean = name[1] == "PER" and not text.isascii() and korean_name(text)
        if is_korean and self._surnames.setdefault(text[0], name) != name:
            self._surnames[text[0]] = text[0], "PER"

    def _occurrences(self, text: str, anchors: set[str]) -> Iterator[tuple[int, int]]:
        for anchor in anchors:
            place = -1
            while (place := text.find(anchor, place + 1)) >= 0:
                for offset, length in self._shapes[anchor]:
                    start, end = place - offset, place - offset + length
                    if start >= 0 and end <= len(text) and text[start:end] in self._names:
                        yield start, end

    def find(self, text: str, gaps: Sequence[str]) -> Iterator[tuple[int, int, Name]]:
        """`gaps` are the pieces of the text that are not hidden yet. Only what reaches into one is sought."""
        text, rest = _evenly_spaced(text), "\n".join(gaps)
        anchors = self._shapes.keys() & (_ASCII_WORDS if rest.isascii() else _WORDS).findall(rest)
        if not rest.isascii():
            anchors |= self._shapes.keys() & _SYLLABLE_PAIRS.findall(rest)
            for surname in _TITLED_SURNAME.finditer(text) if self._surnames else ():
                if name := self._surnames.get(surname[0]):
                    yield *surname.span(), name
        for start, end in self._occurrences(text, anchors):
            name, spelling = self._names[text[start:end]]
            is_given_name = (
                spelling.is_part and name[1] == "PER" and end - start == 2 and _is_syllable(text[start])
            )
            if self._is_crowded and is_given_name and not _CALLING.match(text, end):
                continue
            is_handle = text[start - 1 : start] in ("@", "_", ".", "/") or text[end : end + 1] in ("@", "_")
            if (not spelling.is_informal or is_handle or text.islower()) and _stands_alone(
                text, start, end, name[1]
            ):
                yield start, end, name
