import random

from seqeval.metrics.sequence_labeling import get_entities

from nertool.document import Entity
from nertool.formats.common.tags import iob2_tags, spans_from_tags, split_tokens
from nertool.text.tokens import Token


def test_spans_agree_with_seqeval_on_any_tag_sequence():
    choices = ["O", *(f"{role}-{label}" for role in "BIES" for label in ("PER", "creative-work"))]
    rng = random.Random(0)
    for _ in range(1000):
        tags = rng.choices(choices, k=rng.randrange(9))
        assert spans_from_tags(tags) == [
            (start, last + 1, label) for label, start, last in get_entities(tags)
        ]


def test_a_b_after_an_i_starts_another_entity():
    assert spans_from_tags(["I-LOC", "B-LOC"]) == [(0, 1, "LOC"), (1, 2, "LOC")]


def test_a_bare_i_only_continues():
    assert spans_from_tags(["I", "B_PS", "I", "O", "I"]) == [(1, 3, "PS")]


def test_a_token_is_split_where_an_entity_ends():
    entities = [Entity("Lima", "LOC", 0, 4)]
    tokens = split_tokens(
        "Lima-based firm", [Token("Lima-based", 0, 10, "JJ"), Token("firm", 11, 15)], entities
    )
    assert tokens == [Token("Lima", 0, 4, "JJ"), Token("-based", 4, 10, "JJ"), Token("firm", 11, 15)]
    assert iob2_tags(tokens, entities) == ["B-LOC", "O", "O"]


def test_a_fused_morpheme_is_inside_an_entity_only_if_more_of_it_follows():
    tokens = [Token("지나", 0, 2), Token("ㄴ", 2, 2), Token("해", 3, 4), Token("이", 4, 4), Token("다", 4, 5)]
    assert iob2_tags(tokens, [Entity("지난 해", "DT", 0, 4)]) == ["B-DT", "I-DT", "I-DT", "O", "O"]
