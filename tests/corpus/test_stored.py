import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from nertool.corpus.stored import SPLITS, VECTORS, PreparedCorpus, write_corpus
from nertool.document import Document, Entity
from nertool.errors import NertoolError
from nertool.text.tokens import Token

STORED = Path(__file__).parent / "stored-format-1"
ABOUT = {"lang": "ko", "unit": "morpheme", "starter": False}
MORPHEMES = [("목포", 0, 2, "NNP"), ("에", 2, 3, "JKB"), ("가", 4, 5, "VV"), ("ㄴ다", 5, 6, "EF")]
CONTENT = {
    "train": [
        Document(
            "목포에 간다", [Entity("목포", "LC", 0, 2)], "ko", [Token(*m) for m in MORPHEMES], "0", "a.txt", 3
        )
    ],
    "valid": [Document("😀\u2028수아\n", [Entity("수아", "PS", 2, 4)], "ko")],
    "test": [],
}


def written(folder, content=CONTENT):
    folder.mkdir(exist_ok=True)
    write_corpus(folder, content, **ABOUT)
    return PreparedCorpus.open(folder)


@pytest.mark.parametrize("name", ["stored-format-1", "stored-format-2"])
def test_a_corpus_of_an_earlier_format_still_reads_the_same(name):
    corpus = PreparedCorpus.open(STORED.with_name(name))
    assert (corpus.name, corpus.lang, corpus.unit) == (name, "ko", "morpheme")
    assert (corpus.labels, corpus.vectors, corpus.gazetteer) == (["LC", "PS"], None, None)
    assert {name: corpus.split(name) for name in SPLITS} == CONTENT


def test_round_trip(tmp_path):
    corpus = written(tmp_path)
    assert {name: corpus.split(name) for name in SPLITS} == CONTENT


def test_unknown_stretches_are_stored_and_change_the_digest(tmp_path):
    content = CONTENT | {"train": [replace(CONTENT["train"][0], unknown=[(4, 6)])]}
    corpus = written(tmp_path, content)
    assert (corpus.config.format, corpus.split("train")) == (3, content["train"])
    assert corpus.config.digest != PreparedCorpus.open(STORED).config.digest
    released = PreparedCorpus.open(STORED.with_name("stored-format-3"))
    assert {name: released.split(name) for name in SPLITS} == content


def test_the_digest_follows_the_content_and_not_its_origin(tmp_path):
    digest = PreparedCorpus.open(STORED).config.digest
    first = CONTENT["train"][0]
    assert (
        written(tmp_path / "a", CONTENT | {"train": [replace(first, file="b", group="b#1")]}).config.digest
        == digest
    )
    assert written(tmp_path / "b", CONTENT | {"train": [replace(first, entities=[])]}).config.digest != digest
    (tmp_path / "c").mkdir()
    (tmp_path / "c" / VECTORS).write_bytes(b"table")
    with_vectors = written(tmp_path / "c")
    assert with_vectors.config.digest != digest and with_vectors.vectors == tmp_path / "c" / VECTORS


@pytest.mark.parametrize("name", ["corpus.json", "train.jsonl"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:30])])
def test_a_cut_short_folder_says_so(tmp_path, name, damage):
    damage(shutil.copytree(STORED, tmp_path / "copy") / name)
    with pytest.raises(NertoolError, match=f"not a whole corpus: {name}"):
        PreparedCorpus.open(tmp_path / "copy")


def test_a_newer_format_says_so(tmp_path):
    (tmp_path / "corpus.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(NertoolError, match="newer nertool"):
        PreparedCorpus.open(tmp_path)
