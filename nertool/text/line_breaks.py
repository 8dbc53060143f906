"""Whether a line break wraps running prose, parts a list or a signature, or leaves doubt."""

import numpy as np

from nertool.text.kinds import BLANK, HANGUL, JOINED, LOWER, NEWLINE, PARTING

# In columns, of which Hangul takes two.
_NARROWEST_PROSE, _NARROWEST_ANYTHING, _WIDEST = 40, 55, 130
_FULL = 0.85  # of the widest line near it; lines of proportional type differ that much


def judge_line_breaks(kinds: np.ndarray, gaps: np.ndarray, cells: np.ndarray) -> None:
    """Change each NEWLINE among `gaps` that the lines around it explain. `cells` follow a tab in a line."""
    words = (gaps != JOINED).nonzero()[0]
    lines = (gaps.take(words) >= NEWLINE).nonzero()[0]
    first_kinds = kinds.take(words[:-1])
    word_widths = np.diff(words) * np.where(first_kinds == HANGUL, 2, 1) + 1

    def by_line(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, lines[:-1], dtype=np.int64)

    widths, korean = by_line(word_widths) - 1, by_line(first_kinds == HANGUL)
    plain_words = by_line(first_kinds == LOWER) + (korean - 2).clip(min=0)  # names and titles have none
    after = (gaps.take(words.take(lines[:-1])) == NEWLINE).nonzero()[0]
    before = after - 1
    follows_line = gaps.take(words.take(lines.take(before))) == NEWLINE
    widest = np.maximum.reduce([widths[before], widths[after], widths[before - 1] * follows_line])

    is_full = widths[before] + word_widths.take(lines.take(after)) > _FULL * widest
    narrowest = np.where(plain_words[before] + plain_words[after] > 2, _NARROWEST_PROSE, _NARROWEST_ANYTHING)
    wraps = is_full & (widths[before] >= narrowest) & (widest <= _WIDEST)
    is_cell = np.isin(words.take(lines), cells)
    row_before, row_after = is_cell[before], is_cell[after + 1]
    wraps &= ~(row_before & row_after)  # one alone may be the first line of a numbered paragraph
    in_list = (plain_words[before] == 0) & (plain_words[after] < 2)
    parts = in_list | row_before | row_after | (widths[before] > _WIDEST) | (widths[after] > _WIDEST)
    gaps[words.take(lines.take(after))] = np.select([wraps, parts], [BLANK, PARTING], NEWLINE)
