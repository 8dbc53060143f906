import random

import numpy as np
import pytest

from nertool.crf.batches import LONGEST_WINDOW
from nertool.crf.scheme import Scheme
from nertool.document import Document, Entity
from nertool.features.splitter import Splitter
from nertool.text.tokens import Token
from nertool.training.examples import annotate

SCHEME = Scheme(["A", "B"])


def document(text, *spans, tokens=None):
    return Document(text, [Entity(text[i:j], label, i, j) for i, j, label in spans], tokens=tokens)


def tags(tagged):
    return " ".join(SCHEME.tags[tag] for tag in SCHEME.encode(len(tagged.units), *tagged.spans[:3]))


@pytest.mark.parametrize("unit", ["word", "syllable"])
def test_any_span_becomes_units_that_give_it_back(unit):
    rng = random.Random(0)
    for _ in range(100):
        text = "".join(rng.choices("abA. -'서울", k=20))
        cuts = sorted(rng.sample(range(21), 6))
        pairs = [
            (i, j) for i, j in zip(cuts[::2], cuts[1::2], strict=True) if " " not in (text[i], text[j - 1])
        ]
        spans = [(i, j, rng.choice("AB")) for i, j in pairs]
        units, (first, last, labels, _), starts, _ = annotate(
            [document(text, *spans)], Splitter("en", unit), SCHEME.labels
        )
        found = zip(units.starts[first], units.ends[last - 1], ["AB"[n] for n in labels], strict=True)
        assert list(found) == spans
        assert not any(starts[i + 1 : j].any() for i, j in zip(first, last, strict=True))


@pytest.mark.parametrize("whole_tokens", [False, True])
def test_a_span_cuts_the_given_token_that_it_ends_in(whole_tokens):
    one = document("Limabased firm", (0, 4, "A"), tokens=[Token("Limabased", 0, 9), Token("firm", 10, 14)])
    assert tags(annotate([one], Splitter("en", "word", whole_tokens), SCHEME.labels)) == "S-A O O"


def test_a_fused_morpheme_after_an_entity_stays_outside():
    tokens = [
        Token("서울", 0, 2, "NNP"),
        Token("대", 2, 3, "NNG"),
        Token("ㄴ", 3, 3, "JX"),
        Token("곳", 4, 5, "NNG"),
    ]
    one = document("서울댄 곳", (0, 3, "A"), (4, 5, "B"), tokens=tokens)
    assert (
        tags(annotate([one], Splitter("ko", "morpheme", whole_tokens=True), SCHEME.labels)) == "B-A E-A O S-B"
    )


def test_a_long_sentence_is_cut_but_never_through_an_entity():
    one = document("가" * 5 * LONGEST_WINDOW, (LONGEST_WINDOW - 2, LONGEST_WINDOW + 2, "A"))
    edges = annotate([one], Splitter("ko", "syllable"), SCHEME.labels).starts.nonzero()[0]
    assert np.diff(edges).max() <= 2 * LONGEST_WINDOW
    assert not set(edges) & set(range(LONGEST_WINDOW - 1, LONGEST_WINDOW + 2))
