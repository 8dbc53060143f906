"""Where words start. The rules run on arrays, and only look closely at punctuation."""

import numpy as np

from nertool.text.normalise import BREAK, DIGIT, HANGUL, JOINED, LOWER, SYMBOL, UPPER, Characters

_LONGEST = 6
_SHIFTS = 8 * np.arange(_LONGEST)


def _packed(words: str) -> np.ndarray:
    return np.array([int.from_bytes(word.encode(), "little") for word in words.split()])


_ABBREVIATIONS = _packed(
    "mr mrs ms dr prof st mt ft jr sr sen sens rep reps gov gen lt col sgt capt maj adm cmdr cpl pvt rev "
    "hon pres supt inc corp co ltd bros dept univ assn ave blvd rd vs jan feb aug sept oct nov dec "
    "calif fla ariz colo conn mich minn okla tenn wis"
)
_CLITICS = _packed("s d m re ve ll")


def _spelling(chars: Characters, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Short ASCII words as numbers like those of `_packed`, and 0 for the rest."""
    places = np.arange(_LONGEST)
    codes = chars.codes.take(starts[:, None] + places, mode="clip").clip(max=127) | 32
    packed = ((codes * (places < lengths[:, None])) << _SHIFTS).sum(axis=1)
    return np.where(lengths <= _LONGEST, packed, 0)


def _among(values: np.ndarray, options: np.ndarray) -> np.ndarray:
    return (values[:, None] == options).any(axis=1)


def run_starts(chars: Characters) -> np.ndarray:
    """True where a symbol or a run of one script starts, with a last True."""
    kinds = chars.kinds
    scripts = np.where(kinds < HANGUL, np.minimum(kinds, LOWER), kinds)
    starts = chars.gaps != JOINED
    starts[1:-1] |= scripts[1:] != scripts[:-1]
    starts[1:-1] |= (kinds[1:] == SYMBOL) & (chars.codes[1:] != chars.codes[:-1])
    return starts


def word_starts(chars: Characters) -> np.ndarray:
    """Like `run_starts`, but `U.S.`, `Mr.`, `3.5`, `AT&T`, `O'Neill` and `'s` are single words."""
    starts = run_starts(chars)
    edges = starts.nonzero()[0]
    runs = (chars.kinds.take(edges[:-1]) == SYMBOL).nonzero()[0]
    runs = runs[edges.take(runs + 1) - edges.take(runs) == 1]
    at = edges.take(runs)
    code = chars.codes.take(at)
    before = np.where(chars.gaps.take(at) == JOINED, chars.kinds.take(at - 1), 0)
    after = np.where(chars.gaps.take(at + 1) == JOINED, chars.kinds.take(at + 1, mode="clip"), 0)
    length_before = at - edges.take(runs - 1)
    length_after = edges.take(runs + 2, mode="clip") - at - 1
    letter_before, letter_after = ((kind == LOWER) | (kind == UPPER) for kind in (before, after))
    dot, apostrophe = code == ord("."), code == ord("'")

    clitic = apostrophe & letter_after
    clitic[clitic] = _among(_spelling(chars, at[clitic] + 1, length_after[clitic]), _CLITICS)
    inner = (before == DIGIT) & (after == DIGIT) & (dot | (code == ord(",")) | (code == ord(":")))
    inner |= (
        letter_before
        & letter_after
        & (
            (apostrophe & ~clitic)
            | (code == ord("&"))
            | (code == ord("_"))
            | (dot & ((after == LOWER) | (length_after == 1)))
        )
    )
    closing = dot & letter_before
    ends_text = (chars.gaps.take(at + 1) == BREAK) & (chars.codes.take(at - 2, mode="clip") != ord("."))
    initial = closing & (length_before == 1) & ~(ends_text & (chars.gaps.take(at - 1) != BREAK))
    initial &= (chars.gaps.take(at - 1) != JOINED) | (chars.codes.take(at - 2, mode="clip") != ord("'"))
    lengths = length_before[closing]
    closing[closing] = _among(_spelling(chars, at[closing] - lengths, lengths), _ABBREVIATIONS)

    starts[at[inner | initial | closing]] = False
    starts[at[inner | clitic] + 1] = False
    return starts
