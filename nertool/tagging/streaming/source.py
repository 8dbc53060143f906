"""A file or pipe, taken piece by piece as UTF-8 bytes that end where a record ends."""

import codecs
import os
import select
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

from nertool.errors import NertoolError
from nertool.text.files import open_bytes
from nertool.text.printable import printable

STDIN = Path("-")
BLOCK_BYTES = 1 << 19
RECORD_LIMIT = 16 << 20

# Bytes that an encoding lacks become invalid UTF-8, so that the record holding them is the one refused.
codecs.register_error("nertool.mark", lambda error: ("\udcff", cast(UnicodeDecodeError, error).end))


class TooLong(NertoolError):
    """A record is over RECORD_LIMIT."""


def file_size(path: Path) -> int | None:
    """None for a pipe or a terminal."""
    status = os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise NertoolError(f"{path} is a folder. Name the files in it, as in {path / '*.txt'}")
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def stdin_is_quiet() -> bool:
    """Whether reading it now would wait."""
    return sys.platform != "win32" and not select.select([sys.stdin], [], [], 0)[0]


def _decoder(encoding: str) -> codecs.IncrementalDecoder | None:
    """None for UTF-8, which the workers decode."""
    try:
        "".encode(encoding)  # refuses codecs such as `zip` too
    except LookupError:
        raise NertoolError(f"Unknown --encoding {encoding!r}. Try utf-8, cp949 or utf-16.") from None
    if codecs.lookup(encoding).name.startswith("utf-8"):
        return None
    return codecs.getincrementaldecoder(encoding)("nertool.mark")


def _widen_pipe(stream: BinaryIO) -> None:
    """Let a fast producer run ahead, so that what is ready fills a block."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # not a pipe, or over this user's quota
            fcntl.fcntl(stream, fcntl.F_SETPIPE_SZ, 1 << 20)


class Source:
    def __init__(self, path: Path, encoding: str) -> None:
        self.name = "<stdin>" if path == STDIN else printable(str(path))
        self.line = 1
        """The number of the first line not yet taken."""
        self.position = 0
        """How many bytes have been read."""
        self._decoder = _decoder(encoding)
        self._on_disk = file_size(path) is not None
        stream = os.fdopen(os.dup(sys.stdin.fileno()), "rb") if path == STDIN else open_bytes(path)
        self._stream = cast(BufferedReader, stream)
        self._pending = b""
        self._ended = False
        _widen_pipe(stream)

    def close(self) -> None:
        self._stream.close()

    def peek(self, cut: Callable[[bytes], int]) -> bytes:
        """The bytes up to where `cut` says a record ends, reading until it finds one; empty at the end."""
        while not (end := cut(self._pending[: RECORD_LIMIT + 1])):
            if len(self._pending) > RECORD_LIMIT:
                raise TooLong(f"this line or record is over the limit of {RECORD_LIMIT >> 20} MiB. Split it")
            if self._ended:
                return self._pending
            self._read()
        return self._pending[:end]

    def take(self, cut: Callable[[bytes], int]) -> bytes:
        taken = self.peek(cut)
        self._pending = self._pending[len(taken) :]
        self.line += taken.count(b"\n")
        return taken

    def skip_line(self) -> None:
        while b"\n" not in self._pending and not self._ended:
            self._pending = b""
            self._read()
        self._pending = self._pending.partition(b"\n")[2]
        self.line += 1

    def _read(self) -> None:
        """Add a block from a file, or whatever a pipe has ready."""
        size = BLOCK_BYTES + len(self._pending) // 8  # growing, so that a long record is scanned few times
        try:
            data = self._stream.read(size) if self._on_disk else self._stream.read1(size)
            self._ended = not data
            self.position += len(data)
            if self._decoder:
                data = self._decoder.decode(data, self._ended).encode("utf-8", "surrogatepass")
        except UnicodeError as error:
            raise NertoolError(f"{self.name}:{self.line}: {error}. Check --encoding.") from error
        may_have_bom = self.line == 1 and len(self._pending) < len(codecs.BOM_UTF8)
        self._pending += data
        if may_have_bom:
            self._pending = self._pending.removeprefix(codecs.BOM_UTF8)
