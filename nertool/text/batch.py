"""Texts that are tagged together, with what is known of them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np
from msgspec.structs import replace

from nertool.text.arrays import owners
from nertool.text.kinds import BREAK, DIGIT, LOWER, NEWLINE
from nertool.text.language import ENGLISH, OTHER, languages
from nertool.text.normalise import Characters, normalise
from nertool.text.tokens import Token


class Text(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def tokens(self) -> list[Token] | None: ...
    @property
    def group(self) -> str | None: ...


class Batch(NamedTuple):
    texts: Sequence[str]
    chars: Characters
    tokens: Sequence[Sequence[Token] | None] | None
    """A corpus's own words or morphemes, if any text has them."""
    documents: np.ndarray
    """The number of each text's document. Only the sentences of one article share theirs."""
    langs: np.ndarray = np.empty(0, np.intp)
    """Each text's index into LANGUAGES, once that is known."""

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> Self:
        return cls(texts, normalise(texts), None, np.arange(len(texts)))

    @classmethod
    def of(cls, documents: Sequence[Text]) -> Self:
        """Neighbours in one group are one document."""
        texts, tokens = [each.text for each in documents], [each.tokens for each in documents]
        groups = [each.group for each in documents]
        numbers = np.arange(len(texts))
        if any(groups):
            pairs = zip(groups, [None, *groups], strict=False)
            numbers = np.cumsum([group is None or group != before for group, before in pairs]) - 1
        return cls(texts, normalise(texts), tokens if any(tokens) else None, numbers)

    def select(self, chosen: np.ndarray) -> "Batch":
        """Only the chosen texts. Their offsets still count in all the texts joined."""
        if len(chosen) == len(self.texts):
            return self
        indices = chosen.tolist()
        tokens = [self.tokens[index] for index in indices] if self.tokens else None
        texts = [self.texts[index] for index in indices]
        return Batch(texts, self.chars.select(chosen), tokens, self.documents.take(chosen))

    def _cut(self, bounds: np.ndarray) -> "Batch":
        """The texts in pieces, which start at these characters. Each text's own start is among them."""
        chars, whole = self.chars, owners(self.chars.bounds, bounds[:-1])
        origins = np.where(
            bounds[:-1] == chars.bounds[whole], chars.origins[whole], chars.starts[bounds[:-1]]
        )
        shifts = (origins - chars.origins[whole]).tolist()
        ends = [
            after if after > before else None for before, after in zip(shifts, [*shifts[1:], 0], strict=True)
        ]
        texts = [self.texts[index][i:j] for index, i, j in zip(whole.tolist(), shifts, ends, strict=True)]
        gaps = chars.gaps.copy()
        gaps[bounds] = BREAK
        return Batch(
            texts, replace(chars, gaps=gaps, origins=origins, bounds=bounds), None, self.documents[whole]
        )

    def by_language(self) -> tuple["Batch", np.ndarray]:
        """The texts, cut where their paragraphs change language; and each whole text's language."""
        chars = self.chars
        starts = (chars.gaps >= NEWLINE).nonzero()[0]
        if self.tokens or (chars.gaps.take(starts) == BREAK).all():
            langs = languages(self.texts, chars)
            return self._replace(langs=langs), langs
        paragraphs = self._cut(starts)
        langs, whole = languages(paragraphs.texts, paragraphs.chars), owners(chars.bounds, starts[:-1])
        letters = np.add.reduceat(
            (chars.kinds >= LOWER) & (chars.kinds != DIGIT), starts[:-1], dtype=np.int64
        )
        totals = np.zeros((len(self.texts), 3))
        np.add.at(totals, (whole, langs), letters * np.array([1, 3, 1])[langs])  # Hangul writes syllables
        main = totals.argmax(axis=1)
        # A figure says nothing of its language, and a name or a heading in Latin letters says little.
        is_silent = (letters == 0) | ((langs == ENGLISH) & (main[whole] == OTHER) & (letters < 40))
        langs = np.where(is_silent, main[whole], langs)
        changes = (chars.gaps.take(starts[:-1]) == BREAK) | (langs != np.roll(langs, 1))
        return self._cut(np.append(starts[:-1][changes], starts[-1]))._replace(langs=langs[changes]), main
