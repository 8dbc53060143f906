"""A batch of texts as arrays of normalised characters, with the way back to the original offsets."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nertool.text.arrays import ranges

# Kinds of character. Those from LOWER up make words.
SPACE, IGNORED, MARK, SYMBOL, LOWER, UPPER, DIGIT, HANGUL, HANJA, FOREIGN = range(1, 11)
# What stands before a character.
JOINED, BLANK, BREAK = range(3)

_ASCII_FORMS = {
    **dict.fromkeys("‘’‚‛′´`ʼ", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("…。", "."),
    "ㆍ": "·",
}
_CODE_MASK = 0x1FFFFF
_KIND_SHIFT = 24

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
    char = _ASCII_FORMS.get(chr(code), chr(code))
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


@dataclass(slots=True)
class Characters:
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

    def lowered(self) -> np.ndarray:
        """The codes in lower case, with every digit as `0`."""
        return _LOWERED.take(self.codes)

    def spelt(self) -> str:
        """All the characters, with no spaces."""
        return self.codes.tobytes().decode("utf-32-le", "surrogatepass")

    def texts(self, *, lowered: bool = False) -> list[str]:
        """Each text, with single spaces."""
        separators = np.array([0, ord(" "), ord("\n")], np.uint32).take(self.gaps[1:])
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
        )


def normalise(texts: Sequence[str]) -> Characters:
    """Compose to NFC, fold typographic forms to plain ones and drop what is invisible."""
    joined = "\n" + "\n".join(texts) + "\n"
    described = _describe(np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32))
    kinds = (described >> _KIND_SHIFT).astype(np.uint8)
    visible = (kinds > MARK).nonzero()[0]
    spaced = kinds == SPACE
    ends = visible
    if ((kinds == MARK) | (kinds == IGNORED)).any():
        unmarked = (kinds != MARK).nonzero()[0]
        ends = unmarked[1:][kinds.take(unmarked[:-1]) > MARK] - 1
        marked = ends > visible
        described[visible[marked]] = _compose(joined, visible[marked], ends[marked] + 1)
        spaces_before = np.cumsum(spaced).take(visible)
        gaps = np.diff(spaces_before, prepend=0, append=0) > 0
    else:
        gaps = np.append(spaced.take(visible - 1), True)
    described = described.take(visible)
    origins = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, out=origins[1:])
    starts = visible - 1
    bounds = starts.searchsorted(origins)
    gaps = gaps.astype(np.uint8)
    gaps[bounds] = BREAK
    kinds = (described >> _KIND_SHIFT).astype(np.uint8)
    return Characters(described & _CODE_MASK, kinds, gaps, starts, ends, origins[:-1], bounds)


def _compose(text: str, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Describe each letter with its marks as one character; marks that don't compose are dropped."""
    clusters = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    composed = {cluster: ord(unicodedata.normalize("NFC", cluster[:4])[0]) for cluster in set(clusters)}
    return _describe(np.fromiter(map(composed.__getitem__, clusters), np.uint32, len(clusters)))


def fold(texts: Sequence[str]) -> list[str]:
    """The texts as the featuriser reads them: normalised, lower case, digits as `0`, single spaces."""
    return normalise(texts).texts(lowered=True)
