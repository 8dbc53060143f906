"""What a comparison trains."""

from dataclasses import dataclass, field, fields
from typing import Any

from nertool.errors import NertoolError
from nertool.tagging.variants import VARIANTS
from nertool.training.settings import TrainSettings

_SET_BY_COMPARE = {"model", "lang", "data", "recipe", "hidden", "context", "epochs", "seed", "device"}
_SET_BY_COMPARE |= {"threads", "out", "resume"}


@dataclass(frozen=True)
class CompareSettings:
    """Fields are named as the flags of `nertool compare`."""

    variants: list[str] = field(default_factory=lambda: list(VARIANTS))
    lang: str | None = None
    data: str | None = None
    name: str | None = None
    recipe: str = "default"
    seeds: int = 3
    """Each variant is trained with the seeds from 1 up to this."""
    hidden: int | list[int] | dict[str, int | list[int]] | None = None
    """A size or sizes to choose from, for all variants or by variant."""
    context: int | dict[str, int] | None = None
    epochs: int | None = None
    device: str = "auto"
    options: dict[str, Any] = field(default_factory=dict)
    """Further fields of TrainSettings, for every network."""
    reference: dict[str, float] = field(default_factory=dict)
    """F1 by variant from elsewhere, such as a paper, to show beside the results."""
    raw: bool = False
    disagree: list[str] | None = None
    """The two variants whose disagreements are listed; else the best and the worst."""
    keep_models: bool = False
    workers: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.reference, dict) or any(isinstance(x, list) for x in self.reference.values()):
            raise NertoolError("--reference takes one figure a variant, as in senna=89.59,crf=85.58.")
        if any(isinstance(_given(self.context, variant), list) for variant in self.variants):
            raise NertoolError("--context takes one size a variant; only --hidden is swept.")
        by_variant = [sizes for sizes in (self.hidden, self.context) if isinstance(sizes, dict)]
        for variant in (*self.variants, *self.reference, *(name for sizes in by_variant for name in sizes)):
            if variant not in VARIANTS:
                raise NertoolError(f"There is no variant {variant!r}. Choose from {', '.join(VARIANTS)}.")
        if not self.variants or len(set(self.variants)) < len(self.variants):
            raise NertoolError("--variants needs one variant or more, each named once.")
        if self.seeds < 1 or (self.workers is not None and self.workers < 1):
            raise NertoolError("--seeds and --workers must be 1 or more.")
        if self.disagree and not len(self.disagree) == len(set(self.disagree) & set(self.variants)) == 2:
            raise NertoolError("--disagree needs two of the variants compared, as in senna,bi-lstm-crf.")
        free = [each.name for each in fields(TrainSettings) if each.name not in _SET_BY_COMPARE]
        for option in self.options:
            if option not in free:
                raise NertoolError(f"There is no training option {option!r}. Choose from {', '.join(free)}.")

    def runs(self) -> list[TrainSettings]:
        """Seed by seed, so that a comparison cut short is already whole for fewer seeds."""
        seeds = range(1, self.seeds + 1)
        return [run for seed in seeds for variant in self.variants for run in self._runs_of(variant, seed)]

    def _runs_of(self, variant: str, seed: int) -> list[TrainSettings]:
        cell = VARIANTS[variant].cell
        if cell is None:  # the linear model has no randomness, and a network's epochs would cut it short
            return [TrainSettings(model=variant, recipe=self.recipe)] if seed == 1 else []
        sizes = _given(self.hidden, variant)
        return [
            TrainSettings(
                model=variant,
                recipe=self.recipe,
                hidden=hidden,
                context=_given(self.context, variant) if cell == "scrn" else None,
                epochs=self.epochs,
                seed=seed,
                **self.options,
            )
            for hidden in (sorted(set(sizes)) or [None] if isinstance(sizes, list) else [sizes])
        ]


def _given(setting: Any, variant: str) -> Any:
    return setting.get(variant) if isinstance(setting, dict) else setting
