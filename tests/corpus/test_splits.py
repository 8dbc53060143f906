import random
import unicodedata

import pytest

from nertool.corpus.splits import complete_splits
from nertool.document import Document, Entity
from nertool.errors import NertoolError


def sentence(text, label="PER", group=None):
    return Document(text, [Entity(text[0], label, 0, 1)] if label else [], group=group)


def cut(train, shares=None, seed=0, valid=(), test=()):
    return complete_splits({"train": train, "valid": list(valid), "test": list(test)}, shares or {}, seed)


def sizes(splits):
    return [len(splits[name]) for name in ("train", "valid", "test")]


def spread(splits, attribute):
    """The values that more than one split has."""
    sets = [{getattr(document, attribute) for document in split} for split in splits.values()]
    return (sets[0] & sets[1]) | (sets[0] & sets[2]) | (sets[1] & sets[2])


@pytest.mark.parametrize(
    ("count", "shares", "expected"),
    [
        (3, {}, [1, 1, 1]),
        (200, {}, [160, 20, 20]),
        (200, {"valid": 0.25, "test": 0}, [150, 50, 0]),
        (16_000, {"test": 0.2}, [11_300, 1500, 3200]),
    ],
)
def test_sizes(count, shares, expected):
    assert sizes(cut([sentence(f"s{number}") for number in range(count)], shares)) == expected


@pytest.mark.parametrize("seed", range(30))
def test_nothing_is_lost_or_leaked_and_every_label_stays(seed):
    rng = random.Random(seed)
    labels = ["PER"] * 30 + [None] * 20 + list("ABCDEF")
    train = [sentence(f"s{rng.randrange(3000)}", rng.choice(labels), f"g{row // 4}") for row in range(300)]
    splits = cut(train, seed=seed)
    assert sorted(id(d) for split in splits.values() for d in split) == sorted(map(id, train))
    assert not spread(splits, "text") and not spread(splits, "group")
    assert {e.label for d in splits["train"] for e in d.entities} == {
        e.label for d in train for e in d.entities
    }
    assert all(24 <= size <= 30 for size in sizes(splits)[1:])


def test_the_seed_decides_and_the_test_split_ignores_the_validation_share():
    train = [sentence(f"s{number}") for number in range(100)]
    assert cut(train) == cut(train) != cut(train, seed=1)
    assert cut(train)["test"] == cut(train, {"valid": 0.3})["test"]


def test_duplicates_in_another_spacing_case_or_form_stay_together():
    forms = ["Rémi {} .", "rémi {}.", unicodedata.normalize("NFD", "Rémi {} .")]
    splits = cut([sentence(form.format(number)) for form in forms for number in range(40)])
    numbers = [int(document.text.split()[1].strip(".")) for document in splits["test"]]
    assert len(numbers) == 12 and all(numbers.count(number) == 3 for number in numbers)


def test_large_groups_stay_whole_while_a_split_is_possible():
    splits = cut([sentence(f"s{row}", group=f"g{row // 20}") for row in range(80)])
    assert sizes(splits) == [40, 20, 20] and not spread(splits, "group")


def test_a_single_group_is_cut_by_sentence():
    assert sizes(cut([sentence(f"s{row}", group="all") for row in range(50)])) == [40, 5, 5]


def test_a_cut_split_shares_nothing_with_a_given_one():
    train = [sentence(f"s{number}") for number in range(50)]
    test = [sentence(f"s{number}") for number in range(45)]
    splits = cut(train, test=test)
    assert splits["valid"] == train[45:] and splits["test"] == test


def test_held_out_splits_have_entities():
    train = [sentence(f"s{number}", "PER" if number < 3 else None) for number in range(40)]
    assert all(any(document.entities for document in split) for split in cut(train).values())


def test_too_little_to_split():
    with pytest.raises(NertoolError, match="Too few"):
        cut([sentence("one", "A"), sentence("two", "B"), sentence("three", "C")])
