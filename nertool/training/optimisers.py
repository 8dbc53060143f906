"""What every recipe's way of moving the weights has in common."""

import torch
from torch import Tensor

from nertool.nn.network import Network
from nertool.tagging.config import Schedule


class Optimiser:
    """Each group of its `parts` has a `rate_factor`, by which it multiplies the learning rate."""

    clip = 1.0

    def __init__(self, network: Network, schedule: Schedule) -> None:
        self._rate = schedule.learning_rate
        named = network.named_parameters()
        self.dense = {name: each for name, each in named if each.requires_grad and "embedder" not in name}
        self.parts: list[torch.optim.Optimizer] = []

    def decay(self, progress: float, setbacks: int) -> float:
        """`progress` is the share of the run done; `setbacks` counts the epochs that did not improve."""
        raise NotImplementedError

    def is_spent(self, setbacks: int) -> bool:
        return False

    def step(self, loss: Tensor, progress: float, setbacks: int) -> None:
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.dense.values(), self.clip, foreach=True)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = self._rate * self.decay(progress, setbacks) * group["rate_factor"]
            part.step()
            part.zero_grad()
