"""Which language each text is in, judged by its script."""

from collections.abc import Sequence

import numpy as np

from nertool.text.normalise import FOREIGN, HANGUL, HANJA, LOWER, UPPER, Characters, normalise

LANGUAGES = ("en", "ko", "und")
ENGLISH, KOREAN, OTHER = range(3)
_PARTICLE_ENDINGS = np.array([ord(char) for char in "은는이가을를의에서와과로도만다요고며"])


def _count(chosen: np.ndarray, chars: Characters) -> np.ndarray:
    return np.diff(chosen.nonzero()[0].searchsorted(chars.bounds))


def _run_starts(chosen: np.ndarray, chars: Characters) -> np.ndarray:
    return chosen & ~(np.roll(chosen, 1) & (chars.gaps[:-1] == 0))


def _is_korean(chars: Characters, hangul: np.ndarray, latin: np.ndarray) -> np.ndarray:
    """Weigh Korean grammar against English words. Names, glosses and addresses say little either way."""
    opens = np.isin(chars.codes, [ord("("), ord("[")])
    closes = np.isin(chars.codes, [ord(")"), ord("]")])
    switches = np.where(opens | closes | (chars.gaps[:-1] == 2), np.arange(len(opens)), 0)
    outside = ~opens.take(np.maximum.accumulate(switches))
    spaced = chars.gaps[:-1] > 0
    latin_starts = _run_starts(latin, chars) & spaced & outside
    english = _count(latin_starts & (chars.kinds == LOWER), chars) * 4 + _count(latin_starts, chars)
    words = _run_starts(hangul, chars) & outside
    last = hangul & outside & ~(np.roll(hangul, -1) & (chars.gaps[1:] == 0))
    korean = (
        _count(words, chars) * 4
        + _count(words & ~spaced & np.roll(latin, 1), chars) * 8  # `Google이`
        + _count(last & np.isin(chars.codes, _PARTICLE_ENDINGS), chars) * 5
    )
    return korean >= english


def languages(chars: Characters) -> np.ndarray:
    """Each text's index into LANGUAGES. A text with no letters counts as English."""
    found = np.full(len(chars.bounds) - 1, ENGLISH)
    if not len(chars.kinds) or chars.kinds.max() < HANGUL:
        return found
    hangul, latin = chars.kinds == HANGUL, (chars.kinds == LOWER) | (chars.kinds == UPPER)
    hanguls, latins = _count(hangul, chars), _count(latin, chars)
    foreign, hanja = _count(chars.kinds == FOREIGN, chars), _count(chars.kinds == HANJA, chars)
    korean = hanguls > 0
    # Counting words is slower, and settles only the texts in which Latin letters abound.
    doubtful = (korean & (latins >= hanguls)).nonzero()[0]
    if len(doubtful):
        some = chars.select(doubtful)
        korean[doubtful] = _is_korean(some, some.kinds == HANGUL, np.isin(some.kinds, (LOWER, UPPER)))
    found[korean] = KOREAN
    found[foreign + np.where(korean, 0, 2 * hanja) > latins + 3 * hanguls] = OTHER
    return found


def detect_languages(texts: Sequence[str]) -> list[str]:
    """`en`, `ko` or `und` for each text."""
    return [LANGUAGES[index] for index in languages(normalise(texts)).tolist()]
