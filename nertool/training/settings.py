"""What a user can ask of training, and what each recipe chooses when they don't."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nertool.errors import NertoolError
from nertool.tagging.variants import VARIANTS

RECIPES = ("default", "paper")


@dataclass(frozen=True)
class TrainSettings:
    """None leaves the choice to the recipe. docs/training.md describes each setting."""

    model: str | None = None
    lang: str | None = None
    data: str | Path | None = None
    recipe: str | None = None
    base: str | Path | None = None
    hidden: int | None = None
    context: int | None = None
    alpha: float | None = None
    window: int | None = None
    activation: str | None = None
    projection: int | None = None
    dropout: float | None = None
    hidden_dropout: float | None = None
    learning_rate: float | None = None
    weight_decay: float | None = None
    batch_size: int | None = None
    epochs: int | None = None
    swaps: float | None = None
    seed: int = 1
    device: str = "auto"
    threads: int | None = None
    out: str | Path | None = None
    resume: bool = False

    def __post_init__(self) -> None:
        for name, options in (("model", VARIANTS), ("recipe", RECIPES), ("activation", ("tanh", "sigmoid"))):
            if getattr(self, name) not in (None, *options):
                raise NertoolError(
                    f"Unknown {name} {getattr(self, name)!r}. Use one of: {' '.join(options)}."
                )
        self._check("at least 1", lambda value: value >= 1, "hidden context window batch_size epochs threads")
        self._check("at least 0", lambda value: value >= 0, "projection weight_decay seed")
        self._check("from 0 to below 1", lambda value: 0 <= value < 0.998, "dropout hidden_dropout")
        self._check("from 0 to 1", lambda value: 0 <= value <= 1, "swaps")
        self._check("between 0 and 1", lambda value: 0 < value < 1, "alpha")
        self._check("above 0", lambda value: value > 0, "learning_rate")
        self._check("odd", lambda value: value % 2, "window")

    def _check(self, wanted: str, holds: Any, names: str) -> None:
        for name in names.split():
            if (value := getattr(self, name)) is not None and not holds(value):
                raise NertoolError(f"--{name.replace('_', '-')} must be {wanted}, and not {value}.")


@dataclass(frozen=True)
class Schedule:
    """How the weights are fitted."""

    paper: bool
    learning_rate: float
    weight_decay: float
    batch_size: int
    epochs: int
    dropout: float
    hidden_dropout: float
    swaps: float
    seed: int


def given(settings: TrainSettings, defaults: Any) -> Any:
    """A copy of the dataclass `defaults` with the values that the user set."""
    chosen = {name: getattr(settings, name, None) for name in vars(defaults)}
    return replace(defaults, **{name: value for name, value in chosen.items() if value is not None})


def choose_schedule(settings: TrainSettings, units: int, sentences: int) -> Schedule:
    """A small corpus gets smaller batches and more epochs, so that it still has enough steps."""
    if settings.recipe == "paper":
        batch_size = min(32, sentences // 50 + 1) * units // sentences + 1
        defaults = Schedule(True, 0.1, 1e-6, batch_size, 30, dropout=0.2, hidden_dropout=0.5, swaps=0, seed=1)
    else:
        batch_size = min(1024, max(192, units // 200))
        epochs = min(40, max(10, 3000 * batch_size // max(units, 1)))
        defaults = Schedule(
            False, 2e-3, 0.05, batch_size, epochs, dropout=0.25, hidden_dropout=0.3, swaps=0.25, seed=1
        )
    return given(settings, defaults)
