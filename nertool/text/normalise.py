"""A batch of texts as arrays of normalised characters, with the way back to the original offsets."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from nertool.text.arrays import ranges
from nertool.text.kinds import (
    BLANK,
    BREAK,
    DIGIT,
    FOREIGN,
    HANGUL,
    HANJA,
    IGNORED,
    LOWER,
    MARK,
    NEWLINE,
    PARTING,
    SPACE,
    SYMBOL,
    UPPER,
    WIDE,
)
from nertool.text.line_breaks import judge_line_breaks
from nertool.text.markup import INVISIBLE, without_markup

_ASCII_FORMS = {
    **dict.fromkeys("‘’‚‛′´`ʼ", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("…。", "."),
    "ㆍ": "·",
}
_FOOTNOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾†‡®™℠Ⓡ"
_LINE_ENDS, _PARTERS = "\n\x0b\x85\u2028", "\t\x0c\u2029"
_CODE_MASK = 0x1FFFFF
_KIND_SHIFT = 24
_NOWHERE = np.empty(0, np.intp)

# Filled as characters are met, since describing all of Unicode would slow the start.
_DESCRIPTIONS = np.zeros(0x110000, np.uint32)
_LOWERED = np.zeros(0x110000, np.uint32)


def _kind(char: str) -> int:
    category, code = unicodedata.category(char), ord(char)
    if char.isspace() or category == "Cc" or char in "\u115f\u1160\u2800\u3164\uffa0":
        return SPACE
    if category == "Cf":
        return IGNORED
    if category[0] == "M" or 0x1161 <= code <= 0x11FF:  # Hangul vowels and finals compose like marks
        return MARK
    if category == "Nd":
        return DIGIT
    if category[0] != "L":
        return SYMBOL
    name = unicodedata.name(char, "")
    if "HANGUL" in name:
        return HANGUL
    if name.startswith("CJK"):
        return HANJA
    if "LATIN" in name:
        return UPPER if char.isupper() else LOWER
    return FOREIGN


def _learn(code: int) -> None:
    char = INVISIBLE if chr(code) in _FOOTNOTE_MARKS else _ASCII_FORMS.get(chr(code), chr(code))
    plain = unicodedata.normalize("NFKC", char)
    if len(plain) == 1 and not 0x1100 <= ord(plain) <= 0x11FF:  # `ㅋ` stays a letter of its own
        char = _ASCII_FORMS.get(plain, plain)
    kind = _kind(char)
    _LOWERED[ord(char)] = ord("0" if kind == DIGIT else char.lower()[0])
    _DESCRIPTIONS[code] = kind << _KIND_SHIFT | ord(char)


def _describe(codes: np.ndarray) -> np.ndarray:
    described = _DESCRIPTIONS.take(codes)
    if described.all():
        return described
    for code in set(codes[described == 0].tolist()):
        _learn(code)
    return _DESCRIPTIONS.take(codes)


class Characters(Struct):
    """The visible characters of several texts, end to end. Whitespace survives only in `gaps`."""

    codes: np.ndarray
    kinds: np.ndarray
    gaps: np.ndarray
    """What stands before each character, and a last BREAK. A text starts at a BREAK."""
    starts: np.ndarray
    ends: np.ndarray
    """Each character's span in the texts joined by single line ends."""
    origins: np.ndarray
    """Each text's start in that joined text."""
    bounds: np.ndarray
    """Text `i` holds the characters from `bounds[i]` up to `bounds[i + 1]`."""
    text: str
    """That joined text, with any markup hidden."""

    def lowered(self, places: np.ndarray | None = None) -> np.ndarray:
        """The codes in lower case, with every digit as `0`."""
        return _LOWERED.take(self.codes if places is None else self.codes.take(places))

    def spelt(self) -> str:
        """All the characters, with no spaces."""
        return self.codes.tobytes().decode("utf-32-le", "surrogatepass")

    def texts(self, *, lowered: bool = False) -> list[str]:
        """Each text, with single spaces."""
        separators = np.array([0, *[ord(" ")] * PARTING, ord("\n")], np.uint32).take(self.gaps[1:])
        codes = np.column_stack([self.lowered() if lowered else self.codes, separators]).ravel()
        lines = iter(codes[codes > 0].tobytes().decode("utf-32-le", "surrogatepass").split("\n"))
        return [next(lines) if size else "" for size in np.diff(self.bounds).tolist()]

    def select(self, texts: np.ndarray) -> "Characters":
        """Only the given texts."""
        firsts, lasts = self.bounds.take(texts), self.bounds.take(texts + 1)
        kept = ranges(firsts, lasts - firsts)
        return Characters(
            self.codes.take(kept),
            self.kinds.take(kept),
            np.append(self.gaps.take(kept), np.uint8(BREAK)),
            self.starts.take(kept),
            self.ends.take(kept),
            self.origins.take(texts),
            np.append(0, np.cumsum(lasts - firsts)),
            self.text,
        )


