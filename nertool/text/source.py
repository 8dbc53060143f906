"""A file or pipe, compressed or not, taken piece by piece as UTF-8 bytes that end where a record ends."""

import codecs
import io
import lzma
import os
import re
import select
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from nertool.errors import NertoolError, RecordError, TooLongError
from nertool.text.printable import printable

if TYPE_CHECKING:
    from nertool.text.binary_files import Kind

STDIN = Path("-")
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
BOM = "\ufeff"
BLOCK_BYTES = 1 << 19
RECORD_LIMIT = 16 << 20
WHOLE_LIMIT = 256 << 20  # for what is parsed in one piece, such as a JSON array on one line
_SAMPLE_BYTES = 1 << 16
_PATIENCE = 0.02  # seconds; a pipe that is quiet for longer is a slow one
# Undecodable bytes; or every other byte a NUL, as in UTF-16, which can pass for UTF-8.
_MISDECODED = re.compile("[\udc80-\udcff]|\0[^\0]\0[^\0]\0[^\0]\0")
_MAY_BE_BINARY = re.compile(rb"\A\s*%PDF-|\A\{\\rtf|\ABZh|[\0-\x08]")

Cut = Callable[[bytes], int]
"""Where a whole record ends in some bytes, or 0 if none does yet."""

# Bytes that an encoding lacks become invalid UTF-8, so that the record holding them is the one refused.
codecs.register_error("nertool.mark", lambda error: ("\udcff", cast(UnicodeDecodeError, error).end))


def whole_lines(data: bytes) -> int:
    return data.rfind(b"\n") + 1


