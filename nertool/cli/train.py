"""`nertool train`."""

from pathlib import Path

from nertool.cli.common import Workdir, say, suggest
from nertool.errors import require
from nertool.training.train_settings import TrainSettings
from nertool.workspace import Workspace


def command(settings: TrainSettings, workdir: Workdir = None) -> None:
    """Train a model on a prepared corpus."""
    require("train", "torch", "onnx")
    from nertool.cli.progress import watching
    from nertool.training.train import train

    with watching() as watcher:
        folder = train(settings, Workspace(workdir), watcher)
    suggest_uses(folder, settings, workdir)


def suggest_uses(folder: Path, settings: TrainSettings, workdir: Path | None) -> None:
    model = settings.out or folder.name
    say("To try it:")
    suggest("evaluate", "--model", model, workdir=workdir)
    suggest("tag", "news.txt", "--model", model, workdir=workdir)
