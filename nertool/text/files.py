"""Opening text files, compressed or not."""

import io
import lzma
import zlib
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from nertool.errors import NertoolError

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
BOM = "\ufeff"


class _Archive(io.RawIOBase):
    """A decompressed stream whose faults are NertoolErrors, whoever reads it."""

    def __init__(self, stream: io.BufferedIOBase, path: Path) -> None:
        self._stream, self._path = stream, path

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def readinto(self, buffer: Any) -> int:
        try:
            return self._stream.readinto1(buffer)
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            cause = f"is cut short, damaged or not a {self._path.suffix} file ({error})"
            raise NertoolError(f"{self._path} {cause}. Copy it again.") from error

    def close(self) -> None:
        self._stream.close()
        super().close()


def open_bytes(path: Path) -> BinaryIO:
    """Open `path`, decompressing by its extension."""
    module = COMPRESSIONS.get(path.suffix.lower())
    if module is None:
        return path.open("rb")
    return io.BufferedReader(_Archive(import_module(module).open(path, "rb"), path), 1 << 16)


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
