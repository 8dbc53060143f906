"""word2vec vectors from raw text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from nertool.atomic import atomic_file
from nertool.cores import usable_cores
from nertool.errors import NertoolError, require
from nertool.features.spelling import SPACE_SIGN
from nertool.features.vector_files import Vectors
from nertool.features.vectors import vector_table
from nertool.text.files import read_lines
from nertool.text.normalise import BREAK, fold, normalise
from nertool.text.units import word_units

_BATCH = 2000  # lines


@dataclass(frozen=True)
class EmbedSettings:
    """The arguments of `nertool embed`."""

    files: Sequence[str | Path]
    out: str | Path = "vectors.vec"
    unit: str = "word"
    dimensions: int = 64
    window: int = 3
    epochs: int = 5
    min_count: int = 5
    max_words: int = 200_000
    seed: int = 1
    threads: int | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.unit not in ("word", "morpheme", "bigram"):
            raise NertoolError(f"Unknown unit {self.unit!r}. Use word, morpheme or bigram.")


def _words(lines: list[str]) -> list[str]:
    chars = normalise(lines)
    edges = word_units(chars).edges[1:]
    separators = np.where(chars.gaps[edges] == BREAK, ord("\n"), ord(" "))
    return np.insert(chars.codes, edges, separators).tobytes().decode("utf-32-le", "replace").split("\n")


def _bigrams(lines: list[str]) -> list[str]:
    padded = (f" {line} ".replace(" ", SPACE_SIGN) for line in fold(lines) if line)
    return [" ".join(map(str.__add__, line, line[1:])) for line in padded]


def _morphemes() -> Callable[[list[str]], list[str]]:
    """MeCab gives morphemes as they are written, which is how syllable models look them up."""
    require("mecab", "mecab")
    from mecab import MeCab

    analyser = MeCab()
    return lambda lines: [" ".join(analyser.morphs(line)) for line in fold(lines) if line]


def _sentences(settings: EmbedSettings) -> Iterator[str]:
    split = _morphemes() if settings.unit == "morpheme" else _bigrams if settings.unit == "bigram" else _words
    for file in settings.files:
        lines = read_lines(Path(file), settings.encoding)
        while batch := list(islice(lines, _BATCH)):
            yield from (line + "\n" for line in split(batch) if line)


def word2vec(settings: EmbedSettings) -> Vectors:
    """Skip-gram vectors, commonest first. Only one thread gives the same vectors every time."""
    require("train", "gensim")
    from gensim.models import Word2Vec

    model = Word2Vec(
        sg=1,
        sample=1e-4,
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        max_final_vocab=settings.max_words,
        seed=settings.seed,
        workers=settings.threads or usable_cores(),
    )
    with TemporaryDirectory() as folder:
        corpus = Path(folder, "units.txt")
        with corpus.open("w", encoding="utf-8", errors="replace") as stream:
            stream.writelines(_sentences(settings))
        model.build_vocab(corpus_file=str(corpus))
        if not model.wv.index_to_key:
            raise NertoolError(
                f"No {settings.unit} occurs {settings.min_count} times. Give more text, or lower --min-count."
            )
        model.train(corpus_file=str(corpus), total_words=model.corpus_total_words, epochs=settings.epochs)
    return Vectors(model.wv.index_to_key, model.wv.vectors)


def embed(settings: EmbedSettings) -> int:
    """Write a nertool table or word2vec's text format, by the file's name. Gives the number of words."""
    out = Path(settings.out)
    if out.exists():
        raise NertoolError(f"{out} exists, and nertool never overwrites. Give another --out.")
    if out.suffix not in (".safetensors", ".vec", ".txt"):
        raise NertoolError(
            f"--out {out}: end the name in .vec or .txt for text, or .safetensors for a table."
        )
    with atomic_file(out) as stream:
        vectors = word2vec(settings)
        if out.suffix == ".safetensors":
            stream.write(vector_table(vectors).to_bytes())
        else:
            row_format = "%s" + " %.5f" * settings.dimensions + "\n"
            stream.write(f"{len(vectors.words)} {settings.dimensions}\n".encode())
            for word, row in zip(vectors.words, vectors.matrix, strict=True):
                stream.write((row_format % (word, *row.tolist())).encode())
    return len(vectors.words)
