import csv
import io
import json
import random

import pytest

from nertool.document import Document, Entity
from nertool.errors import NertoolError
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file
from nertool.formats.registry import READABLE, WRITABLE
from nertool.formats.writing import write_documents

PIECES = [
    *["Ana", "Lima", "부산", "에서", "U.S.", "O", "B-52", "7", "text", "label", " ", " ", " "] * 3,
    *"\t\n\r#=-'\",<>:😀\u00a0\u200b\u0301\ufeff\u2028\x00", "# text = ", "-DOCSTART-", ":PS>",
]  # fmt: skip


def random_document(rng):
    text = "".join(rng.choices(PIECES, k=rng.randint(1, 7))) + rng.choice("ab다")
    cuts = sorted(rng.choices(range(len(text) + 1), k=4))
    spans = [
        (start, end)
        for start, end in (cuts[:2], cuts[2:])
        if text[start:end] == text[start:end].strip() != ""
    ]
    labels = ["PER", "LOC", "creative-work"]
    return Document(text, [Entity(text[start:end], rng.choice(labels), start, end) for start, end in spans])


@pytest.mark.parametrize("format", [name for name in WRITABLE if name in READABLE and name != "html"])
def test_a_round_trip_changes_no_text_or_span_or_is_refused(tmp_path, format):
    rng, refused = random.Random(format), 0
    field = "predictions" if format == "label-studio" else None
    for _ in range(250):
        documents = [random_document(rng) for _ in range(rng.randint(1, 2))]
        try:
            (tmp_path / "corpus").write_bytes(write_documents(documents, format))
        except NertoolError:
            refused += 1
            continue
        again = read_file(tmp_path / "corpus", ReadOptions(input=format, label_field=field)).documents
        assert [(each.text, each.entities) for each in again] == [
            (each.text, each.entities) for each in documents
        ]
    assert refused <= (
        0 if format in ("jsonl", "json", "csv", "tsv", "tokens", "label-studio", "spacy") else 150
    )


def test_jsonl_keeps_every_other_field(tmp_path):
    entity = {"text": "Lima", "label": "LOC", "start": 0, "end": 4, "id": 9}
    record = {"text": "Lima", "lang": "es", "entities": [entity], "id": 2**70, "meta": {"a": [None, 0.1]}}
    (tmp_path / "corpus").write_text(json.dumps(record))
    assert json.loads(write_documents(read_file(tmp_path / "corpus").documents, "jsonl")) == record


def test_jsonl_names_the_language_and_has_no_scores():
    assert json.loads(
        write_documents([Document("부산에서", [Entity("부산", "LOC", 0, 2, 0.5)])], "jsonl")
    ) == {
        "text": "부산에서",
        "lang": "ko",
        "entities": [{"text": "부산", "label": "LOC", "start": 0, "end": 2}],
    }


def test_conll_splits_a_word_at_a_span():
    content = write_documents([Document("부산에서 왔다.", [Entity("부산", "LOC", 0, 2)])], "conll").decode()
    assert content == "# text = 부산에서 왔다.\n부산\tB-LOC\n에서\tO\n왔다\tO\n.\tO\n\n"


def test_conll_keeps_tokens_parts_of_speech_and_articles(tmp_path):
    content = b"-DOCSTART-\t-X-\tO\n\nLima-based\tJJ\tB-MISC\nfirm\tNN\tO\n\n" * 2
    (tmp_path / "corpus").write_bytes(content)
    assert write_documents(read_file(tmp_path / "corpus").documents, "conll") == content


def test_csv_opens_as_text_in_a_spreadsheet():
    content = write_documents([Document("=SUM(A1)", extra={"@note": "+A1"})], "csv").decode()
    assert list(csv.reader(io.StringIO(content))) == [
        ["\ufefftext", "lang", "entities", "'@note"],
        ["'=SUM(A1)", "en", "[]", "'+A1"],
    ]


def test_a_refusal_names_the_document():
    with pytest.raises(NertoolError, match=r"a\.jsonl:2: the inline format can't hold a line break"):
        write_documents([Document("fine"), Document("two\nlines", file="a.jsonl", line=2)], "inline")
