from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from nertool.crf.scheme import Scheme
from nertool.nn.loss import completed, sequence_loss, type_loss
from nertool.variants import VARIANTS


def legal_paths(scheme, length):
    paths = np.array([(0, *path, 0) for path in product(range(len(scheme)), repeat=length)])
    return torch.tensor(paths[scheme.legal[paths[:, :-1], paths[:, 1:]].all(axis=1)])


def path_scores(paths, scores, transitions):
    """Equation 10."""
    words = scores[torch.arange(len(scores)), paths[:, 1:-1]]
    return words.sum(1) + transitions[paths[:, :-1], paths[:, 1:]].sum(1)


@pytest.mark.parametrize("soft", [False, True], ids=["hard", "soft"])
@pytest.mark.parametrize("lengths", [[4, 1, 3], [2, 2]], ids=["padded", "full"])
@pytest.mark.parametrize(("variant", "prefixes"), [("senna", "BIES"), ("senna", "BI"), ("ffnn", "BI")])
def test_loss_and_gradients_are_the_cross_entropy_over_all_paths(variant, prefixes, lengths, soft):
    torch.manual_seed(0)
    scheme, crf = Scheme("xy", prefixes), VARIANTS[variant].crf
    tags = len(scheme)
    scores = torch.randn(max(lengths), len(lengths), tags, requires_grad=True)
    transitions = torch.randn(tags, tags, requires_grad=True) if crf else torch.zeros(tags, tags)
    targets, wanted = np.zeros(scores.shape, np.float32), 0
    for row, length in enumerate(lengths):
        paths = legal_paths(scheme, length)
        teacher = path_scores(paths, torch.randn(length, tags), torch.zeros(tags, tags))
        chances = teacher.softmax(0) if soft else (teacher == teacher.max()).float()
        targets[:length, row] = np.tensordot(chances.numpy(), np.eye(tags)[paths[:, 1:-1].numpy()], 1)
        wanted -= chances @ path_scores(paths, scores[:length, row], transitions).log_softmax(0)  # (11)

    network = SimpleNamespace(variant=VARIANTS[variant], scheme=scheme, transition_scores=transitions)
    loss = sequence_loss(network, scores, targets, np.array(lengths))
    torch.testing.assert_close(loss, wanted, atol=1e-4, rtol=1e-5)
    inputs = [scores, transitions] if crf else [scores]
    gradients = [torch.autograd.grad(each / 7, inputs) for each in (loss, wanted)]
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-4)


def test_unknown_units_have_the_gradient_of_the_likelihood_of_all_paths_that_fit():
    torch.manual_seed(0)
    scheme, known = Scheme("x"), {0: 0, 3: Scheme("x").encode(1, *np.array([[0], [1], [0]]))[0]}
    scores, transitions = torch.randn(4, 1, 5, requires_grad=True), torch.randn(5, 5)
    paths = legal_paths(scheme, 4)
    chances = path_scores(paths, scores[:, 0], transitions).log_softmax(0)
    fits = (paths[:, 1] == known[0]) & (paths[:, 4] == known[3])
    (wanted,) = torch.autograd.grad(-chances[fits].logsumexp(0), scores)

    network = SimpleNamespace(
        variant=VARIANTS["senna"],
        scheme=scheme,
        transition_scores=transitions,
        transitions=lambda: np.where(scheme.legal, transitions, -np.inf),
    )
    targets, lengths = np.eye(5, dtype=np.float32)[[known[0], 0, 0, known[3]]][:, None], np.array([4])
    targets = completed(network, scores, targets, lengths, np.array([[False], [True], [True], [False]]))
    (found,) = torch.autograd.grad(sequence_loss(network, scores, targets, lengths), scores)
    torch.testing.assert_close(found, wanted, atol=1e-5, rtol=1e-4)


def test_either_of_two_labels_has_the_gradient_of_their_summed_probability():
    scores = torch.tensor([[0.3, -1.0, 2.0], [1.0, 0.5, 0.0]], requires_grad=True)
    chances = scores.softmax(1)
    wanted = -(chances[0, 0] + chances[0, 1]).log() - 0.6 * chances[1, 1].log() - 0.2 * chances[1, 2].log()
    loss = type_loss(scores, np.array([[1, 1, 0], [0, 0.6, 0.2]], np.float32))
    torch.testing.assert_close(*(torch.autograd.grad(each, scores) for each in (loss, wanted)))
