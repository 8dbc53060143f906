"""`nertool distill`."""

from typing import Annotated

from typer import Argument, Option

from nertool.cli.common import Workdir
from nertool.cli.train import suggest_uses
from nertool.errors import require
from nertool.training.distillation.distill_settings import DistillSettings, GoldSource, RawSource
from nertool.workspace import Workspace


def command(
    *,
    files: Annotated[list[str], Argument(help="Raw text in UTF-8, in any format that `tag` reads.")],
    words: Annotated[int | None, Option(min=1, help="Label only this many words of each file.")] = None,
    gold: Annotated[list[str] | None, Option(help="An annotated file that may lack some labels.")] = None,
    settings: DistillSettings,
    workdir: Workdir = None,
) -> None:
    """Teach a small model from larger ones over raw text. A pipeline file has more settings."""
    require("train", "torch", "onnx")
    from nertool.cli.progress import watching
    from nertool.training.distillation.distill import distill

    raw = [RawSource(path=file, words=words) for file in files]
    settings = settings.replace(raw=raw, gold=[GoldSource(path=path) for path in gold or ()])
    with watching() as watcher:
        folder = distill(settings, Workspace(workdir), watcher)
    suggest_uses(folder, settings, workdir)
