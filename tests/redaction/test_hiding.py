"""What is hidden in a text."""

import unicodedata
from pathlib import Path

import numpy as np
import pytest

import nertool
from nertool.document import Entity
from nertool.redaction.drafts import Cutter, Draft, Findings, Placeholders
from nertool.redaction.echoes import Echoes
from nertool.redaction.forms import Cell, Form, Origin
from nertool.redaction.rules import find_by_rule, with_numbers
from nertool.redaction.spool import Spool
from nertool.redaction.suspects import likely_stretches
from nertool.tagging.spans import Spans


def masked(text, spans):
    hidden = {place for start, end, _ in spans for place in range(start, end)}
    return "".join("*" if place in hidden else char for place, char in enumerate(text))


def unmarked(marked):
    """The text, and the text with what stands between bars masked."""
    pieces = marked.split("|")
    return "".join(pieces), "".join("*" * len(each) if i % 2 else each for i, each in enumerate(pieces))


@pytest.mark.parametrize(
    "marked",
    [
        "Write to |42 Maple Street, Apt 3B, Springfield, IL 62704|. Thanks.",
        "at |Flat 2, 17 Old Mill Rd, Leeds LS1 4AP| today",
        "|900 W 5th Ave\nSuite 200\nAustin, TX 78701|\nDear all",
        "at |8 rue de Rivoli, 75004 Paris| or |Hauptstraße 5, 10115 Berlin| or |PO Box 77|",
        "주소는 |서울특별시 강남구 테헤란로 152, 101동 1203호(역삼동)|입니다",
        "|경기도 성남시 분당구 판교역로235번길 12-3 한빛타워 5층|으로 오세요",
        "|부산 해운대구 우동 1408-5|에 산다. |역삼동 737번지|도",
        "|마포구 공덕동 한빛아파트 101동 1203호|에",
        "to |7\xa0Elm\xa0Lane| at once",
        "Mr |J. van der Berg| and Dr. |O'Neil| left",
        "Name: |Ayo Oke|\n성명: |남궁민수|, 담당자 : |김하늘|입니다",
        "account |110-234-567890|, passport |M12345678|, host |192.0.2.1|, 차량 |12가 3456|",
        "On 2024-03-05 at 10:30, 3 Main reasons, 1,000,000,000 people, $1234567890, 1990-1995, v1.2.3",
        "서울 강남구 학교로 3명이 갔고, 나도 집으로 5번 갔다. 부산시 물가 3% 상승",
    ],
)
def test_rules(marked):
    text, expected = unmarked(marked)
    assert masked(text, find_by_rule(text, {"PER", "LOC", "ID"})) == expected


@pytest.mark.parametrize(
    ("name", "label", "marked"),
    [
        ("Will Halden-Oke", "PER", "|Halden|'s |OKE| will see |Will| or @|halden|, not Haldens"),
        ("Ana Ruiz", "PER", "hi |ruiz|, it is |ana| with a banana"),
        ("Acme Holdings, Inc.", "ORG", "|Acme| sold its Holdings"),
        ("Bank of Lima", "ORG", "The Bank said the |Bank of\nLima| shut"),
        ("김민수", "PER", "|민수|가 담당자|김민수|와 |김| 과장을 만나 김치와 민수용품을 샀다"),
        ("부산", "LOC", "|부산|에서 부산물이"),
    ],
)
def test_a_name_and_its_parts_are_found_again(name, label, marked):
    text, expected = unmarked(marked)
    echoes = Echoes(is_crowded=False)
    echoes.add(name, (name, label))
    assert masked(text, echoes.find(text, [text])) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "at |12 Kowhai|, next door",
        "at |Kowhai 12b|.",
        "in 2019, |Kowhai|.",
        "3 |Kowhai| firms",
        "|Kowhai| 2,500",
    ],
)
def test_a_place_takes_its_house_number(marked):
    text, expected = unmarked(marked)
    start = text.index("Kowhai")
    assert masked(text, [(*with_numbers(text, start, start + 6), "LOC")]) == expected


