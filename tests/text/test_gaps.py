"""What stands between words: spaces, tabs, line breaks, dashes and markup."""

import random
import textwrap

import pytest

from nertool.text.kinds import BLANK, BREAK, JOINED, NEWLINE, PARTING, WIDE
from nertool.text.normalise import normalise

SIGNS = {JOINED: "", BLANK: " ", WIDE: "_", NEWLINE: "?", PARTING: "|", BREAK: ""}
ENGLISH = (
    "The harbour board met on Tuesday and agreed that the old pier at Port Ellery should be closed until "
    "engineers from Hallam Marine Surveys have seen it, although Councillor Edith Marsh argued for a delay."
)
KOREAN = (
    "항만 위원회는 화요일에 회의를 열고 낡은 부두를 안전 점검이 끝날 때까지 닫기로 했으며 일부 위원은 "
    "관광철이 지난 뒤로 미루자고 주장했지만 받아들여지지 않았다고 시청 관계자가 오늘 아침에 밝혔다."
)


def read(text):
    chars = normalise([text])
    return "".join(SIGNS[gap] + char for gap, char in zip(chars.gaps.tolist(), chars.spelt(), strict=False))


@pytest.mark.parametrize("gap", ["\t", " \t ", "\n\n", "\r\n\r\n", "\n \n", "\f", "\u2029", "\n\t"])
def test_a_tab_or_a_blank_line_parts_even_running_prose(gap):
    assert read(f"{ENGLISH[:69]}{gap}{ENGLISH[70:130]}").count("|") == 1


def test_many_spaces_are_told_from_one_or_two():
    assert read("  a b  c   d\u200b\u200b\u200be  ") == "a b c_de"


@pytest.mark.parametrize(
    "text",
    [
        "Edith Marsh\nOmar Said\nLin Wei",
        "Regards,\r\nEdith Marsh\r\nHallam Marine Surveys\r\nPort Ellery",
        "Ghent\u2028Quito\x85Accra",
        "김하늘 과장\n새봄물산\n대전",
    ],
)
def test_line_breaks_part_lists_and_signatures(text):
    assert read(text) == "|".join(text.splitlines())


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n  "])
@pytest.mark.parametrize(
    ("text", "width"), [(ENGLISH, 50), (ENGLISH, 72), (ENGLISH, 100), (KOREAN, 30), (KOREAN, 45)]
)
def test_line_breaks_in_wrapped_prose_are_spaces(text, width, end):
    assert read(end.join(textwrap.wrap(text, width))) == text


def test_a_doubtful_line_break_is_left_to_the_network():
    assert read("we went to see Edith\nMarsh at her home") == "we went to see Edith?Marsh at her home"


def test_lines_too_long_to_be_wrapped_are_paragraphs():
    assert read(f"{ENGLISH}\n{ENGLISH}") == f"{ENGLISH}|{ENGLISH}"


def test_rows_of_a_table_are_never_joined():
    rows = [
        "1\tthe parcel was left with a neighbour who lives across from Edith",
        "Marsh is the name that was written on the other parcel in the van\t2",
        "3\tsent to Ghent",
        "Quito is next on the list",
    ]
    assert read("\n".join(rows)) == "|".join(rows).replace("\t", "|")


@pytest.mark.parametrize(("start", "wanted"), [("\t", ""), ("12.\t", "12.|")])
def test_an_indented_or_numbered_paragraph_is_no_table(start, wanted):
    assert read(start + textwrap.fill(ENGLISH, 72)) == wanted + ENGLISH


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Ghent—a port―grew", "Ghent - a port - grew"),
        ("Ghent–a port", "Ghent - a port"),
        ("Ghent–Bruges, 1990–95, Ghent-based", "Ghent-Bruges, 1990-95, Ghent-based"),
    ],
)
def test_a_dash_between_clauses_is_spaced_and_a_hyphen_or_range_is_not(text, wanted):
    assert read(text) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('in <a href="/x?a=1&amp;b=2">Gh<B>ent</B></a>.', "in Ghent."),
        ("<li>Ghent</li><li>Quito<br/>Accra<!-- more --></li>", "Ghent|Quito|Accra"),
        ("Marsh<sup>2</sup>", "Marsh|2"),
        ("M&amp;S&nbsp;in Z&uuml;rich&#8212;&#x41;&rsquo;s", "M&S in Zürich - A's"),
        ("&lt;b&gt; &amp;amp;", "<b> &amp;"),
        ("a < b, c > d, <Ghent>, <a b> and R&D; &nosuch;", "a < b, c > d, <Ghent>, <a b> and R&D; &nosuch;"),
    ],
)
def test_markup_is_read_as_it_would_be_shown(text, wanted):
    assert read(text) == wanted


def test_offsets_count_the_markup():
    text = "<b>A</b>&amp;&eacute;"
    chars = normalise([text])
    assert [text[i:j] for i, j in zip(chars.starts, chars.ends, strict=True)] == ["A", "&amp;", "&eacute;"]


def test_neighbouring_texts_change_no_gap():
    rng = random.Random(0)
    pieces = [*"\n\n\t –—<>b", "   ", "<p>", "&amp;", "Marsh", "so", "서울", ENGLISH[:60]]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(9))) for _ in range(1500)]
    alone = [gap for text in texts for gap in normalise([text]).gaps[:-1].tolist()]
    assert normalise(texts).gaps[:-1].tolist() == alone
