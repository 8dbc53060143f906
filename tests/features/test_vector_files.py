import gzip
import random
from contextlib import suppress

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors, Word2Vec

from nertool.errors import NertoolError
from nertool.features.vector_files import read_vectors

WORDS = ["the", "목포", "1996", "#", "a\u00a0b"]
MATRIX = np.random.default_rng(0).normal(size=(5, 3)).astype(np.float32)


@pytest.fixture
def keyed():
    vectors = KeyedVectors(3)
    vectors.add_vectors(WORDS, MATRIX)
    return vectors


def read(folder, text):
    (folder / "v.txt").write_bytes(text.encode())
    return read_vectors(folder / "v.txt")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.vec", {}),
        ("v.txt.gz", {"write_header": False}),
        ("v.bin", {"binary": True}),
        ("v.bin.bz2", {"binary": True}),
        ("v.kv", None),
    ],
)
def test_what_gensim_writes(tmp_path, keyed, name, options):
    path = tmp_path / name
    keyed.save(str(path)) if options is None else keyed.save_word2vec_format(str(path), **options)
    vectors = read_vectors(path)
    assert (vectors.words, vectors.senna, vectors.matrix.dtype) == (WORDS, False, np.float32)
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize("apart", [False, True], ids=["one file", "arrays apart"])
@pytest.mark.parametrize(("kind", "options"), [(Word2Vec, {}), (FastText, {"bucket": 50})])
def test_gensim_s_whole_models(tmp_path, kind, options, apart):
    model = kind([WORDS] * 5, vector_size=4, min_count=1, workers=1, **options)
    model.save(str(tmp_path / "v.model"), sep_limit=1 if apart else 10**9)
    vectors = read_vectors(tmp_path / "v.model")
    assert vectors.words == model.wv.index_to_key
    np.testing.assert_allclose(vectors.matrix, model.wv.vectors, atol=1e-6)


def test_a_pickle_is_loaded_only_by_its_extension(tmp_path, keyed):
    keyed.save(str(tmp_path / "v.txt"))
    with pytest.raises(NertoolError):
        read_vectors(tmp_path / "v.txt")


@pytest.mark.parametrize("header", ["", "4 2\r\n"])
def test_keys_with_spaces_and_untidy_lines(tmp_path, header):
    vectors = read(tmp_path, f"\ufeff{header}new york 1 2 \r\napollo 11 3 4\r\nx\t5\t6\r\ny  7  8e0\r\n\r\n")
    assert vectors.words == ["new york", "apollo 11", "x", "y"]
    assert vectors.matrix.tolist() == [[1, 2], [3, 4], [5, 6], [7, 8]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1 2\nb 1\nc 1 2\n", "v.txt:2: 1 numbers where 2"),
        ("b 1\na 1 2\nc 1 2\n", "v.txt:1: 1 numbers where 2"),
        ("a 1 2\nc 1 2\nb 0.1 0.2 0.3\n", "v.txt:3: 3 numbers where 2"),
        ("a 1 2\nc 1 2\nnew york 1\n", "v.txt:3: not a row"),
        ("a 1 2\nb nan 2\n", "'b' is not finite"),
        ("3 2\na 1 2\n", "promises 3"),
        ("just some words\n", "not word vectors"),
        ("\n", "no vectors"),
    ],
)
def test_bad_lines_are_named(tmp_path, text, message):
    with pytest.raises(NertoolError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(("lists", "numbers"), [(".", "."), ("hash", "embeddings")])
def test_senna(tmp_path, lists, numbers):
    words, matrix = tmp_path / lists / "words.lst", tmp_path / numbers / "embeddings.txt"
    for path, text in [(words, "0\nPADDING\nUNKNOWN\nthe\n"), (matrix, "1 2\n3 4\n5 6\n7 8\n")]:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    for path in (tmp_path, words, matrix):
        vectors = read_vectors(path)
        assert (vectors.words, vectors.matrix.tolist(), vectors.senna) == (
            ["0", "the"],
            [[1, 2], [7, 8]],
            True,
        )
        assert (vectors.padding.tolist(), vectors.unknown.tolist()) == ([3, 4], [5, 6])
    matrix.write_text("1 2\n")
    with pytest.raises(NertoolError, match="4 words"):
        read_vectors(tmp_path)
    matrix.unlink()
    with pytest.raises(NertoolError, match="need both"):
        read_vectors(tmp_path)


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_a_damaged_file_is_read_or_refused(tmp_path, keyed, name):
    path, rng = tmp_path / name, random.Random(0)
    keyed.save_word2vec_format(str(path), binary=name == "v.bin")
    whole = path.read_bytes()
    for _ in range(300):
        at = rng.randrange(len(whole))
        insert = bytes(rng.choices(b" \n\r\t\0-.9e\xff", k=rng.randrange(3)))
        path.write_bytes(whole[:at] + insert + whole[at + rng.choice([0, 1, 9, 999]) :])
        with suppress(NertoolError):
            vectors = read_vectors(path)
            assert len(vectors.words) == len(vectors.matrix) > 0


@pytest.mark.parametrize("name", ["v.txt.gz", "v.bin.gz"])
def test_a_compressed_file_cut_short(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(b"1 2\na 1.00 2.0\n")[:-12])
    with pytest.raises(NertoolError, match="cut short"):
        read_vectors(tmp_path / name)
