from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp
from seqeval.metrics.sequence_labeling import get_entities

from nertool.crf import lattice as module
from nertool.crf.lattice import Lattice
from nertool.crf.scheme import Scheme

each_scheme = pytest.mark.parametrize("prefixes", ["BIES", "BI"])
each_batch = pytest.mark.parametrize("lengths", [[4, 1, 3, 2], [3, 3], [1]], ids=["padded", "full", "one"])


def draw(scheme, lengths, spread, seed=0):
    """The padding has scores too, as a network leaves it."""
    rng = np.random.default_rng(seed)
    scores = rng.normal(0, spread, (max(lengths), len(lengths), len(scheme))).astype(np.float32)
    return scores, np.where(scheme.legal, rng.normal(0, 1, scheme.legal.shape), -np.inf)


def every_path(scores, transitions):
    """Each possible path between two `O` tags, its probability, and the log of the partition function."""
    paths = np.array([(0, *path, 0) for path in product(range(len(transitions)), repeat=len(scores))])
    totals = scores.astype(float)[np.arange(len(scores)), paths[:, 1:-1]].sum(axis=1)
    totals += transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
    paths, totals = paths[totals > -np.inf], totals[totals > -np.inf]
    return paths, np.exp(totals - logsumexp(totals)), logsumexp(totals)


def entities(scheme, path):
    found = get_entities([scheme.tags[tag] for tag in path[1:-1]])
    return [(first, last + 1, scheme.labels.index(label)) for label, first, last in found]


@each_scheme
@each_batch
@pytest.mark.parametrize("spread", [0.3, 3, 20])
def test_partition_marginals_and_transition_counts(prefixes, lengths, spread):
    scores, transitions = draw(Scheme("xy", prefixes), lengths, spread)
    lattice = Lattice(scores, np.array(lengths), transitions)
    counts = np.zeros_like(transitions)
    for row, length in enumerate(lengths):
        paths, chances, log_partition = every_path(scores[:length, row], transitions)
        marginals = np.tensordot(chances, paths[:, 1:-1, None] == np.arange(len(transitions)), 1)
        assert lattice.log_partition()[row] == pytest.approx(log_partition)
        np.testing.assert_allclose(lattice.marginals()[:length, row], marginals, atol=1e-9)
        np.add.at(counts, (paths[:, :-1], paths[:, 1:]), chances[:, None])
    np.testing.assert_allclose(lattice.expected_transitions(), counts, atol=1e-9)


@each_scheme
def test_the_best_path_by_shortcut_and_by_viterbi(prefixes, monkeypatch):
    searched, viterbi = [], module._viterbi
    monkeypatch.setattr(module, "_viterbi", lambda w, m: searched.append(w.shape[2]) or viterbi(w, m))
    lengths = [4, 1, 3, 2, 3] * 10
    scores, transitions = draw(Scheme("xy", prefixes), lengths, 2)
    found = Lattice(scores, np.array(lengths), transitions).best_path()
    for row, length in enumerate(lengths):
        paths, chances, _ = every_path(scores[:length, row], transitions)
        assert found[row].tolist() == [*paths[chances.argmax()], *[0] * (4 - length)]
    assert 5 < sum(searched) < len(lengths) - 5


@each_scheme
@each_batch
def test_the_probability_of_every_span_and_of_the_entities_found(prefixes, lengths):
    scheme = Scheme("xy", prefixes)
    scores, transitions = draw(scheme, lengths, 1.5, seed=1)
    lattice = Lattice(scores, np.array(lengths), transitions)
    wanted, best = Counter(), []
    for row, length in enumerate(lengths):
        paths, chances, _ = every_path(scores[:length, row], transitions)
        best += [(row, *entity) for entity in entities(scheme, paths[chances.argmax()])]
        for path, chance in zip(paths, chances, strict=True):
            wanted.update({(row, *entity): chance for entity in entities(scheme, path)})
    assert len(wanted) == sum(length * (length + 1) for length in lengths)
    got = lattice.span_probabilities(scheme, *np.array(list(wanted)).T)
    np.testing.assert_allclose(got, list(wanted.values()), atol=1e-9)
    *likely, chances = lattice.likely_spans(scheme, 0.05)
    likely = dict(zip(zip(*likely, strict=True), chances, strict=True))
    assert likely == pytest.approx({span: chance for span, chance in wanted.items() if chance >= 0.05})
    *spans, chances = lattice.entities(scheme)
    assert list(zip(*spans, strict=True)) == best
    np.testing.assert_allclose(chances, [wanted[span] for span in best], atol=1e-9)


def test_a_score_of_minus_infinity_forbids():
    scores, transitions = draw(Scheme("xy"), [4], 2)
    scores[1, 0, 0] = scores[2, 0, 1:5] = -np.inf
    lattice = Lattice(scores, np.array([4]), transitions)
    paths, chances, log_partition = every_path(scores[:, 0], transitions)
    assert lattice.log_partition()[0] == pytest.approx(log_partition)
    assert lattice.best_path()[0].tolist() == paths[chances.argmax()].tolist()


@pytest.mark.parametrize("spread", [0, 1, 30, 1e3, 1e30])
def test_any_scores_give_a_legal_path_and_finite_probabilities(spread):
    scheme, lengths = Scheme("xyz"), np.array([200, 57, 2, 1] * 4)
    scores, transitions = draw(scheme, lengths, spread)
    lattice = Lattice(scores, lengths, transitions)
    path = lattice.best_path()
    assert scheme.legal[path[:, :-1], path[:, 1:]].all()
    assert np.isfinite(lattice.log_partition()).all()
    np.testing.assert_allclose(lattice.marginals().sum(axis=2), 1, atol=1e-6)
    chances = lattice.entities(scheme)[-1]
    assert ((chances >= 0) & (chances <= 1 + 1e-9)).all()


def test_a_long_doubtful_sentence_with_many_labels_keeps_its_best_path():
    scheme = Scheme([f"L{number}" for number in range(30)], "BI")
    scores = np.random.default_rng(0).normal(0, 0.01, (200, 1, len(scheme)))
    path = Lattice(scores, np.array([200]), np.zeros(scheme.legal.shape)).best_path()
    assert path[0, 1:-1].tolist() == scores[:, 0].argmax(axis=1).tolist()
