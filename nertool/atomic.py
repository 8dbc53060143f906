"""Files and folders that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def scratch_beside(path: Path) -> Path:
    """An unused hidden name on the same file system as `path`."""
    return path.with_name(f".{path.name[:60]}.{os.urandom(4).hex()}.part")


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Write `path`, replacing what was there only when the block succeeds."""
    path = path.resolve()
    scratch = scratch_beside(path)
    try:
        with scratch.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, scratch)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        scratch.replace(path)
    except OSError as error:
        if error.filename == str(scratch):  # the user knows nothing of that name
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A hidden folder to fill and then rename; whatever is left of it is removed."""
    scratch = scratch_beside(beside)
    scratch.mkdir(parents=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as stream:
        stream.write(content)


@contextmanager
def in_temporary_folder() -> Iterator[None]:
    """For C libraries that take a file's name: on Windows they can't open a path with Hangul in it."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder, chdir(folder):
        yield
