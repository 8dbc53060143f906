"""The cross-entropy from target tags, hard or soft, to a network's distribution over sequences."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from nertool.crf.lattice import Lattice
from nertool.crf.scheme import OUTSIDE
from nertool.nn.network import Network
from nertool.tagging.spans import Spans
from nertool.text.arrays import ranges

_AUXILIARY_UNITS, _AUXILIARY_SPANS = 0.15, 0.35  # against the loss of the model's own labels


def _target_transitions(targets: np.ndarray, lengths: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """How often each transition is taken by the chain that has these tag probabilities.

    That chain's next tag depends on the last only through what is legal. For one sequence the count is exact.
    """
    steps, batch, tags = targets.shape
    padded = np.zeros((steps + 2, batch, tags), np.float32)
    padded[1:-1] = targets
    padded[0, :, OUTSIDE] = padded[lengths + 1, np.arange(batch), OUTSIDE] = 1
    before, after = padded[:-1].reshape(-1, tags), padded[1:].reshape(-1, tags)
    room = after @ legal.T.astype(np.float32)
    return (before / room.clip(min=1e-4)).T @ after * legal


class _ChainLoss(torch.autograd.Function):
    """Equations 9 to 11. The gradient is the expected counts less the target's, so it needs no tape."""

    @staticmethod
    def forward(
        ctx: Any,
        scores: Tensor,
        transitions: Tensor,
        targets: np.ndarray,
        lengths: np.ndarray,
        legal: np.ndarray,
    ) -> Tensor:
        emitted, moves = scores.detach().cpu().numpy(), transitions.detach().cpu().numpy()
        lattice = Lattice(emitted, lengths, np.where(legal, moves, -np.inf))
        taken = _target_transitions(targets, lengths, legal)
        gradients = (
            lattice.marginals() * lattice.real[:, :, None] - targets,
            lattice.expected_transitions() - taken,
        )
        ctx.gradients = [torch.from_numpy(gradient).to(scores) for gradient in gradients]
        wanted = (emitted * targets).sum(dtype=np.float64) + (moves * taken).sum(dtype=np.float64)
        return scores.new_tensor(lattice.log_partition().sum() - wanted)

    @staticmethod
    def backward(ctx: Any, outer: Tensor) -> tuple[Tensor | None, ...]:
        return ctx.gradients[0] * outer, ctx.gradients[1] * outer, None, None, None


def chain_loss(
    scores: Tensor, transitions: Tensor, targets: np.ndarray, lengths: np.ndarray, legal: np.ndarray
) -> Tensor:
    return _ChainLoss.apply(scores, transitions, targets, lengths, legal)


def sequence_loss(network: Network, scores: Tensor, targets: np.ndarray, lengths: np.ndarray) -> Tensor:
    """Summed over the batch. `targets` is each tag's probability, [time, batch, tag], and zero in padding."""
    if network.variant.crf:
        return chain_loss(scores, network.transition_scores, targets, lengths, network.scheme.legal)
    return -(scores.log_softmax(-1) * torch.from_numpy(targets).to(scores)).sum()


def completed(
    network: Network, scores: Tensor, targets: np.ndarray, lengths: np.ndarray, unknown: np.ndarray
) -> np.ndarray:
    """The targets with the network's own belief where they are `unknown`, [time, batch], given the rest.

    Learning from these has the gradient of the likelihood of all the tag sequences that fit what is known.
    """
    allowed = np.where(unknown[:, :, None] | (targets > 0) | ~targets.any(axis=2, keepdims=True), 0, -np.inf)
    belief = Lattice(scores.detach().cpu().numpy() + allowed, lengths, network.transitions()).marginals()
    return np.where(unknown[:, :, None], belief, targets).astype(np.float32)


def type_loss(scores: Tensor, targets: np.ndarray) -> Tensor:
    """Summed over spans. `targets` is [span, label]; a row with several 1s is right under any of them."""
    logs, wanted = scores.log_softmax(-1), torch.from_numpy(targets).to(scores)
    either = wanted.sum(-1, keepdim=True) >= 2
    return -(logs * torch.where(either, (logs.detach() + wanted.log()).softmax(-1), wanted)).sum()


def auxiliary_loss(network: Network, states: Tensor, rows: np.ndarray, spans: Spans) -> Tensor:
    """Of the auxiliary labels, on their spans and on each unit of the sentences `rows` that have any."""
    sentences, own = np.unique(rows, return_inverse=True)
    lengths, by_unit = spans.ends - spans.starts, np.zeros((len(states), len(sentences)), np.int64)
    by_unit[ranges(spans.starts, lengths), own.repeat(lengths)] = 1 + spans.labels.repeat(lengths)
    scores = (
        network.auxiliary_units(states[:, sentences.tolist()]).flatten(0, 1),
        network.type_scores(states, rows, spans.starts, spans.ends, network.auxiliary_spans),
    )
    first, second = (
        cross_entropy(each.float(), torch.from_numpy(labels).to(each.device), reduction="sum")
        for each, labels in zip(scores, (by_unit.ravel(), spans.labels), strict=True)
    )
    return first * _AUXILIARY_UNITS + second * _AUXILIARY_SPANS
