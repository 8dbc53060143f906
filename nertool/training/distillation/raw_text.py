"""Choosing the raw text that teachers label, and keeping held-out sentences out of it."""

import random
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice
from pathlib import Path

import numpy as np

from nertool.document import Document
from nertool.errors import RecordError
from nertool.features.hashing import Substrings
from nertool.formats.common.base import Unreadable
from nertool.formats.options import RecordOptions
from nertool.streaming.blocks import Blocks
from nertool.text.arrays import owners
from nertool.text.kinds import DIGIT
from nertool.text.language import detect_languages
from nertool.text.normalise import normalise
from nertool.text.sentences import sentence_starts
from nertool.text.units import word_units
from nertool.training.distillation.distill_settings import RawSource

_SHORTEST = 4  # words and marks; a shorter sentence may turn up anywhere by chance


def _texts(path: Path) -> Iterable[str]:
    for document in (
        each for batch in Blocks([path], RecordOptions()) for b in batch for each in b.documents()
    ):
        if isinstance(document, Unreadable):
            raise RecordError(document.cause, document.file or "", document.line or 0)
        yield document.text


def sample_texts(source: RawSource) -> list[str]:
    """The distinct records of a source in a seeded order, so that more `words` only add to fewer."""
    texts = [text for text in islice(_texts(Path(source.path)), source.skip, source.lines) if text.strip()]
    random.Random(0).shuffle(texts)
    if source.words:
        before = accumulate((len(text.split()) for text in texts), initial=0)
        texts = [text for text, words in zip(texts, before, strict=False) if words < source.words]
    return list(dict.fromkeys(texts))


class Exclusions:
    """Sentences that must not be learnt, whatever their case and spacing."""

    def __init__(self, documents: Sequence[Document], lang: str) -> None:
        self._lang = lang
        self._hashes = np.unique(self._hashed([document.text for document in documents])[0])

    def _hashed(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The hash of each text and of each sentence in it, with the text that each belongs to."""
        chars = normalise(texts)
        words = word_units(chars)
        hashes = Substrings(np.where(chars.kinds == DIGIT, chars.codes, chars.lowered()))
        edges = sentence_starts(words, korean=self._lang == "ko").nonzero()[0]
        long = (np.diff(edges) >= _SHORTEST).nonzero()[0]
        first = np.append(chars.bounds[:-1], words.edges[edges[long]])
        last = np.append(chars.bounds[1:], words.edges[edges[long + 1]])
        return hashes(first, last), np.append(np.arange(len(texts)), owners(words.bounds, edges[long]))

    def found_in(self, texts: Sequence[str]) -> np.ndarray:
        hashes, owner = self._hashed(texts)
        return np.bincount(owner, np.isin(hashes, self._hashes), len(texts)) > 0

    def cleaned(self, texts: Sequence[str]) -> list[str]:
        """The texts without their paragraphs that are held out or in another language."""
        lines = [text.split("\n") for text in texts]
        flat = [line for some in lines for line in some]
        kept = iter(~self.found_in(flat) & (np.array(detect_languages(flat)) == self._lang))
        return ["\n".join([line for line in some if next(kept)]) for some in lines]
