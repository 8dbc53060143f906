"""The `nertool` command."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

import nertool
from nertool.cli.common import say, with_flags
from nertool.errors import NertoolError, NertoolWarning, SettingError

COMMANDS = (
    "tag", "count", "redact", "prepare", "train", "evaluate", "use", "list", "convert", "run", "compare",
    "teach", "distill", "embed",
)  # fmt: skip
EXIT_WRONG_OPTION = 2


def _show_version(asked: bool) -> None:
    if asked:
        print(f"nertool {nertool.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Named-entity recognition for Korean and English."""


def make_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    """Each command is the function `command` of the module named after it."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    for name in commands:
        app.command(name)(with_flags(import_module(f"nertool.cli.{name}").command))
    return app


def _show_warning(message: Warning | str, category: type[Warning], *place: Any) -> None:
    say(str(message) if category is NertoolWarning else warnings.formatwarning(message, category, *place[:2]))


def _set_up_process() -> None:
    # NumPy's products here are small: more threads would only spin. Set before NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")  # torch's threads would stall a busy machine
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so part files are removed
    gc.set_threshold(100_000)  # batches and corpora are many small objects, and next to no garbage
    warnings.showwarning = _show_warning  # type: ignore[assignment]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _exit_at_once() -> NoReturn:
    """Python would go on to free every module and table, which is a tenth of a short run."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(0)


def _run_command() -> int | str | None:
    """Gives the exit status."""
    asked = [name for name in COMMANDS if name in sys.argv[1:2]]  # loading one command starts faster
    try:
        return make_app(asked or COMMANDS)(prog_name="nertool")
    except SystemExit as stop:
        return stop.code
    except NertoolError as error:
        say(f"Error: {error}")
        return EXIT_WRONG_OPTION if isinstance(error, SettingError) else 1
    except OSError as error:
        say(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        return 1


def main() -> None:
    _set_up_process()
    status: int | str | None = 1
    atexit.register(lambda: status or _exit_at_once())  # before the libraries' own, so it runs after them
    status = _run_command()
    sys.exit(status)
