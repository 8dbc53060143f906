import random

import numpy as np
import pytest
from gensim.models import KeyedVectors

from nertool.errors import NertoolError
from nertool.features.hashing import UNKNOWN
from nertool.features.spelling import Spelling
from nertool.features.tables import Table
from nertool.pipeline.embed import EmbedSettings, embed, word2vec
from nertool.text.normalise import normalise
from nertool.text.units import syllable_units


def written(tmp_path, text):
    (path := tmp_path / "raw.txt").write_text(text, encoding="utf-8")
    return [path]


def test_words_used_alike_get_close_vectors_that_gensim_reads(tmp_path):
    choose = random.Random(0).choice
    patterns = ["we flew to {} today", "{} said so, sadly"]
    groups = [["Lima", "Oslo"], ["Ana", "Omar"]]
    lines = [patterns[n % 2].format(choose(groups[n % 2])) for n in range(20_000)]
    out = tmp_path / "v.vec"
    embed(EmbedSettings(files=written(tmp_path, "\n".join(lines)), out=out, dimensions=8, threads=1))
    vectors = KeyedVectors.load_word2vec_format(out)
    assert vectors.most_similar_to_given("Lima", ["Ana", "Omar", "Oslo"]) == "Oslo"
    assert vectors.most_similar_to_given("Ana", ["Lima", "Omar", "Oslo"]) == "Omar"
    assert "," in vectors


def test_bigrams_are_keyed_as_the_featuriser_looks_them_up(tmp_path):
    text, out = "LG가 부산에 3곳", tmp_path / "v.safetensors"
    embed(EmbedSettings(files=written(tmp_path, text), out=out, unit="bigram", dimensions=4, min_count=1))
    spelling, table = Spelling(syllable_units(normalise([text]))), Table.load(out)
    assert all(np.all(table.index.find(spelling.bigrams(side)) != UNKNOWN) for side in (-1, 1))


def test_morphemes_leave_their_particles(tmp_path):
    pytest.importorskip("mecab")
    files = written(tmp_path, "  부산에서 일한다\n\n부산을 떠났다")
    assert word2vec(EmbedSettings(files=files, unit="morpheme", min_count=2)).words == ["부산"]


def test_too_little_text_and_a_taken_name_are_refused(tmp_path):
    files, out = written(tmp_path, "one two"), tmp_path / "v.vec"
    with pytest.raises(NertoolError, match="--min-count"):
        embed(EmbedSettings(files=files, out=out))
    assert not out.exists()
    with pytest.raises(NertoolError, match="never overwrites"):
        embed(EmbedSettings(files=files, out=files[0], min_count=1))
    assert files[0].read_text() == "one two"


def test_only_the_text_of_a_record_is_embedded(tmp_path):
    (path := tmp_path / "raw.jsonl").write_text('{"id": 7, "text": "Ana left\\nLima", "entities": []}\n')
    assert sorted(word2vec(EmbedSettings(files=[path], min_count=1)).words) == ["Ana", "Lima", "left"]
