"""The `nertool` command."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from nertool.errors import NertoolError
from nertool.text.printable import printable

COMMANDS = ("tag", "prepare", "train", "evaluate", "run", "compare", "distill", "embed", "convert", "list")


def make_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    """Each command is the function `command` of the module named after it."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="Named-entity recognition for Korean and English.")(lambda: None)
    for name in commands:
        app.command(name)(import_module(f"nertool.cli.{name}").command)
    return app


def main() -> None:
    # NumPy's products here are small: more threads would only spin. Set before NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")  # torch's threads would stall a busy machine
    signal.signal(
        signal.SIGTERM, lambda number, _: sys.exit(128 + number)
    )  # so half-written files are removed
    gc.set_threshold(100_000)  # batches and corpora are many small objects, and next to no garbage
    atexit.register(gc.freeze)  # nor is it worth looking for at the exit
    asked = [name for name in COMMANDS if name in sys.argv[1:2]]  # loading one command starts faster
    try:
        make_app(asked or COMMANDS)(prog_name="nertool")
    except NertoolError as error:
        sys.exit(f"Error: {printable(str(error))}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(printable(f"Error: {place}{error.strerror or error}"))
