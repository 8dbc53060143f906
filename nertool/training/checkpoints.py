"""The state of a run between epochs, kept so that `--resume` reaches the result of an unbroken run."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import torch
from safetensors.torch import save
from torch import Tensor, nn

from nertool.atomic import write_file
from nertool.features.tables import read_arrays
from nertool.tagging.config import Epoch


@dataclass
class RunState:
    """Randomness is seeded anew each epoch, so it needs no state."""

    network: nn.Module
    optimisers: list[torch.optim.Optimizer]
    history: list[Epoch] = field(default_factory=list)
    best: dict[str, Tensor] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        parts = {"network": self.network.state_dict(), "best": self.best}
        for number, optimiser in enumerate(self.optimisers):
            parts |= {f"{number}.{index}": named for index, named in optimiser.state_dict()["state"].items()}
        tensors = {
            f"{part}/{name}": each
            for part, named in parts.items()
            for name, each in named.items()
            if each is not None
        }
        write_file(path, save(tensors, {"history": msgspec.json.encode(self.history).decode()}))

    def load(self, path: Path) -> None:
        arrays, notes = read_arrays(path)
        parts: dict[str, dict[str, Tensor]] = {}
        for key, array in arrays.items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = torch.tensor(array)
        self.network.load_state_dict(parts.pop("network"))
        self.best, self.history = parts.pop("best"), msgspec.json.decode(notes["history"], type=list[Epoch])
        for number, optimiser in enumerate(self.optimisers):
            state = {int(part[2:]): named for part, named in parts.items() if part.startswith(f"{number}.")}
            optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
