"""Muon (Jordan et al., 2024): momentum whose step is made nearly orthogonal.

It takes these networks much further in an epoch than AdamW. torch's own always computes in bfloat16, which
most CPUs only emulate, slowly.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

from nertool.nn.devices import has_fast_bfloat16

_MOMENTUM = 0.95
_ITERATIONS = 4
_ADAM_SIZE = 0.2  # the usual root mean square of an AdamW step, so that the two can share a learning rate


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that push every singular value toward 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "rate_factor": 1, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in (each for each in group["params"] if each.grad is not None):  # a batch may have no span
            if not self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
            ahead = matrix.grad.lerp(
                self.state[matrix]["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM
            )
            step = _orthogonalised(ahead.bfloat16() if has_fast_bfloat16(matrix.device) else ahead)
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.add_(step, alpha=-group["lr"] * _ADAM_SIZE * max(matrix.shape) ** 0.5)
