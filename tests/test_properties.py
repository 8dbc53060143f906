"""Seeded property tests of the readers, the offsets and the tokeniser."""

import csv
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nertool.document import Document, Entity
from nertool.errors import NertoolError
from nertool.formats.common.dialect import Dialect, TabDialect
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file
from nertool.formats.writing import write_documents
from nertool.text.units import word_tokens
from nertool.text.words import ABBREVIATIONS, CLITICS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
any_text = st.text(st.characters(codec="utf-8"), min_size=1, max_size=20)


def made_of(*pieces, size=12):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


@st.composite
def documents(draw, texts=any_text):
    text = draw(texts) + "x"
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), min_size=4, max_size=4)))
    spans = [(i, j) for i, j in (cuts[:2], cuts[2:]) if text[i:j] == text[i:j].strip() != ""]
    return Document(text, [Entity(text[i:j], "PER", i, j) for i, j in spans])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "corpus"


@pytest.mark.parametrize("format", ["jsonl", "json", "csv", "tokens", "conll"])
@seeded
@given(document=documents())
def test_what_is_written_reads_back_the_same(path, format, document):
    path.write_bytes(write_documents([document], format))
    (again,) = read_file(path, ReadOptions(input=format)).documents
    assert (again.text, again.entities) == (document.text, document.entities)


@seeded
@given(content=made_of(*'\t\n\r ,;"#<>:[]{}', "O", "B-PER", "Ana", "text", "label", "0", "부", size=30))
def test_any_file_is_read_or_refused_by_name(path, content):
    path.write_bytes(content.encode())
    try:
        found = read_file(path).documents
    except NertoolError as error:
        assert str(path) in str(error)
    else:
        assert all(e.text == each.text[e.start : e.end] for each in found for e in each.entities)


@pytest.mark.parametrize(
    "dialect", [Dialect(","), Dialect(";"), TabDialect(3)], ids=["comma", "semicolon", "tab"]
)
@seeded
@given(
    rows=st.lists(
        st.lists(made_of(*'a ,;"\n', "\r\n", size=5), min_size=3, max_size=3), min_size=1, max_size=4
    ),
    at=st.integers(0, 60),
)
def test_rows_are_those_of_the_csv_module_wherever_a_block_ends(dialect, rows, at):
    csv.writer(saved := io.StringIO(), delimiter=dialect.delimiter).writerows(rows)
    data = saved.getvalue().encode()
    cut = dialect.cut(data[:at])
    blocks = data[:cut].decode(), data[cut:].decode()
    assert [dialect.cells(raw) for block in blocks for _, raw in dialect.split(block, 1)] == rows


@seeded
@given(document=documents(made_of("Ana", " ", "😀", "부산", "𝒳")))
def test_offsets_in_utf16_units_are_converted(path, document):
    def units(offset):
        return len(document.text[:offset].encode("utf-16-le")) // 2

    spans = [[units(each.start), units(each.end), each.label] for each in document.entities]
    path.write_text(json.dumps({"text": document.text, "label": spans}))
    assert read_file(path, ReadOptions(offsets="utf-16")).documents[0].entities == document.entities


@seeded
@given(text=any_text)
def test_words_are_in_order_and_spell_their_spans(text):
    (words,) = word_tokens([text])
    assert all(word.form == text[word.start : word.end] != "" for word in words)
    offsets = [offset for word in words for offset in (word.start, word.end)]
    assert offsets == sorted(offsets)


def listed(words):
    return "(?i:" + "|".join(words.split()) + ")"


# The tokeniser's rules as one plain regular expression, which matches a single word.
CLITIC = rf"'{listed(CLITICS)}(?![A-Za-z0-9])"
RUN = "[A-Za-z0-9]++"
JOINER = (
    r"(?<=[0-9])[.,:](?=[0-9])"
    rf"|(?<=[A-Za-z])(?:[&_]|(?!{CLITIC})')(?=[A-Za-z])"
    r"|(?<=[A-Za-z])\.(?=[a-z]|[A-Z](?![A-Za-z0-9]))"
)
LAST_RUN = rf"(?:{listed(ABBREVIATIONS)}\.(?!\.)|(?<!')[A-Za-z]\.(?!\.)|{RUN})"
WORD = re.compile(
    rf"(?:{CLITIC}(?:{JOINER})?|(?=[A-Za-z0-9]))(?:(?<![A-Za-z0-9])(?:{RUN}(?:{JOINER}))*{LAST_RUN})?|(\S)\1*"
)
NUMBER_AFTER_WORD = re.compile("(?<=[A-Za-z][a-z])(?=[0-9])")  # where that word is cut once more


@settings(seeded, max_examples=600)
@given(text=made_of("Mr", "U", "S", "s", "ll", "Ana", "co", "3", "14", " ", " ", *".,:'&_-"))
def test_the_tokeniser_agrees_with_a_plain_regular_expression(text):
    text += " end"
    wanted = [part for word in WORD.finditer(text) for part in NUMBER_AFTER_WORD.split(word[0])]
    assert [word.form for word in word_tokens([text])[0]] == wanted
