import re
from collections import Counter
from pathlib import Path

import pytest

from nertool.resources import data_folder

LABELS = {"en": {"PER", "ORG", "LOC", "MISC"}, "ko": {"PER", "ORG", "LOC", "DATE", "TIME", "QUANTITY"}}
ENTITY = re.compile(r"<([^<>\s](?:[^<>]*[^<>\s])?):([A-Z]+)>")
NEWS = Path(__file__).parents[1] / "examples" / "news.txt"

pytestmark = pytest.mark.parametrize("language", LABELS)


def marked_lines(language):
    return (data_folder("bundled") / "starter" / f"{language}.txt").read_text(encoding="utf-8").splitlines()


def plain_lines(language):
    return [ENTITY.sub(r"\1", line) for line in marked_lines(language)]


def test_markup_is_well_formed(language):
    assert [line for line in plain_lines(language) if not line or set(line) & set("<>")] == []


def test_no_sentence_is_repeated(language):
    assert [line for line, count in Counter(plain_lines(language)).items() if count > 1] == []


def test_every_label_is_common_enough_to_learn(language):
    counts = Counter(label for line in marked_lines(language) for _, label in ENTITY.findall(line))
    assert set(counts) == LABELS[language]
    assert min(counts.values()) >= 50


def test_some_sentences_have_no_entity(language):
    assert sum(not ENTITY.search(line) for line in marked_lines(language)) >= 30


def test_the_example_text_is_unseen(language):
    assert set(NEWS.read_text(encoding="utf-8").splitlines()).isdisjoint(plain_lines(language))
