"""Where sentences start. In doubt there is no cut, since a cut can break a name and a long sentence can't."""

from functools import reduce
from operator import or_

import numpy as np

from nertool.text.kinds import HANGUL, JOINED, LOWER, PARTING, SYMBOL
from nertool.text.units import Units


def _is_any(codes: np.ndarray, options: str) -> np.ndarray:
    return reduce(or_, [codes == ord(option) for option in options])


def sentence_starts(units: Units, *, korean: bool) -> np.ndarray:
    """True for each unit that starts a sentence, with a last True."""
    starts = units.gaps >= PARTING
    first = units.edges[:-1]
    codes = units.chars.codes.take(first)
    stops = (_is_any(codes, ".!?") & ~(starts[:-1] | starts[1:])).nonzero()[0]
    if not len(stops):
        return starts
    kinds = units.chars.kinds.take(first)
    before = kinds.take(stops - 1)
    after = stops + 1
    for _ in range(2):  # closing quotes and brackets stay with their sentence
        after += (units.gaps.take(after) == JOINED) & _is_any(codes.take(after, mode="clip"), "\"')]")
    following = kinds.take(after, mode="clip")
    cut = units.gaps.take(after) != JOINED
    cut &= (following != LOWER) | (codes.take(stops) == ord("."))  # `"Why?" she asked` goes on
    if korean:  # and so do `2014. 3. 5.` and `J. K. 롤링`
        cut &= (before == HANGUL) | (before == SYMBOL)
    starts[after[cut]] = True
    return starts
