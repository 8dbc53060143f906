import unicodedata

import numpy as np
import pytest

import nertool
from nertool.tagging.names import Names
from nertool.tagging.spans import Spans
from nertool.text.batch import Batch

LISTED = "Ana|Ana Ruiz|AT&T|C++|O'Neill|Zoë|한국|한빛소프트|새봄 제약|김 솔|Google"


def marked(text):
    listed = LISTED.split("|")
    found = Names((1, name, "X") for name in listed)(Batch.of_texts([text]), Spans.join([]))
    for start, end in zip(found.starts[::-1], found.ends[::-1], strict=True):
        text = f"{text[:start]}<{text[start:end]}>{text[end:]}"
    return text


@pytest.mark.parametrize(
    "wanted",
    [
        "<Ana Ruiz> met <Ana>, and <Ana>'s son.",
        "<Ana\u00a0 Ruiz> but not AnaRuiz, Anatolia, Ana2, ana or ANA",
        "<AT&T> hires <C++> staff, says <O’Neill>",
        unicodedata.normalize("NFD", "<Zoë>, Zoe, <한국>에서"),
        "<한국>은 <한국>에서는 <한국>으로부터 <한국>이었다 <한국>입니다 (<한국>)",
        "<한국>에겐 <한국>으로선 <한국>까지만 <한국>이었습니다 <한국>과의 <한국>인데",
        "한국어 한국인삼 대한국 한국인 한국인이 한국도로",
        "<한빛 소프트>가 <새봄제약>을 샀다",
        "<김 솔>씨는 <김솔>이 아니다",
        "한 국가의 수도",
        "<Google>이 <Google>에서도",
        "",
    ],
)
def test_whole_words_match_in_their_own_case_and_without_particles(wanted):
    assert marked(wanted.replace("<", "").replace(">", "")) == wanted


def test_no_name_spans_two_lines():
    found = Names([(1, "Ana Ruiz", "X")])(Batch.of_texts(["Ana", "Ruiz"]), Spans.join([]))
    assert len(found.starts) == 0


def test_a_name_replaces_only_the_entities_that_it_overlaps():
    model = Spans(
        np.array([0, 2, 9]), np.array([1, 6, 12]), np.array(["A", "B", "C"], object), np.full(3, 0.5)
    )
    found = Names([(1, "Ana Ruiz", "X")])(Batch.of_texts(["(Ana Ruiz)ab"]), model)
    assert list(zip(*found, strict=True)) == [(0, 1, "A", 0.5), (1, 9, "X", 1), (9, 12, "C", 0.5)]


def test_names_win_over_the_model_in_both_languages(tmp_path):
    (tmp_path / "names.csv").write_text("Lima,PORT\n부산,PORT\n", encoding="utf-8")
    documents = nertool.load("builtin", names=tmp_path / "names.csv").tag(
        ["Ana Ruiz flew to Lima.", "부산에서"]
    )
    assert documents[0].entities[0][:2] == ("Ana Ruiz", "PER")
    assert [each.entities[-1] for each in documents] == [
        ("Lima", "PORT", 17, 21, 1),
        ("부산", "PORT", 0, 2, 1),
    ]


def test_a_name_with_two_labels_is_refused(tmp_path):
    (tmp_path / "names.csv").write_text("Lima,LOC\n새봄 제약,ORG\n새봄제약,PER\n", encoding="utf-8")
    with pytest.raises(nertool.NertoolError, match=r"names.csv:3: .* PER here and ORG"):
        Names.read(tmp_path / "names.csv")


def test_a_name_is_read_through_markup_but_not_across_a_tab_or_a_blank_line():
    assert marked("AT&amp;T, Ana&nbsp;Ruiz®") == "<AT&amp;T>, <Ana&nbsp;Ruiz>®"
    assert marked("Ana\tRuiz, Ana\n\nRuiz") == "<Ana>\tRuiz, <Ana>\n\nRuiz"
