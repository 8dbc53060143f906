"""The cross-entropy from target tags, hard or soft, to a network's distribution over sequences."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from nertool.crf.lattice import Lattice
from nertool.crf.scheme import OUTSIDE
from nertool.nn.network import Network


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


def sequence_loss(network: Network, scores: Tensor, targets: np.ndarray, lengths: np.ndarray) -> Tensor:
    """Summed over the batch. `targets` is each tag's probability, [time, batch, tag], and zero in padding."""
    if network.variant.crf:
        return _ChainLoss.apply(scores, network.transition_scores, targets, lengths, network.scheme.legal)
    return -(scores.log_softmax(-1) * torch.from_numpy(targets).to(scores)).sum()
