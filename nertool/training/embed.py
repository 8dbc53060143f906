"""word2vec vectors from raw text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nertool.errors import NertoolError, require
from nertool.text.files import read_lines
from nertool.text.normalise import fold

SPACE_SIGN = "▁"


@dataclass(frozen=True)
class EmbedSettings:
    unit: str = "word"
    dimensions: int = 64
    window: int = 3
    epochs: int = 5
    min_count: int = 5
    max_words: int = 200_000
    seed: int = 1
    threads: int = 1


def _bigrams(lines: list[str]) -> list[str]:
    padded = (f" {line} ".replace(" ", SPACE_SIGN) for line in fold(lines) if line)
    return [" ".join(map(str.__add__, line, line[1:])) for line in padded]


def _morphemes() -> Callable[[list[str]], list[str]]:
    require("data", "mecab")
    from mecab import MeCab

    analyser = MeCab()
    return lambda lines: [" ".join(analyser.morphs(line)) for line in fold(lines) if line]


def word2vec(files: Sequence[Path], settings: EmbedSettings) -> Any:
    from gensim.models import Word2Vec

    split = _morphemes() if settings.unit == "morpheme" else _bigrams
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "units.txt")
        with corpus.open("w", encoding="utf-8", errors="replace") as stream:
            for file in files:
                lines = read_lines(file)
                while batch := list(islice(lines, 2000)):
                    stream.writelines(line + "\n" for line in split(batch))
        model = Word2Vec(
            corpus_file=str(corpus),
            sg=1,
            vector_size=settings.dimensions,
            window=settings.window,
            epochs=settings.epochs,
            min_count=settings.min_count,
            max_final_vocab=settings.max_words,
            sample=1e-4,
            seed=settings.seed,
            workers=settings.threads,
        )
    return model.wv