def split_lines(text: str) -> list[str]:
    """Only LF and CRLF end a line."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def content_suffix(path: Path) -> str:
    """The extension under any compression: `.csv` for `a.csv.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


def file_status(path: Path) -> os.stat_result:
    return os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat()


def is_quiet(stream: Any, seconds: float = 0) -> bool:
    """Whether a pipe or terminal has nothing to read for so long. Windows can't tell."""
    return sys.platform == "win32" or not select.select([stream], [], [], seconds)[0]


def binary_kind(start: bytes) -> "Kind | None":
    """What a file that starts so is, unless it is text."""
    if not _MAY_BE_BINARY.search(start, 0, 1024):
        return None
    from nertool.text.binary_files import kind_of

    return kind_of(start)


def refuse_binary(start: bytes, file: str = "") -> None:
    if kind := binary_kind(start):
        raise RecordError(kind.refusal, file, 1)


class Encoding:
    """The encoding of a file, and the flag by which the user names it, if there is one."""

    def __init__(self, name: str = "utf-8", flag: str | None = "--encoding") -> None:
        try:
            "".encode(name)  # refuses codecs such as `zip` too
        except LookupError:
            raise NertoolError(f"Unknown {flag} {name!r}. Try utf-8, cp949, utf-16 or latin-1.") from None
        remedy = f"Name its {flag}, such as cp949, utf-16 or cp1252" if flag else "Save it as UTF-8"
        self.name, self.refusal = name, f"this is not {name} text. {remedy}"
        self.is_utf8 = codecs.lookup(name).name.startswith("utf-8")

    def check(self, text: str, line: int) -> None:
        """Refuse text, which starts at that line, if it has bytes that were not decoded."""
        if fault := _MISDECODED.search(text):
            raise RecordError(self.refusal, line=line + text.count("\n", 0, fault.start()))


UTF8 = Encoding(flag=None)


def decode(data: bytes) -> tuple[str, bool]:
    """Some bytes from a `Source` as text, and whether that needs an `Encoding.check`."""
    try:
        return data.decode(), b"\0" in data
    except UnicodeDecodeError:
        return data.decode(errors="surrogateescape"), True


class Source:
    """Its bytes are UTF-8 with no BOM. In a file that has no LF, each CR becomes one."""

    def __init__(self, path: Path, encoding: Encoding = UTF8) -> None:
        self.path, self.encoding = path, encoding
        self.name = "<stdin>" if path == STDIN else printable(str(path))
        self.line = 1
        """The number of the first line not yet taken."""
        self.position = 0
        """How many bytes have been read."""
        self.limit = RECORD_LIMIT
        self._piped = not stat.S_ISREG(file_status(path).st_mode)
        self._stream: io.BufferedReader
        if path == STDIN:
            self._stream = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        else:
            self._stream = import_module(COMPRESSIONS.get(path.suffix.lower(), "io")).open(path, "rb")
        self._decoder = None
        if not encoding.is_utf8:
            self._decoder = codecs.getincrementaldecoder(encoding.name)("nertool.mark")
        self._pending = b""
        self._unread = b""
        """Bytes that `magic` has seen."""
        self._started = self._ended = False
        self._line_end = b""
        if sys.platform == "linux" and self._piped:  # let a fast producer run ahead and fill a block
            import fcntl

            with suppress(OSError):  # a terminal, or over this user's quota
                fcntl.fcntl(self._stream, fcntl.F_SETPIPE_SZ, 1 << 20)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()

    def magic(self) -> bytes:
        """The first bytes as they are stored, by which a binary format is known."""
        self._unread = self._unread or self._raw(BLOCK_BYTES)
        self._ended = not self._unread  # a terminal would wait for a second Ctrl-D
        return self._unread

    def binary(self) -> bytes:
        """All the bytes as they are stored."""
        pieces = []
        while data := self._raw(RECORD_LIMIT):
            pieces.append(data)
            if self.position > self.limit:
                raise self._too_long("file")
        return b"".join(pieces)

    def sample(self, cut: Cut = whole_lines, patience: float = _PATIENCE) -> str:
        """The start of what is left, without taking it.

        A pipe is waited for until `cut` finds an end, and then for no more than `patience` seconds in all.
        """
        while len(self._pending) < _SAMPLE_BYTES and not self._ended:
            if self._piped and cut(self._pending):
                began = time.monotonic()
                if is_quiet(self._stream, max(patience, 0)):
                    break
                patience -= time.monotonic() - began
            self._read()
        data = self._pending[:_SAMPLE_BYTES]
        if len(data) == _SAMPLE_BYTES:
            data = data[: whole_lines(data) or None]
        return data.decode(errors="replace")

    def is_slow(self) -> bool:
        """Whether `sample` gave up waiting for a pipe. Windows can't tell."""
        return len(self._pending) < _SAMPLE_BYTES and not self._ended and sys.platform != "win32"

    def peek(self, cut: Cut) -> bytes:
        """The bytes up to where `cut` says a record ends, reading until it finds one; empty at the end."""
        while not (end := cut(self._pending[: self.limit + 1])):
            if len(self._pending) > self.limit:
                raise self._too_long("line or record")
            if self._ended:
                return self._pending
            self._read()
        return self._pending[:end]

    def take(self, cut: Cut) -> bytes:
        taken = self.peek(cut)
        self._pending = self._pending[len(taken) :]
        self.line += taken.count(b"\n")
        return taken

    def texts(self, cut: Cut = whole_lines) -> Iterator[tuple[int, str]]:
        """The rest in blocks of whole records, each with the number of its first line."""
        line = self.line
        while data := self.take(cut):
            text, suspect = decode(data)
            try:
                if suspect:
                    self.encoding.check(text, line)
            except RecordError as error:
                raise error.at(self.name, line) from None
            yield line, text
            line = self.line

    def lines(self) -> Iterator[tuple[int, str]]:
        """The rest as numbered lines, without their ends."""
        for first, text in self.texts():
            yield from enumerate(split_lines(text), first)

    def skip_line(self) -> None:
        while b"\n" not in self._pending and not self._ended:
            self._pending = b""
            self._read()
        self._pending = self._pending.partition(b"\n")[2]
        self.line += 1

    def _too_long(self, what: str) -> TooLongError:
        cause = f"this {what} is over the limit of {self.limit >> 20} MiB. Split it"
        return TooLongError(cause, self.name, self.line)

    def _raw(self, size: int) -> bytes:
        """A block of a file, or whatever a pipe has ready."""
        if self._unread:
            data, self._unread = self._unread, b""
            return data
        try:
            data = self._stream.read1(size) if self._piped else self._stream.read(size)
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if self.path.suffix.lower() not in COMPRESSIONS:
                raise
            cause = f"this is cut short, damaged or not a {self.path.suffix} file ({error}). Copy it again"
            raise RecordError(cause, self.name, self.line) from error
        self.position += len(data)
        return data

    def _read(self) -> None:
        data = self._raw(BLOCK_BYTES + len(self._pending) // 4)  # growing, so a long record is seldom scanned
        if not self._started:
            refuse_binary(data, self.name)
        self._started, self._ended = True, not data
        if self._decoder:
            try:
                data = self._decoder.decode(data, self._ended).encode("utf-8", "surrogatepass")
            except UnicodeError as error:
                raise RecordError(self.encoding.refusal, self.name, self.line) from error
        may_have_bom = self.line == 1 and len(self._pending) < len(codecs.BOM_UTF8)
        self._pending += data
        if may_have_bom:
            self._pending = self._pending.removeprefix(codecs.BOM_UTF8)
        if not self._line_end and b"\n" in data:
            self._line_end = b"\n"
        elif not self._line_end and (self._ended or len(self._pending) >= _SAMPLE_BYTES):
            self._line_end = b"\r" if b"\r" in self._pending[: None if self._ended else -1] else b"\n"
        if self._line_end == b"\r":
            self._pending = self._pending.replace(b"\r", b"\n")


def read_lines(path: Path, encoding: Encoding = UTF8) -> Iterator[str]:
    with Source(path, encoding) as source:
        for _, text in source.texts():
            yield from split_lines(text)
