"""Build the default vector tables. See README.md beside this file."""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from nertool.features.tables import Table
from nertool.features.vector_files import Vectors, read_vectors
from nertool.features.vectors import vector_table
from nertool.pipeline.embed import EmbedSettings, word2vec
from nertool.text.normalise import normalise
from nertool.text.source import read_lines
from nertool.text.units import word_units

FOLDER = Path(__file__).parent


def single_words(vectors: Vectors) -> Vectors:
    """Drop the keys that the tokeniser would cut up, and so never look for."""
    kept = (np.diff(word_units(normalise(vectors.words)).bounds) == 1).nonzero()[0]
    return replace(vectors, words=[vectors.words[row] for row in kept], matrix=vectors.matrix[kept])


def principal_components(vectors: Vectors, count: int) -> Vectors:
    """Centre, and keep the directions in which the commonest 100,000 words vary most."""
    centred = vectors.matrix - vectors.matrix[:100_000].mean(axis=0)
    _, directions = np.linalg.eigh(centred[:100_000].T @ centred[:100_000])
    return replace(vectors, matrix=centred @ directions[:, ::-1][:, :count])


def spacy_vectors(glove: Vectors, raw_text: Iterable[Path]) -> Vectors:
    """spaCy's large vectors, likeliest first. They come in no order, so GloVe's and the text's stand in."""
    import spacy

    vocabulary = spacy.load("en_core_web_lg").vocab
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    counts = Counter(
        word for path in raw_text for line in read_lines(path) for word in re.findall(r"\w+", line)
    )
    ranks = {word: rank for rank, word in enumerate(glove.words)}

    def rarity(word: str) -> float:
        rank = ranks.get(word.lower(), 10 * len(ranks)) * (
            1 if word.istitle() else 2 if word.islower() else 6
        )
        return min(rank, len(ranks) / counts[word]) if counts[word] else rank

    words = sorted(rows, key=rarity)
    return Vectors(words, vocabulary.vectors.data[[rows[word] for word in words]])


def english(data: Path) -> Iterator[tuple[str, Table]]:
    glove = single_words(read_vectors(data / "en/glove.6B.50d.200k.txt.xz"))
    yield "en-glove", vector_table(principal_components(glove, 50), bits=4, limit=170_000)
    cased = single_words(spacy_vectors(glove, sorted(data.glob("en/raw/*.xz"))))
    yield "en-cased", vector_table(principal_components(cased, 192), bits=2, limit=205_000)


def korean(data: Path) -> Iterator[tuple[str, Table]]:
    # Reviews are a seventh of the size of Wikipedia, so they are read twice.
    files = [data / f"ko/raw/{name}.txt.xz" for name in ("nsmc", "kowiki", "nsmc")]
    shared = EmbedSettings(files=list(map(str, files)), min_count=4, max_words=140_000, threads=1)
    for name, settings in (
        ("ko-morphemes", shared.replace(unit="morpheme", dimensions=96, window=3, epochs=5)),
        ("ko-bigrams", shared.replace(unit="bigram", dimensions=64, window=4, epochs=3)),
    ):
        yield name, vector_table(principal_components(word2vec(settings), settings.dimensions), bits=4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=["en", "ko"])
    parser.add_argument("--data", type=Path, default=Path("data"), help="the data folder")
    arguments = parser.parse_args()
    for name, table in (english if arguments.lang == "en" else korean)(arguments.data):
        table.save(FOLDER / f"{name}.safetensors")


if __name__ == "__main__":
    main()
