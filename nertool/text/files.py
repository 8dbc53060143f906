"""Opening text files, compressed or not."""

import codecs
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from nertool.errors import NertoolError

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def open_bytes(path: Path) -> BinaryIO:
    """Open `path`, decompressing by its extension."""
    module = COMPRESSIONS.get(path.suffix.lower())
    return import_module(module).open(path, "rb") if module else path.open("rb")


def content_suffix(path: Path) -> str:
    """The extension under any compression: `.csv` for `a.csv.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, without a BOM or line ends."""
    with open_bytes(path) as stream:
        for number, line in enumerate(stream):
            try:
                yield line.removeprefix(codecs.BOM_UTF8).decode(encoding).rstrip("\r\n")
            except UnicodeError as error:
                raise NertoolError(f"{path}:{number + 1}: not {encoding}; name it with --encoding") from error
