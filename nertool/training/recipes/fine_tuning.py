"""The default recipe, for a model that starts from another."""

from typing import ClassVar

from msgspec.structs import replace

from nertool.tagging.config import Schedule
from nertool.training.recipes.default import Recipe


class FineTuning(Recipe):
    name = "fine-tune"
    rehearsal = 1
    tolerance = 1.5
    learning_rate: ClassVar[float] = 2e-3

    def schedule(self, units: int, sentences: int) -> Schedule:
        """A small corpus has few names, so each of its sentences is also shown with others."""
        usual = super().schedule(units, sentences)
        return replace(
            usual,
            learning_rate=self.learning_rate,
            batch_size=max(usual.batch_size, 384),
            epochs=min(usual.epochs, 22),
            dropout=0.2,
            hidden_dropout=0.2,
            swaps=min(1, max(usual.swaps, 1000 / max(sentences, 1))),
        )


class KeepingLabels(FineTuning):
    """All the base's labels are wanted too, so it moves less."""

    rehearsal = 2
    learning_rate = 8e-4
