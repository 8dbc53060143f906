"""What the teachers label for a student, and how often each sentence is shown."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from nertool.corpus.document import Document
from nertool.errors import NertoolError
from nertool.tagging.scheme import OUTSIDE
from nertool.text.normalise import fold
from nertool.training.distillation.labelling import SHARD, Ensemble
from nertool.training.distillation.partial_gold import PartialGold
from nertool.training.distillation.raw_text import pick_sentences, sentences
from nertool.training.distillation.settings import DistillSettings, GoldSource, RawSource
from nertool.training.examples import Tagged, chunks
from nertool.training.progress import Watcher

_SURELY_OUTSIDE = 0.8


def _fingerprints(texts: list[str]) -> list[str]:
    """What is left of each text without case, spaces and the values of digits."""
    return [text.replace(" ", "") for some in chunks(texts) for text in fold(some)]


class Lessons:
    def __init__(self, ensemble: Ensemble, held_out: Sequence[Document], watcher: Watcher) -> None:
        self._ensemble, self._watcher, self._lang = ensemble, watcher, ensemble.splitter.lang
        inner = sentences((each.text for each in held_out if not each.tokens), self._lang)
        self._banned = set(_fingerprints([*(each.text for each in held_out), *(each[0] for each in inner)]))

    def _shards(
        self, source: RawSource | GoldSource, texts: list[str], labelled: Iterable[Tagged]
    ) -> Iterator[tuple[Tagged, np.ndarray]]:
        name = Path(source.path).name
        allowed = np.array([text not in self._banned for text in _fingerprints(texts)])
        self._watcher.note(f"{name}: {len(texts):,} sentences, of which {(~allowed).sum():,} are held out.")
        for start, tagged in zip(range(0, len(texts), SHARD), labelled, strict=True):
            self._watcher.advance(f"Labelling {name}", min(1, (start + SHARD) / len(texts)))
            yield tagged, allowed[start : start + SHARD][np.diff(tagged.units.bounds) > 0] * source.share

    def of(self, settings: DistillSettings) -> Iterator[tuple[Tagged, np.ndarray]]:
        """Shards of sentences, with each one's share of an epoch. Held-out sentences get none."""
        for raw in settings.raw:
            texts = pick_sentences(Path(raw.path), self._lang, raw.words, raw.lines)
            if not texts:
                raise NertoolError(f"{raw.path} has no sentence in {self._lang} of three words or more.")
            for tagged, shares in self._shards(raw, texts, self._ensemble.label(texts)):
                first = tagged.starts[:-1].nonzero()[0]
                plain = np.minimum.reduceat(tagged.targets[:, OUTSIDE], first) > _SURELY_OUTSIDE
                yield tagged, shares * np.where(plain, raw.plain, 1)
        for source in settings.gold:
            gold = PartialGold(source, self._ensemble.scheme.labels)
            yield from self._shards(
                source, [each.text for each in gold.documents], gold.label(self._ensemble)
            )