def test_doubtful_readings_add_up():
    labels = np.array(["PER"] * 4, object)
    readings = Spans(
        np.array([0, 4, 20, 30]), np.array([8, 8, 24, 34]), labels, np.array([0.03, 0.04, 0.04, 0.9])
    )
    found = likely_stretches(readings, 0.05)
    assert list(zip(found.starts, found.ends, strict=True)) == [(4, 8), (30, 34)]


def test_a_name_has_one_number_throughout():
    texts = ["Maria Lopez met Peter Novak.", None, "Peter Novak left. Novak wrote to kim@example.com."]
    assert nertool.redact(texts) == [
        "[PER_1] met [PER_2].",
        None,
        "[PER_2] left. [PER_2] wrote to [EMAIL_1].",
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"style": "label"}, "[PER] flew to [LOC]."),
        ({"style": "mask"}, "*********** flew to ******."),
        ({"labels": "person"}, "[PER_1] flew to London."),
    ],
)
def test_options(options, expected):
    assert nertool.redact("Maria Lopez flew to London.", **options) == expected


def test_a_listed_name_does_not_uncover_the_rest_of_a_longer_one(tmp_path):
    (tmp_path / "names").write_text("Maria,STAFF\n")
    assert "Lopez" not in nertool.redact("We met Maria Lopez.", names=tmp_path / "names")


def test_decomposed_text_stays_so():
    text, expected = (unicodedata.normalize("NFD", each) for each in ("박지수가 일한다", "[PER_1]가 일한다"))
    assert nertool.redact(text) == expected


def test_a_result_does_not_depend_on_the_texts_around_it():
    texts = ["1700000000", "Name: Will", "Mr", "Thanks", "12", "Main Street"]
    assert nertool.redact(texts, style="mask") == [nertool.redact(text, style="mask") for text in texts]


def test_what_a_tag_quotes_is_read():
    assert nertool.redact('See <a href="mailto:kim@example.com">this</a>.').count("kim") == 0


def test_other_languages_are_hidden_unless_kept():
    texts = ["Иван Петров живёт здесь, +1 202 555 0142", "We wrote to Иван about the 5 μm filter last week."]
    with pytest.warns(nertool.NertoolWarning, match="hidden whole"):
        whole, word = nertool.redact(texts, style="mask")
    assert set(whole) == {"*"}
    assert word == "We wrote to **** about the 5 μm filter last week."
    with pytest.warns(nertool.NertoolWarning, match="kept"):
        assert nertool.redact(texts[0], foreign="keep") == "Иван Петров живёт здесь, [PHONE_1]"


def test_a_language_whose_model_is_left_out_is_foreign():
    with pytest.warns(nertool.NertoolWarning, match="hidden whole"):
        assert nertool.redact("We met Maria Lopez.", lang="ko") == "[UNREAD]"


def test_a_model_without_the_labels_is_refused(tmp_path, describe_model):
    describe_model(tmp_path / "models" / "mine", "en", 1.0)
    with pytest.raises(nertool.NertoolError, match="mine, has no PER or ORG or LOC"):
        nertool.redact("Maria Lopez", workdir=tmp_path)


def test_the_spool_stores_no_readable_text():
    pieces = [b"Maria Lopez " * 50] * 2
    with Spool() as spool:
        for piece in pieces:
            spool.write(piece)
        spool._file.seek(0)
        stored = spool._file.read()
        assert b"Lopez" not in stored
        assert stored[:600] != stored[600:]
        assert list(spool) == pieces


def test_a_mask_keeps_a_line_end_and_the_length():
    assert (
        nertool.redact("We met Maria\nLopez today.", style="mask", model="builtin")
        == "We met **********\n today."
    )


@pytest.mark.parametrize(("name", "short"), [("3M Company", "3M"), ("AT&T Corporation", "AT&T")])
def test_a_short_form_of_single_letters_is_sought_too(name, short):
    text = f"{name} rose, and {short} said why."
    cell = Cell(0, len(text), text, entities=[Entity(name, "ORG", 0, len(name), 1.0)])
    form = Form(text, origin=Origin(0, Path("a.txt"), "text"), cells=[cell])
    Cutter(Findings([cell]), [cell]).cut(form, draft := Draft(form.origin))
    assert Placeholders("label").fill(draft) == "[ORG] rose, and [ORG] said why."
