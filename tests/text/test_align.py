import random
import unicodedata
from itertools import pairwise

import pytest

from nertool.text.align import align, compose, composed_with_offsets, locate


@pytest.mark.parametrize(
    ("text", "forms", "surfaces"),
    [
        ("팀에 속한다", "팀 에 속하 ㄴ다", "팀|에|속한|다"),
        ("해야 했다", "하 아야 하 았 다", "해|야|했||다"),
        ("고비다", "고비 이 다", "고비||다"),
        ("가 아버지를 봤다", "가 아 아버지 를 보 았 다", "가||아버지|를|봤||다"),
        ("아름다운 부산", "아름답 ㄴ 부산", "아름다|운|부산"),
        ("나왔다", "나오 았 다", "나왔||다"),
        ("몰라도 도와", "모르 아도 돕 아", "몰라|도|도|와"),
        ("‘Lima’로", "' lima ' 로", "‘|Lima|’|로"),
    ],
)
def test_rewritten_forms_get_their_own_characters(text, forms, surfaces):
    tokens = align(text, [(form, None) for form in forms.split()])
    assert "|".join(text[token.start : token.end] for token in tokens) == surfaces


def test_spans_are_in_order_and_cover_the_text_whatever_the_forms():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices("가간하해했이다a.  ", k=rng.randrange(20)))
        forms = ["".join(rng.choices("가하았ㄴ이다a", k=rng.randint(1, 3))) for _ in range(rng.randint(1, 8))]
        tokens = align(text, [(form, "X") for form in forms])
        assert [token.form for token in tokens] == forms
        assert all(first.start <= first.end <= second.start for first, second in pairwise(tokens))
        assert "".join(text[token.start : token.end] for token in tokens).replace(" ", "") == text.replace(
            " ", ""
        )


def test_a_long_text_stays_in_step():
    tokens = align("그가 왔다 " * 2000, [(form, None) for form in ("그", "가", "오", "았", "다")] * 2000)
    assert [token.start for token in tokens[::5]] == list(range(0, 12000, 6))


def test_locate_needs_the_whole_text():
    assert locate(" Lima, now", ["Lima", ",", "now"]) == [1, 5, 7]
    assert locate("Lima, now", ["Lima", "now"]) is locate("Lima now", ["Lima"]) is None


def test_composing():
    text = unicodedata.normalize("NFD", "부산 é")
    assert compose(text + "\uf9e1") == "부산 é\uf9e1"
    assert composed_with_offsets(text) == ("부산 é", [0, 2, 5, 6, 8])
