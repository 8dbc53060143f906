"""Build the default vector tables. See README.md beside this file."""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from nertool.features.gazetteer import kinds_table
from nertool.features.tables import Table
from nertool.features.vector_files import Vectors, read_vectors
from nertool.features.vectors import vector_table
from nertool.pipeline.embed import EmbedSettings, word2vec
from nertool.text.normalise import normalise
from nertool.text.source import read_lines
from nertool.text.units import word_units

FOLDER = Path(__file__).parent
_SUBWORD_WEIGHT = 1.5
_KINDS = 110
_CASED_WORDS, _NEW_WORDS = 200_000, 8_000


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


def with_new_words(vectors: Vectors, recent: Vectors) -> Vectors:
    """Put first the commonest recent words that it lacks, by the linear map that suits the shared words."""
    rows, known = {word: row for row, word in enumerate(vectors.words)}, set(map(str.lower, vectors.words))
    shared = [row for row, word in enumerate(recent.words) if word in rows]
    new = [row for row, word in enumerate(recent.words) if word[0].isalpha() and word.lower() not in known][
        :_NEW_WORDS
    ]
    source, target = _directions(recent.matrix), vectors.matrix[[rows[recent.words[row]] for row in shared]]
    mapped = source[new] @ np.linalg.lstsq(source[shared], target)[0]
    mapped *= target.std() / mapped.std()
    return Vectors([*(recent.words[row] for row in new), *vectors.words], np.vstack([mapped, vectors.matrix]))


def dbpedia_kinds(path: Path) -> Table:
    """A name that several things share goes to the one whose title needs no brackets."""
    rows = sorted((line.split("\t")[:2] for line in read_lines(path)), key=lambda row: "(" in row[0])
    commonest = Counter(kind for _, kind in rows).most_common(_KINDS)
    numbers, kinds = {kind: number for number, (kind, _) in enumerate(commonest, 1)}, {}
    for title, kind in rows:
        if kind in numbers and (name := title.partition("(")[0].strip().lower()):
            kinds.setdefault(name, numbers[kind])
    return kinds_table(kinds)


def english(data: Path) -> Iterator[tuple[str, Table]]:
    yield "en-kinds", dbpedia_kinds(data / "en/lists/dbpedia.tsv.xz")
    glove = single_words(read_vectors(data / "en/glove.6B.50d.200k.txt.xz"))
    yield "en-glove", vector_table(principal_components(glove, 50), bits=4, limit=170_000)
    cased = single_words(spacy_vectors(glove, sorted(data.glob("en/raw/*.xz"))))
    recent = [
        data / f"en/raw/{name}.jsonl.xz"
        for name in ("wiki_recent", "technology", "headlines", "current_events")
    ]
    own = word2vec(EmbedSettings(files=list(map(str, recent)), dimensions=128, epochs=5, threads=1))
    yield (
        "en-cased",
        vector_table(
            with_new_words(principal_components(cased, 192), own), bits=2, limit=_CASED_WORDS + _NEW_WORDS
        ),
    )


def _directions(matrix: np.ndarray) -> np.ndarray:
    centred = matrix - matrix.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True)


def with_subword_vectors(vectors: Vectors) -> Vectors:
    """Each vector joined with spaCy's, which comes from far more text."""
    import spacy

    theirs = spacy.load("ko_core_news_lg").vocab.vectors.get_batch(vectors.words)
    return replace(
        vectors, matrix=np.hstack([_directions(vectors.matrix), _SUBWORD_WEIGHT * _directions(theirs)])
    )


def korean(data: Path) -> Iterator[tuple[str, Table]]:
    def files(names: str) -> list[str]:
        return [str(next((data / "ko/raw").glob(f"{name}.*"))) for name in names.split()]

    # Reviews and headlines are far less text than Wikipedia, so they are read twice.
    shared = EmbedSettings(files=files("nsmc kowiki nsmc"), min_count=4, max_words=140_000, threads=1)
    bigrams = word2vec(shared.replace(unit="bigram", dimensions=64, window=4, epochs=3))
    yield "ko-bigrams", vector_table(principal_components(bigrams, 64), bits=4)
    recent = files("nsmc kowiki headlines kowiki_organisations press nsmc wikinews headlines")
    morphemes = word2vec(
        shared.replace(files=recent, unit="morpheme", dimensions=96, epochs=4, max_words=150_000)
    )
    yield "ko-morphemes", vector_table(principal_components(with_subword_vectors(morphemes), 96), bits=4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=["en", "ko"])
    parser.add_argument("--data", type=Path, default=Path("data"), help="the data folder")
    arguments = parser.parse_args()
    for name, table in (english if arguments.lang == "en" else korean)(arguments.data):
        table.save(FOLDER / f"{name}.safetensors")


if __name__ == "__main__":
    main()
