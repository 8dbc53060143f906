"""The stream on which a command's results leave."""

import errno
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import typer

from nertool.output import STDOUT, open_output

EXIT_CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended


@contextmanager
def quiet_if_closed() -> Iterator[None]:
    """A reader that has had enough, as `head` does, ends the command quietly."""
    try:
        yield
    except OSError as error:
        closed = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
        if error.errno in closed and error.filename is None:
            raise typer.Exit(EXIT_CLOSED_PIPE) from None
        raise


@contextmanager
def results(output: Path | None, inputs: Iterable[str | Path | None]) -> Iterator[BinaryIO]:
    with quiet_if_closed(), open_output(output or STDOUT, inputs) as stream:
        yield stream
