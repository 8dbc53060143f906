"""Texts that are tagged together, with what is known of them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np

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
