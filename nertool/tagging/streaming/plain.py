"""Plain text, by line or by paragraph."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from nertool.tagging.streaming.records import Reader, Record

_THROUGH_LAST_BLANK_LINE = re.compile(rb"(?s).*\n[ \t\r]*\n")


def split_lines(text: str) -> list[str]:
    """Only LF and CRLF end a line."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


class Lines(Reader):
    one_per_line = True

    def cut(self, data: bytes) -> int:
        return data.rfind(b"\n") + 1

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        return enumerate(split_lines(text), line)

    def parse(self, raw: str) -> Record:
        return Record(raw)


class Paragraphs(Reader):
    def cut(self, data: bytes) -> int:
        whole = _THROUGH_LAST_BLANK_LINE.match(data)
        return whole.end() if whole else 0

    def split(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for filled, run in groupby(split_lines(text), lambda row: bool(row.strip())):
            rows = list(run)
            if filled:
                yield line, "\n".join(rows)
            line += len(rows)

    def parse(self, raw: str) -> Record | None:
        return Record(raw)
