"""What an evaluation scores, and against what."""

from dataclasses import dataclass
from pathlib import Path

from nertool.corpus.options import ReadOptions
from nertool.corpus.stored import SPLITS, Split
from nertool.errors import NertoolError


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(ReadOptions):
    """Fields are named as the flags of `nertool evaluate`. Those of ReadOptions describe the gold file."""

    gold: str | Path | None = None
    model: str | Path | None = None
    pred: str | Path | None = None
    pred_field: str | None = None
    lang: str | None = None
    split: Split = "test"
    labels: list[str] | None = None
    raw: bool = False
    train: str | Path | None = None
    report: str | Path | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.pred and (self.model or self.raw):
            raise NertoolError("--pred scores a file, and --model and --raw a model. Give one or the other.")
        if self.pred_field and not self.pred:
            raise NertoolError("--pred-field names a field of the file given with --pred.")
        if self.split not in SPLITS:
            raise NertoolError(f"--split is one of {', '.join(SPLITS)}, not {self.split!r}.")
        if self.seed < 0:
            raise NertoolError("--seed can't be negative.")
