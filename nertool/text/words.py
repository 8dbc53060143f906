"""Where words start. The rules run on arrays, and look closely only at lone punctuation marks."""

from functools import cached_property

import numpy as np

from nertool.text.kinds import DIGIT, HANGUL, JOINED, LOWER, PARTING, SYMBOL, UPPER
from nertool.text.normalise import Characters

ABBREVIATIONS = (
    "mr mrs ms dr prof st mt ft jr sr sen sens rep reps gov gen lt col sgt capt maj adm cmdr cpl pvt rev "
    "hon pres supt inc corp co ltd bros dept univ assn ave blvd rd vs jan feb aug sept oct nov dec "
    "calif fla ariz colo conn mich minn okla tenn wis"
)
CLITICS = "s d m re ve ll"
_LONGEST_LISTED = 6


def _packed(words: str) -> np.ndarray:
    """Each short ASCII word as one number."""
    return np.array([int.from_bytes(word.encode(), "little") for word in words.split()])


_ABBREVIATIONS, _CLITICS = _packed(ABBREVIATIONS), _packed(CLITICS)


def run_starts(chars: Characters) -> np.ndarray:
    """True where a symbol or a run of one script starts, with a last True."""
    kinds = chars.kinds
    scripts = np.where(kinds < HANGUL, np.minimum(kinds, LOWER), kinds)
    starts = chars.gaps != JOINED
    starts[1:-1] |= scripts[1:] != scripts[:-1]
    starts[1:-1] |= (kinds[1:] == SYMBOL) & (chars.codes[1:] != chars.codes[:-1])
    return starts


class _Marks:
    """The symbols that stand alone, each with the runs before and after it. Every rule is a mask of them."""

    def __init__(self, chars: Characters, starts: np.ndarray) -> None:
        edges = starts.nonzero()[0]
        runs = (chars.kinds.take(edges[:-1]) == SYMBOL).nonzero()[0]
        runs = runs[edges.take(runs + 1) - edges.take(runs) == 1]
        self.chars, self.at = chars, edges.take(runs)
        self.codes = self._code(0)
        # The kind of each neighbouring character, or 0 across a space.
        self.before = chars.kinds.take(self.at - 1) * (self._gap(0) == JOINED)
        self.after = chars.kinds.take(self.at + 1, mode="clip") * (self._gap(1) == JOINED)
        self.length_before = self.at - edges.take(runs - 1)
        self.length_after = edges.take(runs + 2, mode="clip") - self.at - 1
        self.letter_before = (self.before == LOWER) | (self.before == UPPER)
        self.letter_after = (self.after == LOWER) | (self.after == UPPER)
        self.dot, self.apostrophe = self.codes == ord("."), self.codes == ord("'")

    def _code(self, shift: int) -> np.ndarray:
        return self.chars.codes.take(self.at + shift, mode="clip")

    def _gap(self, shift: int) -> np.ndarray:
        return self.chars.gaps.take(self.at + shift)

    def _spells(self, words: np.ndarray, among: np.ndarray, at: np.ndarray, size: np.ndarray) -> np.ndarray:
        """Those of `among` for which the `size` characters from `at` are one of `words`, in any case."""
        among = among & (size <= _LONGEST_LISTED)
        if among.any():
            places = np.arange(_LONGEST_LISTED)
            codes = np.minimum(self.chars.codes.take(at[among, None] + places, mode="clip"), 127) | 32
            packed = ((codes * (places < size[among, None])) << 8 * places).sum(axis=1)
            among[among] = (packed[:, None] == words).any(axis=1)
        return among

    @cached_property
    def opens_clitic(self) -> np.ndarray:
        """`Ana` `'s`, `we` `'ll`"""
        return self._spells(_CLITICS, self.apostrophe & self.letter_after, self.at + 1, self.length_after)

    def inside_number(self) -> np.ndarray:
        """`3.5`, `1,000`, `10:30`"""
        separator = self.dot | (self.codes == ord(",")) | (self.codes == ord(":"))
        return separator & (self.before == DIGIT) & (self.after == DIGIT)

    def inside_name(self) -> np.ndarray:
        """`O'Neill`, `AT&T`, `user_name`"""
        joiner = (self.apostrophe & ~self.opens_clitic) | (self.codes == ord("&")) | (self.codes == ord("_"))
        return joiner & self.letter_before & self.letter_after

    def inside_dotted_word(self) -> np.ndarray:
        """`U.S`, `example.com`; but a capitalised word starts a sentence, as in `left.Then`."""
        goes_on = (self.after == LOWER) | (self.letter_after & (self.length_after == 1))
        return self.dot & self.letter_before & goes_on

    def closes_initial(self) -> np.ndarray:
        """`J.` `Smith`, `U.S.`; but not the full stop of a text that ends `plan B.`, nor that of `Ana's.`"""
        initial = self.dot & self.letter_before & (self.length_before == 1)
        if not initial.any():
            return initial
        ends_text = (self._gap(1) >= PARTING) & (self._gap(-1) < PARTING) & (self._code(-2) != ord("."))
        after_clitic = (self._gap(-1) == JOINED) & (self._code(-2) == ord("'"))
        return initial & ~ends_text & ~after_clitic

    def closes_abbreviation(self) -> np.ndarray:
        """`Mr.`, `Corp.`"""
        size = self.length_before
        return self._spells(_ABBREVIATIONS, self.dot & self.letter_before, self.at - size, size)


def _numbers_after_words(chars: Characters) -> np.ndarray:
    """`Voss` `1`, `iPhone` `15`: the network decides whether it is a footnote or part of the name."""
    digits = (chars.kinds[2:] == DIGIT).nonzero()[0]
    if not len(digits):
        return digits
    before = chars.kinds.take(digits)
    follows_word = (chars.kinds.take(digits + 1) == LOWER) & ((before == LOWER) | (before == UPPER))
    return digits[follows_word & (chars.gaps.take(digits + 1) == JOINED)] + 2


def word_starts(chars: Characters) -> np.ndarray:
    """Like `run_starts`, but `U.S.`, `Mr.`, `3.5`, `AT&T`, `O'Neill` and `'s` are single words."""
    starts = run_starts(chars)
    if (chars.kinds == SYMBOL).any():
        marks = _Marks(chars, starts)
        if marks.after.any():
            inside = marks.inside_number() | marks.inside_name() | marks.inside_dotted_word()
            starts[marks.at[inside]] = starts[marks.at[inside | marks.opens_clitic] + 1] = False
        if marks.dot.any():
            starts[marks.at[marks.closes_initial() | marks.closes_abbreviation()]] = False
    starts[_numbers_after_words(chars)] = True
    return starts
