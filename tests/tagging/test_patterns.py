"""The pattern labels beside a model's own, and the user's expressions."""

import json
import pickle
import shutil
import subprocess
import sys

import msgspec
import pytest

import nertool
from nertool.resources import data_folder
from nertool.tagging.config import ModelConfig
from nertool.tagging.identifiers import LABELS
from nertool.tagging.patterns import Identifiers, Patterns
from nertool.tagging.spans import Spans
from nertool.text.batch import Batch

LINE = "Ana Ruiz wrote from Tom.Baker@example.com about https://example.com/London/Toyota on 202-555-0143."
ADDRESSES = [
    ("Tom.Baker@example.com", "EMAIL"),
    ("https://example.com/London/Toyota", "URL"),
    ("202-555-0143", "PHONE"),
]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """The bundled English model with the pattern labels, and without them as a user's would be."""
    root = tmp_path_factory.mktemp("patterns")
    for name, identifiers in [("with", list(LABELS)), ("without", [])]:
        folder = shutil.copytree(data_folder("bundled") / "en", root / name)
        msgspec.structs.replace(ModelConfig.read(folder), identifiers=identifiers).write(folder)
    return root


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "patterns.tsv").write_text(content, encoding="utf-8")
        return tmp_path / "patterns.tsv"

    return write


def pairs(document):
    assert all(document.text[each.start : each.end] == each.text for each in document.entities)
    return [each[:2] for each in document.entities]


def test_an_address_is_one_entity_with_nothing_inside_it(models):
    document = nertool.load(models / "with")(LINE)
    assert pairs(document) == [("Ana Ruiz", "PER"), *ADDRESSES]
    assert [each.score for each in document.entities[1:]] == [1, 1, 1]


@pytest.mark.filterwarnings("ignore:The Korean model")
def test_pattern_labels_can_be_chosen_and_hold_in_any_language(models):
    tagger = nertool.load([models / "with", "builtin"], labels="EMAIL,PER")
    assert pairs(tagger(LINE)) == [("Ana Ruiz", "PER"), ADDRESSES[0]]
    document = tagger("Пишите нам сегодня по адресу a@example.com")
    assert (document.lang, pairs(document)) == ("und", [("a@example.com", "EMAIL")])


def test_a_users_model_has_only_its_own_labels(models):
    found = pairs(nertool.load(models / "without")(LINE))
    assert found[0] == ("Ana Ruiz", "PER")
    assert not {label for _, label in found} & set(LABELS)
    assert not [text for text, _ in found for whole, _ in ADDRESSES if text in whole and text != whole]
    with pytest.raises(nertool.NertoolError, match="no label 'EMAIL'"):
        nertool.load(models / "without", labels="EMAIL")


def test_a_users_model_may_tag_a_whole_address_but_no_piece_of_one():
    batch, _ = Batch.of_texts(["Ana ana@example.com tom@example.com x ed@example.com"]).by_language()
    own = Spans.of([(0, 3, "NAME"), (4, 7, "NAME"), (20, 35, "CONTACT"), (36, 40, "NAME")])
    kept = Identifiers({"en": []})(batch, own)
    assert list(zip(kept.starts, kept.labels, strict=True)) == [(0, "NAME"), (20, "CONTACT")]


@pytest.mark.parametrize(
    ("line", "expression", "label"),
    [
        ("T-\\d{2,4}\tTICKET", r"T-\d{2,4}", "TICKET"),
        ("T-\\d{2,4},ticket", r"T-\d{2,4}", "ticket"),
        ("T-\\d+ TICKET", r"T-\d+", "TICKET"),
        ("CASE \\d+;CASE_NO", r"CASE \d+", "CASE_NO"),
        ("TICKET\tT-\\d{2,4}", r"T-\d{2,4}", "TICKET"),
        ("제\\d+호\t문서", r"제\d+호", "문서"),
    ],
)
def test_the_ways_to_write_a_line(file, line, expression, label):
    ((compiled, read),) = Patterns.read(file(f"pattern\tlabel\n# a note\n\n{line}\r\n")).expressions
    assert (compiled.pattern, read) == (expression, label)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no patterns"),
        ("# only a note\n", "holds no patterns"),
        ("a\tA\nT-\\d{2,4}\n", r"patterns.tsv:2: .*and its label"),
        ("T-(\\d+\tTICKET\n", r"patterns.tsv:1: .*not a regular expression \(missing \)"),
        ("a{99999999999999999999}\tA\n", r"patterns.tsv:1: .*not a regular expression"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(file, content, message):
    with pytest.raises(nertool.NertoolError, match=message):
        nertool.load("builtin", patterns=file(content))


def test_a_missing_or_binary_file_is_refused(tmp_path):
    (tmp_path / "binary").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\xff")
    for name, error in [("missing", FileNotFoundError), ("binary", nertool.NertoolError)]:
        with pytest.raises(error, match=name):
            nertool.load("builtin", patterns=tmp_path / name)


def test_matches_replace_what_they_overlap_and_the_earlier_or_longer_stands(file, models):
    path = file("Lima\tA\nLima \\d+\tGATE\n\\d+ at no\tB\nnoon\tC\n\\s*\tEMPTY\n\\s202-\\S+\tLINE\n")
    document = nertool.load(models / "with", patterns=path)("Ana Ruiz flew to Lima 7 at noon: 202-555-0143")
    assert pairs(document) == [
        ("Ana Ruiz", "PER"),
        ("Lima 7", "GATE"),
        ("noon", "C"),
        ("202-555-0143", "LINE"),
    ]


def test_a_pattern_sees_each_whole_text_alone_in_any_language(file):
    path = file("^T-\\d+\tFIRST\nend\\s+start\tACROSS\n")
    tagger = pickle.loads(pickle.dumps(nertool.load("builtin", patterns=path, labels="FIRST,ACROSS")))
    texts = ["", "T-1 at the end", "start T-2", "T-3 접수했습니다\n\nT-4 is at the end\n\nstart"]
    wanted = [[], [("T-1", "FIRST")], [], [("T-3", "FIRST"), ("end\n\nstart", "ACROSS")]]
    assert list(map(pairs, tagger.tag(texts))) == [pairs(tagger(text)) for text in texts] == wanted


def test_the_command_takes_patterns(file):
    def tag(content):
        command = [sys.executable, "-m", "nertool", "tag", "--model", "builtin", "--patterns", file(content)]
        return subprocess.run(command, input="see T-12\n", capture_output=True, text=True, timeout=120)

    assert json.loads(tag("T-\\d+\tTICKET\n").stdout)["entities"] == [
        {"text": "T-12", "label": "TICKET", "start": 4, "end": 8, "score": 1.0}
    ]
    refused = tag("T-[\tTICKET\n")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "patterns.tsv:1" in refused.stderr and "Traceback" not in refused.stderr
