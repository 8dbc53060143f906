import random
import re
from itertools import pairwise, product

import numpy as np
import pytest
from seqeval.metrics.sequence_labeling import get_entities

from nertool.crf.scheme import Scheme


def decoded(scheme, tags):
    first, last, labels = scheme.decode(np.array(tags))
    return [(scheme.labels[label], i, j - 1) for i, j, label in zip(first, last, labels, strict=True)]


def test_bies_allows_exactly_the_well_formed_sequences():
    scheme = Scheme(["x", "y"])
    grammar = re.compile(r"(O|S-.|B-(.)(I-\2)*E-\2)*")
    for path in product(range(len(scheme)), repeat=4):
        allowed = scheme.legal[[0, *path], [*path, 0]].all()
        assert allowed == bool(grammar.fullmatch("".join(scheme.tags[tag] for tag in path)))


def test_any_bi_sequence_is_read_as_conlleval_reads_it():
    scheme = Scheme(["x", "y"], "BI")
    assert scheme.legal.all()
    for path in product(range(len(scheme)), repeat=4):
        assert decoded(scheme, path) == get_entities([scheme.tags[tag] for tag in path])


@pytest.mark.parametrize("prefixes", ["BIES", "BI"])
def test_encoding_keeps_every_span_even_when_neighbours_share_a_label(prefixes):
    scheme, rng = Scheme(["x", "y"], prefixes), random.Random(0)
    for _ in range(200):
        cuts = sorted({0, 12, *rng.choices(range(12), k=6)})
        spans = [(i, j, rng.randrange(2)) for i, j in pairwise(cuts) if rng.random() < 0.6]
        tags = scheme.encode(12, *np.array(spans, np.int64).reshape(-1, 3).T)
        wanted = [(scheme.labels[label], i, j - 1) for i, j, label in spans]
        assert get_entities([scheme.tags[tag] for tag in tags]) == decoded(scheme, tags) == wanted