def normalise(texts: Sequence[str]) -> Characters:
    """Compose to NFC, fold typographic forms to plain ones, and drop markup and what is invisible."""
    text = without_markup("\n".join(texts))
    padded = f"\n{text}\n"
    written = np.frombuffer(padded.encode("utf-32-le", "surrogatepass"), np.uint32)
    described = _describe(written)
    kinds = (described >> _KIND_SHIFT).astype(np.uint8)
    visible = (kinds > MARK).nonzero()[0]
    starts, ends, codes = visible - 1, visible, described.take(visible)
    gaps = np.concatenate([kinds.take(starts) == SPACE, [True]]).view(np.uint8)
    if len(hidden := (kinds - np.uint8(IGNORED) <= MARK - IGNORED).nonzero()[0]):
        ends = _mend_around_hidden(padded, kinds, hidden, visible, codes, gaps)
    origins = np.zeros(len(texts) + 1, np.int64)
    (np.fromiter(map(len, texts), np.int64, len(texts)) + 1).cumsum(out=origins[1:])
    kinds, bounds = (codes >> _KIND_SHIFT).astype(np.uint8), starts.searchsorted(origins)
    chars = Characters(codes & _CODE_MASK, kinds, gaps, starts, ends, origins[:-1], bounds, text)
    _widen_gaps(chars, written[1:-1])
    return chars


def _mend_around_hidden(
    padded: str,
    kinds: np.ndarray,
    hidden: np.ndarray,
    visible: np.ndarray,
    codes: np.ndarray,
    gaps: np.ndarray,
) -> np.ndarray:
    """Join marks to their letters, and look through invisible characters for a space. Gives the `ends`."""
    runs = hidden[np.append(True, np.diff(hidden) > 1)]
    gaps[visible.searchsorted(runs[kinds.take(runs - 1) == SPACE])] = BLANK
    marks, ends = hidden[kinds.take(hidden) == MARK], visible.copy()
    if len(marks):
        apart = np.diff(marks) > 1
        first, last = marks[np.append(True, apart)] - 1, marks[np.append(apart, True)]
        first, last = first[kinds.take(first) > MARK], last[kinds.take(first) > MARK]
        letters = visible.searchsorted(first)
        codes[letters], ends[letters] = _compose(padded, first, last + 1), last
    return ends


def _following(chars: Characters, written: np.ndarray, wanted: str) -> np.ndarray:
    """The first visible character from each place where one of some rare characters is written."""
    present = [written == ord(each) for each in wanted if each in chars.text]
    return chars.starts.searchsorted(np.logical_or.reduce(present).nonzero()[0]) if present else _NOWHERE


def _widen_gaps(chars: Characters, written: np.ndarray) -> None:
    """Tell apart the gaps that are more than a space. `written` is the codes of `chars.text`."""
    gaps = chars.gaps
    if len(wide := (chars.starts[1:] - chars.ends[:-1] > 2).nonzero()[0]):
        is_spaces = (written.take(chars.ends.take(wide)[:, None] + [0, 1, 2]) == ord(" ")).all(axis=1)
        gaps[wide[is_spaces] + 1] = WIDE
    gaps[chars.bounds] = BREAK
    if len(dashes := _following(chars, written, "—―–")):
        is_range = written.take(chars.starts.take(dashes)) == ord("–")  # `1990–95`, `Paris–Lyon`
        goes_on = (chars.kinds.take(dashes + 1, mode="clip") == LOWER) & (gaps.take(dashes + 1) != BREAK)
        dashes = dashes[~is_range | goes_on]
        np.maximum.at(gaps, np.append(dashes, dashes + 1), BLANK)
    lines, tabs = _following(chars, written, _LINE_ENDS), _following(chars, written, _PARTERS)
    lines, tabs = lines[gaps.take(lines) != BREAK], tabs[gaps.take(tabs) != BREAK]
    if not len(lines):
        gaps[tabs] = PARTING
        return
    gaps[lines] = NEWLINE
    cells = tabs[gaps.take(tabs) != NEWLINE]
    gaps[lines[1:][np.diff(lines) == 0]] = gaps[tabs] = PARTING
    judge_line_breaks(chars.kinds, gaps, cells)


def _compose(text: str, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Describe each letter with its marks as one character; marks that don't compose are dropped."""
    clusters = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    composed = {cluster: ord(unicodedata.normalize("NFC", cluster[:4])[0]) for cluster in set(clusters)}
    return _describe(np.fromiter(map(composed.__getitem__, clusters), np.uint32, len(clusters)))


def fold(texts: Sequence[str]) -> list[str]:
    """The texts as the featuriser reads them: normalised, lower case, digits as `0`, single spaces."""
    return normalise(texts).texts(lowered=True)
