"""`nertool train`"""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from nertool.cli.common import Lang, Workdir, flags, say
from nertool.errors import require
from nertool.tagging.variants import VARIANTS
from nertool.workspace import Workspace, read_description


def command(
    ctx: typer.Context,
    model: Annotated[
        str | None,
        Option(
            help=f"One of: {' '.join(VARIANTS)}. [default: bi-lstm-crf]",
            autocompletion=lambda: list(VARIANTS),
        ),
    ] = None,
    lang: Lang = None,
    data: Annotated[
        str | None, Option(help="A prepared corpus. [default: the last for the language]")
    ] = None,
    recipe: Annotated[
        Literal["default", "paper"] | None, Option(help="The best known, or the paper's.")
    ] = None,
    base: Annotated[str | None, Option("--from", help="Fine-tune this model, such as `builtin`.")] = None,
    hidden: Annotated[int | None, Option(help="Hidden units in each direction.")] = None,
    context: Annotated[int | None, Option(help="SCRN's context units.")] = None,
    alpha: Annotated[float | None, Option(help="How slowly SCRN's context changes.")] = None,
    window: Annotated[int | None, Option(help="How many units each step reads.")] = None,
    activation: Annotated[
        Literal["tanh", "sigmoid"] | None, Option(help="For all cells but the LSTM.")
    ] = None,
    projection: Annotated[int | None, Option(help="Width of the layers around the cell; 0 for none.")] = None,
    dropout: Annotated[float | None, Option(help="Dropout on the input.")] = None,
    hidden_dropout: Annotated[float | None, Option(help="Dropout on the hidden layer.")] = None,
    learning_rate: Annotated[float | None, Option(help="The highest learning rate.")] = None,
    weight_decay: Annotated[float | None, Option(help="Weight decay.")] = None,
    batch_size: Annotated[int | None, Option(help="Words, syllables or morphemes in a batch.")] = None,
    epochs: Annotated[int | None, Option(help="Passes over the corpus; the best is kept.")] = None,
    swaps: Annotated[
        float | None, Option(help="Share of sentences copied with other names each epoch.")
    ] = None,
    seed: Annotated[int, Option(help="The same seed gives the same model on one machine.")] = 1,
    device: Annotated[str, Option(help="auto, cpu or cuda.")] = "auto",
    threads: Annotated[int | None, Option(help="CPU threads. [default: all, or 1 for small batches]")] = None,
    out: Annotated[
        Path | None, Option(help="A new folder for the model. [default: in the workspace]")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with a stopped run that had these options.")
    ] = False,
    workdir: Workdir = None,
) -> None:
    """Train a model on a prepared corpus."""
    require("train", "torch", "onnx")
    from nertool.cli.progress import watching
    from nertool.training.settings import TrainSettings
    from nertool.training.train import train

    settings = TrainSettings(**flags(ctx, "workdir"))
    with watching() as watcher:
        folder = train(settings, Workspace(workdir), watcher)
    announce(folder, named=out is not None, workdir=workdir)


def announce(folder: Path, *, named: bool, workdir: Path | None) -> None:
    """Say where a new model is, and how to use it."""
    about = read_description(folder, "model")
    options = [
        "--model",
        str(folder) if named else folder.name,
        *(["--workdir", str(workdir)] if workdir else []),
    ]
    say(f"Wrote {folder}. Validation F1: {about['scores']['valid']['micro']['f1']:.2f}")
    if about["default"]:
        say(f"A bare `nertool tag` now uses it for {about['lang']}.")
    say(f"  nertool evaluate {shlex.join(options)}\n  cat news.txt | nertool tag {shlex.join(options)}")
