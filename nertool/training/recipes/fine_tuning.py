"""The default recipe, for a model that starts from another."""

from msgspec.structs import replace
from torch import Tensor

from nertool.nn.network import Network
from nertool.tagging.config import Schedule
from nertool.training.recipes.default import MuonAndAdam, Recipe


class _Tethered(MuonAndAdam):
    """Weights decay toward the base's, and not toward zero. Only what the corpus keeps asking for lasts."""

    def __init__(self, network: Network, schedule: Schedule) -> None:
        super().__init__(network, replace(schedule, weight_decay=0))
        self._decay = schedule.weight_decay
        held = (each for name, each in network.named_parameters() if not name.startswith("types"))
        self._starts = [(each.detach(), each.detach().clone()) for each in held]

    def step(self, loss: Tensor, progress: float, setbacks: int) -> None:
        super().step(loss, progress, setbacks)
        for weights, start in self._starts:
            weights.lerp_(start, min(1, self._decay * self._rate * self.decay(progress, setbacks)))


class FineTuning(Recipe):
    name = "fine-tune"
    optimiser = _Tethered
    rehearsal = 1
    tolerance = 1.5

    def schedule(self, units: int, sentences: int) -> Schedule:
        """A small corpus has few names, so each of its sentences is also shown with others."""
        usual = super().schedule(units, sentences)
        return replace(
            usual,
            weight_decay=1.5,
            anchor=1,
            batch_size=max(usual.batch_size, 384),
            epochs=min(usual.epochs, 22),
            dropout=0.2,
            hidden_dropout=0.2,
            swaps=min(1, max(usual.swaps, 1000 / max(sentences, 1))),
        )
