"""Opening text files, compressed or not."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from nertool.errors import NertoolError

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
BOM = "\ufeff"


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open `path`, decompressing by its extension."""
    module = COMPRESSIONS.get(path.suffix.lower())
    with import_module(module).open(path, "rb") if module else path.open("rb") as stream:
        try:
            yield stream
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if not module or getattr(error, "errno", None):  # the system's errors have a number
                raise
            raise NertoolError(
                f"{path} is cut short, damaged or not a {path.suffix} file ({error}). Copy it again."
            ) from error


def content_suffix(path: Path) -> str:
    """The extension under any compression: `.csv` for `a.csv.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, without a BOM or line ends. Only LF and CRLF end a line."""
    with open_bytes(path) as stream, _as_text(stream, encoding) as lines:
        count = 0
        try:
            for count, line in enumerate(lines, 1):
                yield (line.removeprefix(BOM) if count == 1 else line).removesuffix("\n").removesuffix("\r")
        except UnicodeError as error:
            raise _undecodable(error, path, encoding, count) from error


def decode(data: bytes, path: Path, encoding: str = "utf-8") -> str:
    """The whole content of `path` as text, without a BOM and with its line ends as they are."""
    try:
        return _as_text(io.BytesIO(data), encoding).read().removeprefix(BOM)
    except UnicodeError as error:
        raise _undecodable(error, path, encoding, 0) from error


def _as_text(stream: BinaryIO, encoding: str) -> io.TextIOWrapper:
    try:
        return io.TextIOWrapper(stream, encoding, newline="\n")
    except LookupError as error:
        raise NertoolError(
            f"--encoding {encoding!r} is not a known encoding. Try utf-8, cp949, utf-16 or latin-1."
        ) from error


def _undecodable(error: UnicodeError, path: Path, encoding: str, lines_read: int) -> NertoolError:
    if isinstance(error, UnicodeDecodeError):
        lines_read += error.object[: error.start].decode(encoding, "replace").count("\n")
    return NertoolError(
        f"{path}:{lines_read + 1}: this is not {encoding} text. "
        "Name the file's encoding with --encoding, such as cp949, utf-16 or latin-1."
    )
