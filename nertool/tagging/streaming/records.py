"""Blocks of bytes, and the records that a reader finds in them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from nertool.text.tokens import Token

# Undecodable bytes; or every other byte a NUL, as in UTF-16, which can pass for UTF-8.
_MISDECODED = re.compile("[\udc80-\udcff]|\0[^\0]\0[^\0]\0[^\0]\0")


class Unreadable(Exception):
    """The cause and the remedy. Whoever catches it knows the place."""


def check_decoded(raw: str, encoding: str) -> None:
    if _MISDECODED.search(raw):
        raise Unreadable(f"this is not {encoding}. Name its --encoding, such as cp949, utf-16 or cp1252")


@dataclass(slots=True)
class Record:
    text: str
    fields: dict[str, Any] | None = None
    """Everything in a JSON object or a CSV row, the text too."""
    raw: str | None = None
    """A JSON object as it was written."""
    tokens: list[Token] | None = None
    rows: list[str | None] | None = None
    """A column file's lines, in pieces, with None where a token's tag belongs."""
    file: str = ""
    line: int = 0
    error: str | None = None


class Reader(ABC):
    """One input format."""

    one_per_line: ClassVar[bool] = False

    @abstractmethod
    def cut(self, data: bytes) -> int:
        """Where the last whole record ends, or 0. The parent process does this, so it must be quick."""

    @abstractmethod
    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        """Each record's first line number and text, given the number of the first line."""

    @abstractmethod
    def parse(self, raw: str) -> Record | None:
        """None for what is no record. May raise Unreadable."""


class Block(NamedTuple):
    """Whole records, as UTF-8; or, with `error`, the place of one that was skipped."""

    reader: Reader
    data: bytes
    file: str
    line: int
    error: str | None = None

    def records(self, encoding: str) -> Iterator[Record]:
        """A record that can't be read comes with `error` and no text."""
        reader, data, file, first_line, error = self
        if error:
            yield Record("", file=file, line=first_line, error=error)
        try:
            text, suspect = data.decode(), b"\0" in data
        except UnicodeDecodeError:
            text, suspect = data.decode(errors="surrogateescape"), True
        for line, raw in reader.split(text, first_line):
            try:
                if suspect:
                    check_decoded(raw, encoding)
                record = reader.parse(raw)
            except Unreadable as cause:
                record = Record("", error=str(cause))
            if record:
                record.file, record.line = file, line
                yield record
