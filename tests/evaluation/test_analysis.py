import unicodedata

import pytest
from scipy.stats import ttest_1samp, ttest_rel

from nertool.errors import NertoolError
from nertool.evaluation.alignment import align
from nertool.evaluation.analysis import confusion, mistakes, seen_and_unseen
from nertool.evaluation.disagreements import disagreements
from nertool.evaluation.significance import paired_p_value

GOLD = "[Ana Ruiz PER] of [Lima LOC] met [Acme ORG] and [Bo PER] on Monday"
PREDICTED = "[Ana PER] [Ruiz LOC] of [Lima ORG] met Acme and [Bo PER 0.9] on [Monday PER]"


def test_each_mistake_is_of_one_kind(marked):
    found = mistakes(marked(GOLD), marked(PREDICTED))
    assert [(m.kind, [e.text for e in m.gold], [e.text for e in m.predicted]) for m in found] == [
        ("boundary", ["Ana Ruiz"], ["Ana", "Ruiz"]),
        ("label", ["Lima"], ["Lima"]),
        ("missed", ["Acme"], []),
        ("spurious", [], ["Monday"]),
    ]


def test_entities_that_only_touch_are_separate_mistakes(marked):
    found = mistakes(marked("[부산 LC]시청"), marked("부산[시청 OG]"))
    assert [mistake.kind for mistake in found] == ["missed", "spurious"]


def test_confusion_pairs_exact_spans(marked):
    assert confusion(marked(GOLD), marked(PREDICTED)) == {
        "LOC": {"LOC": 0, "ORG": 1, "PER": 0, "(none)": 0},
        "ORG": {"LOC": 0, "ORG": 0, "PER": 0, "(none)": 1},
        "PER": {"LOC": 0, "ORG": 0, "PER": 1, "(none)": 1},
        "(none)": {"LOC": 1, "ORG": 0, "PER": 2, "(none)": 0},
    }


def test_seen_names_are_those_annotated_in_training(marked):
    parts = seen_and_unseen(marked(GOLD), marked(PREDICTED), marked("[Bo PER] left [Lima LOC] for Acme"))
    assert {name: (s.correct, s.predicted, s.gold) for name, s in parts.items()} == {
        "seen": (1, 2, 2),
        "unseen": (0, 3, 2),
    }


def test_predictions_move_onto_text_that_is_spaced_or_composed_otherwise(marked):
    gold = marked("[Ana PER]'s ([Lima LOC])", "[김민수 PS]가 [부산 LC]에")
    decomposed = unicodedata.normalize("NFD", " [김민수 PS] 가 [부산 LC] 에")
    assert align(gold, marked("[Ana PER] 's ( [Lima LOC] )", decomposed)) == gold


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["a", "c"], "the text is 'c'"), (["a"], "predictions end"), (["a", "b", "c"], "gold ends")],
)
def test_other_texts_are_refused(marked, lines, message):
    with pytest.raises(NertoolError, match=message):
        align(marked("a", "b"), marked(*lines))


def test_disagreements_are_grouped_by_who_is_right(marked):
    gold = marked("[Lazio ORG] won", "[Bo PER] ran", "[Rio LOC] is hot", "[Al PER] sat")
    one = marked("[Lazio ORG 0.8] won", "[Bo PER] ran", "Rio is hot", "Al sat")
    other = marked("[Lazio LOC] won", "[Bo PER] ran", "[Rio PER] is hot", "Al sat")
    text = disagreements(gold, {"gru": one, "rnn": other})
    assert "Only gru is right: 1 of 4 sentences\n\n    answer  [Lazio ORG] won\n" in text
    assert "Only rnn is right: 0 of 4" in text
    assert "Neither is right: 1 of 4" in text
    assert "Bo" not in text
    assert "Al " not in text


def test_t_tests_agree_with_scipy():
    ours, theirs = [90.1, 90.6, 90.2], [89.0, 89.9, 89.8]
    assert paired_p_value(ours, theirs) == pytest.approx(ttest_rel(ours, theirs).pvalue)
    assert paired_p_value([89.5], ours) == pytest.approx(ttest_1samp(ours, 89.5).pvalue)
    assert paired_p_value(ours, ours) is None
    assert paired_p_value([1.0], [2.0]) is None
