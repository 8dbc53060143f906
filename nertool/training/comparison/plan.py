"""What a comparison trains."""

from typing import Annotated, Any, Literal

from msgspec import field

from nertool.errors import NertoolError
from nertool.settings import Count, Flag, Language, Settings
from nertool.training.train_settings import CorpusName, Device, TrainSettings
from nertool.variants import VARIANTS

_SET_BY_COMPARE = "model lang data recipe hidden context epochs seed device threads out resume"


class CompareSettings(Settings, frozen=True, kw_only=True):
    variants: Annotated[list[str], Flag("As in senna,bi-lstm-crf. [default: all 15]", commas=True)] = field(
        default_factory=lambda: list(VARIANTS)
    )
    lang: Annotated[Language | None, Flag("The language.")] = None
    data: CorpusName = None
    name: Annotated[str | None, Flag("Of the results' folder. [default: CORPUS-RECIPE]")] = None
    recipe: Annotated[Literal["default", "paper"], Flag("How to train.")] = "default"
    seeds: Annotated[Count, Flag("How many times each variant is trained.")] = 3
    hidden: Count | list[Count] | dict[str, Count | list[Count]] | None = None
    """A size or sizes to choose from, for all variants or by variant."""
    context: Count | dict[str, Count] | None = None
    epochs: Annotated[Count | None, Flag("The most epochs of a run.")] = None
    device: Device = "auto"
    options: dict[str, Any] = {}
    """Further fields of TrainSettings, for every network."""
    reference: dict[str, float] = {}
    """F1 by variant from elsewhere, such as a paper, to show beside the results."""
    raw: Annotated[bool, Flag("Score on raw text too, without the tokens.")] = False
    disagree: Annotated[
        list[str] | None,
        Flag("List where these two variants disagree. [default: best and worst]", commas=True),
    ] = None
    keep_models: Annotated[bool, Flag("Keep each new run's model.")] = False
    workers: Annotated[Count | None, Flag("Runs at a time. [default: one a core]")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        by_variant = [sizes for sizes in (self.hidden, self.context) if isinstance(sizes, dict)]
        for variant in (*self.variants, *self.reference, *(name for sizes in by_variant for name in sizes)):
            if variant not in VARIANTS:
                raise NertoolError(f"There is no variant {variant!r}. Choose from {', '.join(VARIANTS)}.")
        if not self.variants or len(set(self.variants)) < len(self.variants):
            raise NertoolError("--variants needs one variant or more, each named once.")
        if self.disagree and not len(self.disagree) == len(set(self.disagree) & set(self.variants)) == 2:
            raise NertoolError("--disagree needs two of the variants compared, as in senna,bi-lstm-crf.")
        free = [name for name in TrainSettings.__struct_fields__ if name not in _SET_BY_COMPARE.split()]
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
