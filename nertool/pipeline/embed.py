"""word2vec vectors from raw text."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from nertool.atomic import atomic_file, in_temporary_folder
from nertool.cores import usable_cores
from nertool.errors import NertoolError, require
from nertool.features.spelling import SPACE_SIGN
from nertool.features.vector_files import Vectors
from nertool.features.vectors import vector_table
from nertool.formats.options import EncodingName
from nertool.settings import Count, Flag, Natural, Settings
from nertool.streaming.blocks import read_texts
from nertool.text.kinds import BREAK
from nertool.text.normalise import fold, normalise
from nertool.text.units import word_units

_BATCH = 2000  # lines


class EmbedSettings(Settings, frozen=True, kw_only=True):
    files: Annotated[list[str], Flag("Raw text, in any format that `tag` reads.", argument=True)]
    out: Annotated[str, Flag("A new .vec or .txt file, or a .safetensors table.")] = "vectors.vec"
    unit: Annotated[
        Literal["word", "morpheme", "bigram"], Flag("Words, Korean morphemes, or pairs of syllables.")
    ] = "word"
    dimensions: Annotated[Count, Flag("Numbers in a vector.")] = 64
    window: Annotated[Count, Flag("Units of context on each side.")] = 3
    epochs: Annotated[Count, Flag("Passes over the text.")] = 5
    min_count: Annotated[Count, Flag("Rarer units get no vector.")] = 5
    max_words: Annotated[Count, Flag("The most units to keep.")] = 200_000
    seed: Annotated[Natural, Flag("With --threads 1, it fixes the result.")] = 1
    threads: Annotated[Count | None, Flag("[default: all cores]")] = None
    encoding: EncodingName = "utf-8"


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


def _sentences(files: list[Path], settings: EmbedSettings) -> Iterator[str]:
    split = _morphemes() if settings.unit == "morpheme" else _bigrams if settings.unit == "bigram" else _words
    for file in files:
        lines = (line for text in read_texts(file, settings.encoding) for line in text.split("\n"))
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
    files, corpus = [Path(file).absolute() for file in settings.files], Path("units.txt")
    with in_temporary_folder():
        with corpus.open("w", encoding="utf-8", errors="replace") as stream:
            stream.writelines(_sentences(files, settings))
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
