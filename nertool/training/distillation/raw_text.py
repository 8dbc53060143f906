"""Choosing the raw text that teachers label, and keeping held-out sentences out of it."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from nertool.document import Document
from nertool.features.hashing import Substrings
from nertool.streaming.blocks import read_texts
from nertool.tagging.recogniser import Recogniser
from nertool.text.arrays import owners
from nertool.text.batch import Batch
from nertool.text.kinds import DIGIT
from nertool.text.language import detect_languages
from nertool.text.normalise import normalise
from nertool.text.sentences import sentence_starts
from nertool.text.units import word_units
from nertool.training.distillation.distill_settings import RawSource
from nertool.training.distillation.opinions import LEAST_PROBABILITY
from nertool.training.examples import chunks

_UNSURE = 0.55  # the summed variance of a sentence's candidates; two labels at even odds have 0.5
_SHORTEST = 4  # words and marks; a shorter sentence may turn up anywhere by chance


def _shuffled(source: RawSource) -> list[str]:
    records = islice(read_texts(Path(source.path)), source.skip, source.lines)
    texts = [text for text in records if text.strip()]
    random.Random(0).shuffle(texts)
    return texts


def _first_words(texts: Iterable[str], words: int | None) -> list[str]:
    """The distinct ones among the first texts that have that many words."""
    taken, count = [], 0
    for text in texts:
        if words and count >= words:
            break
        taken.append(text)
        count += len(text.split())
    return list(dict.fromkeys(taken))


def sample_texts(source: RawSource) -> list[str]:
    """The distinct records of a source in a seeded order, so that more `words` only add to fewer."""
    return _first_words(_shuffled(source), source.words)


def _unsure(texts: Sequence[str], scout: Recogniser) -> Iterator[str]:
    for some in chunks([Document(line) for text in texts for line in text.split("\n")]):
        batch = Batch.of(some)
        units, spans = scout.splitter.units(batch), scout.candidates(batch, LEAST_PROBABILITY)
        edges = scout.splitter.sentence_starts(batch, units).nonzero()[0]
        starts, ends = units.starts[edges[:-1]], units.ends[edges[1:] - 1]
        variance = np.bincount(owners(starts, spans.starts), spans.scores * (1 - spans.scores), len(starts))
        unsure, joined = variance >= _UNSURE, "\n".join(batch.texts)
        yield from (joined[start:end] for start, end in zip(starts[unsure], ends[unsure], strict=True))


def unsure_sentences(source: RawSource, scout: Recogniser) -> list[str]:
    """Those on which a teacher's time is best spent. They come from the other end than `sample_texts`."""
    return _first_words(_unsure(_shuffled(source)[::-1], scout), source.words)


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
