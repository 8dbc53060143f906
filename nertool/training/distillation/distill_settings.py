"""What a distillation learns from."""

from typing import Annotated, Literal

from msgspec import Meta

from nertool.errors import NertoolError
from nertool.settings import Count, Flag, Natural, Settings, Weight
from nertool.training.conventions import Conventions
from nertool.training.partial_gold import GoldSource
from nertool.training.train_settings import TrainSettings


class TeacherSource(Conventions, frozen=True, kw_only=True):
    name: str
    """As for `--teacher`."""
    weight: Annotated[float, Meta(gt=0)] = 1.0
    """Its say on a label, against the other teachers that know that label."""


class RawSource(Settings, frozen=True, kw_only=True):
    """A file of raw text for the teachers to label, in any format that `tag` reads."""

    path: str
    words: Count | None = None
    """Take only this many, in a seeded sample of its records."""
    lines: Count | None = None
    """Read only the first records."""
    skip: Natural = 0
    """Leave out this many of those."""
    share: Weight = 1.0
    """How often each record is shown in an epoch."""
    plain: Weight = 1.0
    """A further factor on that, for the records in which the teachers find nothing."""
    teachers: list[str] | None = None
    """Ask only these."""
    scout: str | None = None
    """A nertool model that reads first. Only the sentences of which it is unsure are taken."""


class DistillSettings(TrainSettings, frozen=True, kw_only=True):
    """The student's training settings, and its sources beside the prepared corpus."""

    teacher: Annotated[
        list[str], Flag("hf:NAME, spacy:NAME, what `teach` made, or a nertool model. Repeat it for more.")
    ] = []
    teachers: list[TeacherSource] = []
    """More teachers, each with a weight and conventions."""
    more_labels: list[str] = []
    """Labels that the corpus does not annotate, and the teachers know."""
    identifiers: list[Literal["EMAIL", "URL", "PHONE", "ID"]] = []
    """What the model also gives by pattern."""
    raw: list[RawSource] = []
    gold: list[GoldSource] = []
    valid: list[GoldSource] = []
    """More validation sets, scored on the labels that each has."""
    exclude: Annotated[list[str], Flag("An annotated file whose sentences must not be learnt.")] = []
    corpus_share: Weight = 2.0
    corpus_teachers: list[str] | None = None
    """Ask only these what the corpus leaves open."""
    lower_share: Annotated[Weight, Flag("Share of sentences also shown in lower case.")] = 0.0
    upper_share: Annotated[Weight, Flag("Share of sentences also shown in capitals.")] = 0.0
    share_vectors: bool = False
    """Whether to refer to the default vectors instead of copying them, as bundled models do."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.recipe == "paper" or self.model == "crf":
            raise NertoolError("A student is a network trained by the default recipe.")
        if self.projection == 0 and any(each.auxiliary for each in self.gold):
            raise NertoolError("A source can be `auxiliary` only for a student with a projection.")

    @property
    def all_teachers(self) -> list[TeacherSource]:
        return [*(TeacherSource(name=name) for name in self.teacher), *self.teachers]
