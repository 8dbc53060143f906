"""Guards for the files that a library unpacks: Word, Excel and PDF."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from nertool.errors import NertoolError, RecordError
from nertool.text.binary_files import kind_of

_ALWAYS_ALLOWED = 32 << 20  # bytes
_MOST_GROWTH = 50
_NEVER_ALLOWED = 2 << 30


def check_growth(expanded: int, data: bytes, growth: int = _MOST_GROWTH) -> None:
    limit = min(max(_ALWAYS_ALLOWED, growth * len(data)), _NEVER_ALLOWED)
    if expanded > limit:
        raise RecordError(f"this file expands to over {limit >> 20} MiB, the limit for its size. Split it")


def checked_zip(data: bytes) -> io.BytesIO:
    """The archive as a stream, once it is known to be whole and no larger than it says."""
    stream = io.BytesIO(data)
    with zipfile.ZipFile(stream) as archive:
        check_growth(sum(member.file_size for member in archive.infolist()), data)
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} fails its checksum")
    return stream


@contextmanager
def reading(data: bytes, format: str, noun: str) -> Iterator[None]:
    """Turn a library's failure into a message that says what the file is."""
    try:
        yield
    except NertoolError:
        raise
    except Exception as error:  # a damaged file makes these libraries raise nearly anything
        kind = kind_of(data)
        if kind and kind.format != format:
            raise RecordError(f"this is {kind.name}, not {noun}. {kind.remedy}") from error
        raise RecordError(f"this is damaged or not {noun} ({error}). Copy or save it again") from error
