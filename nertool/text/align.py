"""Finding tokens in the text they came from, even where an analysis rewrote them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from nertool.text.tokens import Token

_SPACES = re.compile(r"\s*")
_MARK = re.compile("[\u0300-\u036f\u1161-\u11ff\u3099\u309a]")
_CLUSTER = re.compile(rf"\w{_MARK.pattern}{{1,8}}")

# The search's costs. An exact match is free.
_UNUSED_LETTER = _UNUSED_CHARACTER = 4
_BROKEN_FORM = 3
_LONGEST_SKIP = 4
_BEAM_WIDTH, _BEAM_COST = 12, 16

# A path's matches as a linked list: the character, the form that owns it, and the matches before.
_Matches = tuple[int, int, "_Matches"] | None


def compose(text: str) -> str:
    """Undo NFD. Unlike NFC, this leaves Korean text's compatibility Hanja as they are."""
    if text.isascii() or not _MARK.search(text):
        return text
    return _CLUSTER.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


def composed_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """The text with one character for each letter and its marks, and where each of those starts or ends."""
    if not _MARK.search(text):
        return text, range(len(text) + 1)
    marks = {index for match in _CLUSTER.finditer(text) for index in range(match.start() + 1, match.end())}
    composed = _CLUSTER.sub(lambda match: unicodedata.normalize("NFC", match[0])[0], text)
    return composed, [index for index in range(len(text) + 1) if index not in marks]


def locate(text: str, forms: Sequence[str]) -> list[int] | None:
    """Where each form starts, if the forms spell the whole text but for whitespace."""
    starts, position = [], 0
    for form in forms:
        position = _SPACES.match(text, position).end()  # type: ignore[union-attr]
        if not text.startswith(form, position):
            return None
        starts.append(position)
        position += len(form)
    return None if text[position:].strip() else starts


def align(text: str, morphemes: Sequence[tuple[str, str | None]], offset: int = 0) -> list[Token]:
    """Give each (form, part of speech) its characters of a composed text that begins at `offset`.

    The spans are in order and hold every character but whitespace. A syllable belongs to the morpheme
    that supplies its first consonant, so `속하` + `ㄴ` take `속한` and an empty span after it.
    """
    places = [index for index, char in enumerate(text) if not char.isspace()]
    owners = _owners(text, places, ["".join(form.split()) for form, _ in morphemes])
    tokens, taken, end = [], 0, 0
    for index, (form, pos) in enumerate(morphemes):
        start = places[taken] if taken < len(places) and owners[taken] == index else end
        while taken < len(places) and owners[taken] == index:
            end, taken = places[taken] + 1, taken + 1
        tokens.append(Token(form, offset + start, offset + end, pos))
    return tokens


def _owners(text: str, places: list[int], forms: list[str]) -> list[int]:
    """The index of the form that each visible character belongs to."""
    chars = "".join(text.split())
    if chars == "".join(forms):
        return [index for index, form in enumerate(forms) for _ in form]
    spaced = [True, *(after - before > 1 for before, after in pairwise(places)), True]
    owners = [-1] * len(chars)
    matches = _search(chars, spaced, forms)
    following, unclaimed_end = len(forms), len(chars)
    while unclaimed_end >= 0:
        place, owner, matches = matches or (-1, -1, None)
        # Unmatched characters go to a form that matched nothing, else to the one in their own word.
        heir = owner
        for index in range(place + 1, unclaimed_end):
            if following - owner > 1:
                heir = owner + 1
            elif spaced[index]:
                heir = min(following, len(forms) - 1)
            owners[index] = heir
        if place >= 0:
            owners[place] = owner
        following, unclaimed_end = owner, place
    return owners


def _search(chars: str, spaced: list[bool], forms: list[str]) -> _Matches:
    """The cheapest matching of the forms' letters to the characters, by a beam search in linear time."""
    paths: dict[int, tuple[int, _Matches]] = {0: (0, None)}  # by the number of characters passed
    for owner, form in enumerate(forms):
        for letter in form:
            grown = {passed: (cost + _UNUSED_LETTER, matches) for passed, (cost, matches) in paths.items()}
            for passed, (cost, matches) in paths.items():
                for place in range(passed, min(passed + _LONGEST_SKIP + 1, len(chars))):
                    if (distance := _distance(letter, chars[place])) is None:
                        continue
                    total = cost + distance + (place - passed) * _UNUSED_CHARACTER
                    if spaced[place] and matches and matches[1] == owner:
                        total += _BROKEN_FORM
                    # In a tie, an exact letter takes the character from an earlier one.
                    if place + 1 not in grown or total < grown[place + 1][0] + (not distance):
                        grown[place + 1] = (total, (place, owner, matches))
                    if not distance:
                        break
            ranked = sorted(grown.items(), key=lambda path: (path[1][0], -path[0]))[:_BEAM_WIDTH]
            paths = {passed: path for passed, path in ranked if path[0] <= ranked[0][1][0] + _BEAM_COST}
    return paths[min(paths, key=lambda passed: paths[passed][0] - passed * _UNUSED_CHARACTER)][1]


@lru_cache(maxsize=1 << 16)
def _distance(letter: str, char: str) -> int | None:
    """How far conjugation took a syllable from its letter in the lemma; None if they are unrelated."""
    if letter == char:
        return 0
    ours, theirs = (unicodedata.normalize("NFKD", each).lower() for each in (letter, char))
    return 1 if ours[:2] == theirs[:2] else 2 if ours[0] == theirs[0] and len(ours) > 1 else None
