"""What a distillation learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from nertool.errors import NertoolError
from nertool.training.settings import TrainSettings


@dataclass(frozen=True)
class RawSource:
    """A file of raw text for the teachers to label."""

    path: str
    words: int | None = None
    """Take only this many, from the sentences richest in new names."""
    lines: int | None = None
    """Read only the first lines."""
    share: float = 1.0
    """How often each sentence is shown in an epoch."""
    plain: float = 1.0
    """A further factor on that, for the sentences in which the teachers find nothing."""


@dataclass(frozen=True)
class GoldSource:
    """An annotated file whose labels need not be the student's."""

    path: str
    labels: dict[str, str] = field(default_factory=dict)
    """From its labels to the student's; `LOC|MISC` lets the teachers choose. By default, by alias."""
    share: float = 1.0


@dataclass(frozen=True)
class DistillSettings(TrainSettings):
    """The student's training settings, and its sources beside the prepared corpus."""

    teacher: Sequence[str] = ()
    raw: Sequence[RawSource] = ()
    gold: Sequence[GoldSource] = ()
    valid: Sequence[GoldSource] = ()
    """More validation sets, scored on the labels that each has."""
    exclude: Sequence[str] = ()
    """Annotated files, such as test sets, whose sentences must not be learnt from raw text or `gold`."""
    corpus_share: float = 2.0
    lower_share: float = 0.0
    upper_share: float = 0.0
    share_vectors: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.teacher or not (self.raw or self.gold):
            raise NertoolError("Distilling needs a --teacher, and raw text for it to label.")
        if self.recipe == "paper" or self.model == "crf":
            raise NertoolError("A student is a network trained by the default recipe.")
        self._check("at least 0", lambda value: value >= 0, "corpus_share lower_share upper_share")
