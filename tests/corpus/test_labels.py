import pytest

from nertool.corpus.labels import aliases_between, canonical, choose_labels
from nertool.errors import NertoolError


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


def test_aliases_apply_only_when_the_sides_spell_a_label_differently():
    assert aliases_between({"PS", "LC"}, {"PS", "LC", "OG"}) == {}
    assert aliases_between({"GPE", "LOC"}, {"LOC"}) == {}
    assert aliases_between({"PS", "LC", "drug"}, {"PER", "LOC"}) == {"LC": "LOC", "PS": "PER"}


def test_labels_are_chosen_in_any_spelling():
    assert choose_labels(["PER", "drug"], {"PS", "LC", "Drug"}) == {"PS", "Drug"}
    assert choose_labels(["LOC"], {"GPE", "LOC"}) == {"LOC"}
    with pytest.raises(NertoolError, match=r"'PRE'.*LC, PS"):
        choose_labels(["PRE"], {"PS", "LC"})
