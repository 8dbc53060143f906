"""Right spans are shifted as each kind of tool shifts them. The reader must undo that, or refuse."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nertool.errors import NertoolError
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file

NAMES = ["Ida", "Oslo", "Noor Haddad", "New South Wales", "Zoë", "IBM", "Plan B", "Al", "O'Neil", "R2"]
FILLERS = ["a", "of", "met", "left", "The", "since", "2019", ",", ".", "café", "(", ")"]
EMOJI = ["😀", "❤️", "👍🏽", "🇰🇷", "👩‍👩‍👧"]
"""Each is one grapheme."""
# How wide a word or a gap is, by each counting.
WIDTHS = {
    "codepoints": len,
    "utf-16": lambda piece: len(piece.encode("utf-16-le")) // 2,
    "graphemes": lambda piece: 1 if piece in (*EMOJI, "\r\n") else len(piece),
    "codepoints,lf": lambda piece: len(piece.replace("\r\n", "\n")),
    "utf-16,lf": lambda piece: len(piece.replace("\r\n", "\n").encode("utf-16-le")) // 2,
    "tokens": lambda piece: len(piece.split()),
}
sentences = st.lists(
    st.tuples(st.sampled_from(NAMES + FILLERS + EMOJI), st.sampled_from([" ", " ", " ", "\r\n"])),
    min_size=1,
    max_size=10,
).filter(lambda pairs: any(word in NAMES for word, _ in pairs))


def record(pairs, unit, inclusive):
    pieces = [piece for pair in pairs for piece in pair][:-1]
    spans, offset = [], 0
    for piece in pieces:
        width = WIDTHS[unit](piece)
        if piece in NAMES:
            spans.append([offset, offset + width - inclusive, "NAME"])
        offset += width
    text = "".join(pieces)
    return {"text": text, "label": spans} | ({"tokens": text.split()} if unit == "tokens" else {})


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("offsets") / "corpus.jsonl"


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("unit", WIDTHS)
@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(texts=st.lists(sentences, min_size=1, max_size=4))
def test_shifted_latin_spans_are_never_misread(path, unit, inclusive, texts):
    def names(**options):
        documents = read_file(path, ReadOptions(**options)).documents
        return [[entity.text for entity in document.entities] for document in documents]

    path.write_text("\n".join(json.dumps(record(pairs, unit, inclusive)) for pairs in texts))
    wanted = [[word for word, _ in pairs if word in NAMES] for pairs in texts]
    assert names(offsets=unit + ",inclusive" * inclusive) == wanted
    try:
        assert names() == wanted
    except NertoolError as error:
        assert "--offsets" in str(error)


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("unit", WIDTHS)
def test_a_few_sentences_settle_the_counting_and_it_is_said(read, unit, inclusive):
    lines = [
        ["👍🏽", "\r\n", "Noor Haddad", " ", "left", " ", "Oslo", " ", ".", " "],
        ["❤️", " ", "😀", " ", "Ida", " ", "met", "\r\n", "IBM", " ", "since", " ", "2019", " "],
        ["The", " ", "café", "\r\n", "of", "\r\n", "New South Wales", " "],
    ]
    reading = read([record(zip(line[::2], line[1::2], strict=True), unit, inclusive) for line in lines])
    found = [entity.text for document in reading.documents for entity in document.entities]
    assert found == ["Noor Haddad", "Oslo", "Ida", "IBM", "New South Wales"]
    flag = unit + ",inclusive" * inclusive
    assert [flag in problem.message for problem in reading.problems] == [True] * (flag != "codepoints")


def test_two_countings_that_give_whole_words_are_both_shown(read):
    with pytest.raises(NertoolError, match=r"'Bob' with --offsets codepoints, 'Ida' with --offsets utf-16"):
        read([{"text": "😀😀😀😀 Ida Bob", "label": [[9, 12, "PER"]]}])


def test_korean_is_judged_by_its_endings(names):
    text = "윤하람에게 춘천에서 다솜전자와 원주까지"
    spans = [[0, 3, "PS"], [6, 8, "LC"], [11, 15, "OG"], [17, 19, "LC"]]
    wanted = [(text, [("윤하람", "PS"), ("춘천", "LC"), ("다솜전자", "OG"), ("원주", "LC")])]
    assert names([{"text": text, "label": spans}]) == wanted
    assert names([{"text": text, "label": [[s, e - 1, label] for s, e, label in spans]}]) == wanted
    assert names([{"text": "한국인 선수", "label": [[0, 2, "LC"]]}]) == [("한국인 선수", [("한국", "LC")])]


def test_many_cut_words_are_refused_and_a_few_are_reported(read):
    right = {"text": "Then Noor Haddad left Bergen early", "label": [[5, 16, "PER"], [22, 28, "LOC"]]}
    edited = right | {"text": right["text"][2:]}
    with pytest.raises(NertoolError, match=r"4 of 4 spans cut a word.*--offsets codepoints"):
        read([edited] * 2)
    for reading in (read([edited] * 2, offsets="codepoints"), read([right] * 20 + [edited])):
        assert "cut a word" in reading.problems[0].message


def test_a_record_that_quotes_its_spans_may_count_in_its_own_way(names):
    records = [{"text": "😀 Oslo", "label": [[start, start + 4, "LOC", "Oslo"]]} for start in (2, 3)]
    assert names(records) == [("😀 Oslo", [("Oslo", "LOC")])] * 2


@pytest.mark.parametrize("flag", ["utf16", "utf-16,nfc", "", "lf,lf"])
def test_a_wrong_flag_lists_the_right_ones(flag):
    with pytest.raises(NertoolError, match="utf-16"):
        ReadOptions(offsets=flag)
