"""What a distillation learns from."""

from typing import Annotated

from nertool.errors import NertoolError
from nertool.settings import Count, Flag, Settings, Weight
from nertool.training.partial_gold import GoldSource
from nertool.training.train_settings import TrainSettings


class RawSource(Settings, frozen=True, kw_only=True):
    """A file of raw text for the teachers to label, in any format that `tag` reads."""

    path: str
    words: Count | None = None
    """Take only this many, in a seeded sample of its records."""
    lines: Count | None = None
    """Read only the first records."""
    share: Weight = 1.0
    """How often each record is shown in an epoch."""
    plain: Weight = 1.0
    """A further factor on that, for the records in which the teachers find nothing."""


class DistillSettings(TrainSettings, frozen=True, kw_only=True):
    """The student's training settings, and its sources beside the prepared corpus."""

    teacher: Annotated[list[str], Flag("hf:NAME, or a nertool model. Repeat it for an ensemble.")] = []
    raw: list[RawSource] = []
    gold: list[GoldSource] = []
    valid: list[GoldSource] = []
    """More validation sets, scored on the labels that each has."""
    exclude: Annotated[list[str], Flag("An annotated file whose sentences must not be learnt.")] = []
    corpus_share: Weight = 2.0
    lower_share: Annotated[Weight, Flag("Share of sentences also shown in lower case.")] = 0.0
    upper_share: Annotated[Weight, Flag("Share of sentences also shown in capitals.")] = 0.0
    share_vectors: bool = False
    """Whether to refer to the default vectors instead of copying them, as bundled models do."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.recipe == "paper" or self.model == "crf":
            raise NertoolError("A student is a network trained by the default recipe.")
