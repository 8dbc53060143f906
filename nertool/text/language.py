"""Which language each text is in, judged by its script and its commonest words."""

from collections.abc import Sequence

import numpy as np

from nertool.text.kinds import BREAK, FOREIGN, HANGUL, HANJA, JOINED, LOWER, UPPER
from nertool.text.normalise import Characters, normalise
from nertool.text.other_languages import is_other_language
from nertool.text.words import run_starts

LANGUAGES = ("en", "ko", "und")
_TEXTS_AT_ONCE = 5000
LANGUAGE_NAMES = {"en": "English", "ko": "Korean"}
ENGLISH, KOREAN, OTHER = range(3)
_PARTICLE_ENDINGS = np.array([ord(char) for char in "은는이가을를의에서와과로도만다요고며"])


def _count(chosen: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.diff(chosen.nonzero()[0].searchsorted(bounds))


def _enclosed(opens: np.ndarray, closes: np.ndarray) -> np.ndarray:
    """True from each opening up to the next closing."""
    return opens.take(np.maximum.accumulate(np.where(opens | closes, np.arange(len(opens)), 0)))


def _is_korean(chars: Characters) -> np.ndarray:
    """Weigh Korean grammar against English words. Names, glosses and addresses say little either way."""
    edges = run_starts(chars).nonzero()[0]
    first, bounds = edges[:-1], edges.searchsorted(chars.bounds)
    codes, kinds, gaps = chars.codes.take(first), chars.kinds.take(first), chars.gaps.take(edges)
    spaced, ends_word, opens_text = gaps[:-1] != JOINED, gaps[1:] != JOINED, gaps[:-1] == BREAK
    hangul, latin = kinds == HANGUL, (kinds == LOWER) | (kinds == UPPER)

    def anywhere(chosen: np.ndarray) -> np.ndarray:
        return np.repeat(_count(chosen, bounds) > 0, np.diff(bounds))

    gloss = _enclosed(np.isin(codes, (ord("("), ord("["))), np.isin(codes, (ord(")"), ord("]"))) | opens_text)
    gloss &= anywhere((hangul | latin) & ~gloss)
    hangul, latin = hangul & ~gloss, latin & ~gloss
    quote = codes == ord('"')
    quoted = _enclosed(quote & spaced, quote | opens_text)
    quoted &= anywhere(hangul & ~quoted)

    # A plain word is in lower case throughout, and is no part of an address or of a Korean word.
    inner = ~np.roll(np.isin(codes, [ord(char) for char in ",.;:!?\"')"]) & ends_word, -1) & ~ends_word
    inner &= np.roll(codes, -1) != ord("'")
    plain = latin & spaced & ~inner & ~quoted & np.logical_and.reduceat(chars.kinds == LOWER, first)
    english = 3 * _count(plain, bounds) + _count(latin & spaced, bounds)
    particle = np.isin(chars.codes.take(edges[1:] - 1), _PARTICLE_ENDINGS)
    korean = (
        4 * _count(hangul, bounds)
        + 8 * _count(hangul & ~spaced & np.roll(latin, 1), bounds)  # `Google이`
        + 5 * _count(hangul & particle, bounds)
    )
    # A Korean headline may be one long name, with short links such as `of the`, and then a word of Hangul.
    last = np.maximum.accumulate(np.where(hangul | latin, np.arange(len(first)), 0)).take(bounds[1:] - 1)
    telling = plain & ((np.diff(edges) > 3) | np.roll(hangul, -1) | np.roll(quote, -1))
    return (korean > 0) & (korean >= english) | hangul.take(last) & (_count(telling, bounds) == 0)


def _by_script(chars: Characters) -> np.ndarray:
    found = np.full(len(chars.bounds) - 1, ENGLISH)
    if not len(chars.kinds) or chars.kinds.max() < HANGUL:
        return found
    hangul, latin = chars.kinds == HANGUL, (chars.kinds == LOWER) | (chars.kinds == UPPER)
    scripts = (hangul, latin, chars.kinds == FOREIGN, chars.kinds == HANJA)
    hanguls, latins, foreign, hanja = (_count(script, chars.bounds) for script in scripts)
    korean = hanguls > 0
    # Counting words is slower, and settles only the texts in which Latin letters abound.
    doubtful = (korean & (latins >= hanguls)).nonzero()[0]
    if len(doubtful):
        korean[doubtful] = _is_korean(chars.select(doubtful))
    found[korean] = KOREAN
    found[foreign + np.where(korean, 0, 2 * hanja) > latins + 3 * hanguls] = OTHER
    return found


def languages(texts: Sequence[str], chars: Characters) -> np.ndarray:
    """Each text's index into LANGUAGES. A text with no letters counts as English."""
    found = _by_script(chars)
    for index in (found == ENGLISH).nonzero()[0].tolist():
        if is_other_language(texts[index]):
            found[index] = OTHER
    return found


def detect_languages(texts: Sequence[str]) -> list[str]:
    """`en`, `ko` or `und` for each text."""
    chunks = (texts[first : first + _TEXTS_AT_ONCE] for first in range(0, len(texts), _TEXTS_AT_ONCE))
    return [LANGUAGES[index] for some in chunks for index in languages(some, normalise(some)).tolist()]
