"""What an evaluation scores, and against what."""

from typing import Annotated, Literal

from nertool.errors import NertoolError
from nertool.formats.options import ReadOptions
from nertool.settings import Flag, Language, Natural


class EvaluateSettings(ReadOptions, frozen=True, kw_only=True):
    """The fields of ReadOptions describe the gold file."""

    gold: Annotated[
        str | None,
        Flag("An annotated file, a folder or a prepared corpus. [default: the model's own]", argument=True),
    ] = None
    model: Annotated[
        str | None,
        Flag(
            "A name from `nertool list`, a folder, or `builtin`. "
            "[default: the last trained; with GOLD, the one that `tag` would use]"
        ),
    ] = None
    pred: Annotated[
        str | None,
        Flag("Score this file of predictions. Alone, its last two columns are gold and predicted."),
    ] = None
    pred_field: Annotated[str | None, Flag("The field, or the column's number, that holds predictions.")] = (
        None
    )
    lang: Annotated[Language | None, Flag("Use this language's model. [default: the corpus's]")] = None
    split: Annotated[Literal["test", "valid", "train"], Flag("Of a corpus or folder.")] = "test"
    labels: Annotated[list[str] | None, Flag("Score only these, as in PER,LOC,ORG.", commas=True)] = None
    raw: Annotated[bool, Flag("Tag the raw text, not the corpus's own tokens.")] = False
    train: Annotated[
        str | None, Flag("The training data, to tell seen names from unseen. [default: the model's own]")
    ] = None
    report: Annotated[str | None, Flag("Write an HTML report of the errors to this file.")] = None
    seed: Annotated[Natural, Flag("For the bootstrap interval.")] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pred and (self.model or self.raw):
            raise NertoolError("--pred scores a file, and --model and --raw a model. Give one or the other.")
        if self.pred_field and not self.pred:
            raise NertoolError("--pred-field names a field of the file given with --pred.")
