"""Plain text, by line or by paragraph."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from nertool.errors import NertoolError
from nertool.formats.common.base import Format, Reader
from nertool.formats.options import RecordOptions
from nertool.text.source import Source, split_lines, whole_lines

_THROUGH_LAST_BLANK_LINE = re.compile(rb"(?s).*\n[ \t\r]*\n")


def whole_paragraphs(data: bytes) -> int:
    whole = _THROUGH_LAST_BLANK_LINE.match(data)
    return whole.end() if whole else 0


class _PlainReader(Reader):
    def __init__(self, source: Source, options: RecordOptions) -> None:
        super().__init__(source, options)
        if list(options.targets) != ["text"]:
            raise NertoolError(
                f"{self.file} is read as plain text, with no --field. Add --input jsonl or csv."
            )


class _LineReader(_PlainReader):
    one_per_line = True

    def cut(self, data: bytes) -> int:
        return whole_lines(data)

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        return enumerate(split_lines(text), line)


class _ParagraphReader(_PlainReader):
    def cut(self, data: bytes) -> int:
        return whole_paragraphs(data)

    def split(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for filled, run in groupby(split_lines(text), lambda row: bool(row.strip())):
            rows = list(run)
            if filled:
                yield line, "\n".join(rows)
            line += len(rows)


LINES = Format(reader=_LineReader)
PARAGRAPHS = Format(reader=_ParagraphReader)
