"""Where a command writes its results, without harm to any file that the user has."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from nertool.atomic import atomic_file
from nertool.errors import NertoolError
from nertool.text.source import COMPRESSIONS, STDIN, file_status

STDOUT = Path("-")


def check_output(path: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse a file that is also read, or that can't or mustn't be written. `-` is standard output."""
    if path != STDOUT and not path.exists():
        if not path.parent.is_dir():
            raise NertoolError(f"Can't write {path}: there is no folder {path.parent}.")
        return
    status = os.fstat(sys.stdout.fileno()) if path == STDOUT else path.stat()
    if not stat.S_ISREG(status.st_mode):
        return
    for source in map(Path, filter(None, inputs)):
        for file in source.rglob("*") if source.is_dir() else [source]:
            if (file == STDIN or file.exists()) and os.path.samestat(status, file_status(file)):
                raise NertoolError(f"{file} is both read and written. Send the output to another file.")
    if path != STDOUT and not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise NertoolError(f"{path} is write-protected. Give the output another name.")


def _is_stream(path: Path) -> bool:
    """A device, a pipe, or a name such as /dev/stdout for a file that the shell has opened."""
    if path.exists() and not path.is_file():
        return True
    names = [path.absolute(), *([path.parent / path.readlink()] if path.is_symlink() else [])]
    return any(name.parent.name == "fd" and name.parts[1] in ("dev", "proc") for name in names)


@contextmanager
def open_output(path: Path, inputs: Iterable[str | Path | None] = ()) -> Iterator[BinaryIO]:
    """A file appears only when complete, and is compressed if its name says so. A stream is appended to."""
    check_output(path, inputs)
    with ExitStack() as stack:
        stream: BinaryIO
        if path == STDOUT:  # buffered whatever PYTHONUNBUFFERED says: a raw write may take only some bytes
            stream = stack.enter_context(open(sys.stdout.fileno(), "wb", closefd=False))
        else:
            stream = stack.enter_context(path.open("ab") if _is_stream(path) else atomic_file(path))
        if module := COMPRESSIONS.get(path.suffix.lower()):
            stream = stack.enter_context(import_module(module).open(stream, "wb"))
        yield stream
