import pytest

from nertool.errors import NertoolError
from nertool.labels import canonical, choose_labels, match_labels


def test_spellings_meet_and_other_labels_stay():
    spelt = ["PS", "person", "LC", "OG", "DAT", "TI", "QT", "misc", "Drug"]
    assert list(map(canonical, spelt)) == [
        "PER",
        "PER",
        "LOC",
        "ORG",
        "DATE",
        "TIME",
        "QUANTITY",
        "MISC",
        "Drug",
    ]


@pytest.mark.parametrize(
    ("labels", "targets", "wanted"),
    [
        ("PS LC drug X", "PER LOC DRUG", {"PS": "PER", "LC": "LOC", "drug": "DRUG"}),
        ("GPE LOC", "GPE LOC", {"GPE": "GPE", "LOC": "LOC"}),
        ("LOCATION", "GPE LOC", {"LOCATION": "LOC"}),
        ("LOC", "GPE", {"LOC": "GPE"}),
        ("GPE LOC", "GPE", {"GPE": "GPE"}),
        ("GPE LOC", "LC", {"LOC": "LC", "GPE": "LC"}),
        ("MONEY QUANTITY NORP", "QT MISC", {"QUANTITY": "QT", "MONEY": "QT", "NORP": "MISC"}),
        ("MONEY", "MONEY QUANTITY", {"MONEY": "MONEY"}),
    ],
)
def test_by_name_then_alias_then_parent(labels, targets, wanted):
    assert match_labels(labels.split(), targets.split()) == wanted


def test_labels_are_chosen_in_any_spelling():
    assert choose_labels(["PER", "drug"], [{"PS", "LC", "Drug"}, {"PER"}]) == [{"PS", "Drug"}, {"PER"}]
    assert choose_labels(["LOC"], [{"GPE", "LOC"}]) == [{"LOC"}]
    with pytest.raises(NertoolError, match=r"'PRE'.*LC, PS"):
        choose_labels(["PRE"], [{"PS", "LC"}])


def test_a_wide_label_can_choose_its_children():
    sets = [{"MISC", "EVENT", "WORK_OF_ART", "PER", "MONEY"}, {"PRODUCT", "QT", "PERCENT"}]
    assert choose_labels(["misc"], sets, children=True) == [{"MISC", "EVENT", "WORK_OF_ART"}, {"PRODUCT"}]
    assert choose_labels(["QT"], sets, children=True) == [{"MONEY"}, {"QT", "PERCENT"}]
    assert choose_labels(["EVENT"], sets, children=True) == [{"EVENT"}, set()]
    assert choose_labels(["MISC"], sets) == [{"MISC"}, set()]
