"""How each recipe moves the weights."""

import torch
from torch import Tensor

from nertool.models.network import Network
from nertool.training.muon import Muon
from nertool.training.settings import Schedule

_MOMENTUM = 0.9
_WARM_UP = 0.03  # of the whole run
_HALVINGS = 4  # after these the paper's rate is too small to matter


class Optimiser:
    """The paper's SGD with momentum, halved when validation doesn't improve; or Muon and AdamW, decaying."""

    def __init__(self, network: Network, schedule: Schedule) -> None:
        self._schedule, decay = schedule, schedule.weight_decay
        tables = list(network.embedder.parameters())
        dense = {
            name: each
            for name, each in network.named_parameters()
            if each.requires_grad and "embedder" not in name
        }
        self._dense = list(dense.values())
        self.parts: list[torch.optim.Optimizer]
        if schedule.paper:
            # Only the rows in a batch move, each by the sum that momentum would spread over later steps.
            sparse = {"params": tables, "pace": 1 / (1 - _MOMENTUM), "momentum": 0, "weight_decay": 0}
            groups = [{"params": self._dense, "pace": 1, "fused": True}, sparse]
            self.parts = [torch.optim.SGD(groups, momentum=_MOMENTUM, weight_decay=decay)]
        else:
            inner = [
                name
                for name in dense
                if dense[name].ndim == 2 and not name.startswith(("output", "transition"))
            ]
            matrices = [dense.pop(name) for name in inner]
            groups = [
                {"params": [dense.pop("output.weight")], "pace": 1},
                {"params": tables, "pace": 2},
                {"params": list(dense.values()), "pace": 2, "weight_decay": 0},
            ]
            adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=decay, fused=True)
            self.parts = [Muon(matrices, decay), adam]

    def step(self, loss: Tensor, progress: float, setbacks: int) -> None:
        """`progress` is the share of the run done; `setbacks` counts the epochs that did not improve."""
        factor = 0.5**setbacks if self._schedule.paper else min(0.1 + progress / _WARM_UP, 1.01 - progress)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._dense, 3.0 if self._schedule.paper else 1.0, foreach=True)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = self._schedule.learning_rate * factor * group["pace"]
            part.step()
            part.zero_grad()

    def is_spent(self, setbacks: int) -> bool:
        return self._schedule.paper and setbacks >= _HALVINGS
