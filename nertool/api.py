"""`prepare`, `train` and `evaluate` as functions. Keywords are the commands' flags. They print nothing."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from nertool.errors import require
from nertool.options import build
from nertool.workspace import Workspace

if TYPE_CHECKING:
    from nertool.evaluation.result import Evaluation
    from nertool.training.prepare import Prepared


def prepare(*sources: str | Path, workdir: str | Path | None = None, **options: Any) -> "list[Prepared]":
    """Add a corpus for each language of the sources to the workspace. Gives each with its report."""
    from nertool.training.prepare import PrepareSettings, prepare

    return prepare(build(PrepareSettings, {"sources": sources, **options}, "prepare"), Workspace(workdir))


def train(model: str | None = None, *, workdir: str | Path | None = None, **options: Any) -> Path:
    """Train on a prepared corpus, and give the model's folder. `--from` is `base` here."""
    require("train", "torch", "onnx")
    from nertool.training.settings import TrainSettings
    from nertool.training.train import train

    return train(build(TrainSettings, {"model": model, **options}, "train"), Workspace(workdir))


def evaluate(
    gold: str | Path | None = None, *, workdir: str | Path | None = None, **options: Any
) -> "Evaluation":
    """Score a model, or a file of predictions."""
    from nertool.evaluation.evaluate import EvaluateSettings, evaluate

    return evaluate(build(EvaluateSettings, {"gold": gold, **options}, "evaluate"), Workspace(workdir))
