"""`nertool distill`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nertool.cli.common import Lang, Workdir, flags
from nertool.cli.train import announce
from nertool.errors import require
from nertool.workspace import Workspace


def command(
    context: typer.Context,
    files: Annotated[list[Path], Argument(help="Raw text, in UTF-8.", exists=True, dir_okay=False)],
    teacher: Annotated[list[str], Option(help="hf:NAME, or a nertool model. Repeat it for an ensemble.")],
    data: Annotated[
        str | None, Option(help="The prepared corpus that gives the labels. [default: the last]")
    ] = None,
    lang: Lang = None,
    words: Annotated[int | None, Option(min=1, help="Label only this many words of each file.")] = None,
    gold: Annotated[list[str] | None, Option(help="An annotated file that may lack some labels.")] = None,
    exclude: Annotated[list[str] | None, Option(help="An annotated file never to learn from.")] = None,
    lower_share: Annotated[float, Option(help="Share of sentences also shown in lower case.")] = 0,
    upper_share: Annotated[float, Option(help="Share of sentences also shown in capitals.")] = 0,
    model: Annotated[str | None, Option(help="The student's variant. [default: bi-lstm-crf]")] = None,
    base: Annotated[str | None, Option("--from", help="Start from this model, such as `builtin`.")] = None,
    hidden: Annotated[int | None, Option(help="Hidden units in each direction.")] = None,
    epochs: Annotated[int | None, Option(help="Passes over the text.")] = None,
    seed: int = 1,
    device: Annotated[str, Option(help="auto, cpu or cuda.")] = "auto",
    out: Annotated[
        Path | None, Option(help="A new folder for the model. [default: in the workspace]")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with a stopped run that had these options.")
    ] = False,
    workdir: Workdir = None,
) -> None:
    """Teach a small model from larger ones over raw text. A pipeline file has more settings."""
    require("train", "torch", "onnx")
    from nertool.cli.progress import watching
    from nertool.training.distillation.distill import distill
    from nertool.training.distillation.settings import DistillSettings, GoldSource, RawSource

    options = flags(context, "files", "words", "workdir")
    options["raw"] = [RawSource(str(file), words) for file in files]
    options |= {"gold": [GoldSource(path) for path in gold or ()], "exclude": exclude or ()}
    with watching() as watcher:
        folder = distill(DistillSettings(**options), Workspace(workdir), watcher)
    announce(folder, named=out is not None, workdir=workdir)
