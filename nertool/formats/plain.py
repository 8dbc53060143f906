"""Plain text, by line, by paragraph or whole."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from nertool.errors import NertoolError
from nertool.formats.common.base import Format, Reader
from nertool.formats.options import RecordOptions
from nertool.text.source import BOM, Encoding, Source, refuse_binary, split_lines, whole_lines

WIDEST_WRAP = 104  # columns
_THROUGH_LAST_BLANK_LINE = re.compile(rb"(?s).*\n[ \t\r]*\n")


def whole_paragraphs(data: bytes) -> int:
    whole = _THROUGH_LAST_BLANK_LINE.match(data)
    return whole.end() if whole else 0


def may_be_wrapped(sample: str) -> bool:
    """A quick look, which spares most input the full one: is no line long, and some sentence broken?"""
    lines = [line for line in sample.split("\n") if line.strip()]
    broken = sum(line.rstrip()[-1].isalnum() for line in lines)
    long = sum(len(line) > WIDEST_WRAP for line in lines)
    return len(lines) >= 3 and broken > len(lines) / 20 and long <= len(lines) / 20


def refuse_fields(file: str, options: RecordOptions) -> None:
    if list(options.targets) != ["text"]:
        raise NertoolError(f"{file} is read as plain text, with no --field. Add --input jsonl or csv.")


class _PlainReader(Reader):
    def __init__(self, source: Source, options: RecordOptions) -> None:
        super().__init__(source, options)
        refuse_fields(self.file, options)


class _LineReader(_PlainReader):
    one_per_line = True

    def cut(self, data: bytes) -> int:
        return whole_lines(data)

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        return enumerate(split_lines(text), line)


class ParagraphReader(_PlainReader):
    def cut(self, data: bytes) -> int:
        return whole_paragraphs(data)

    def split(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for filled, run in groupby(split_lines(text), lambda row: bool(row.strip())):
            rows = list(run)
            if filled:
                yield line, "\n".join(rows)
            line += len(rows)


def _whole_text(data: bytes, encoding: Encoding) -> str:
    refuse_binary(data)
    text = data.decode(encoding.name, "nertool.mark").removeprefix(BOM)
    encoding.check(text, 1)
    return "\n".join(split_lines(text if "\n" in text else text.replace("\r", "\n")))


LINES = Format(reader=_LineReader)
PARAGRAPHS = Format(reader=ParagraphReader)
DOCUMENT = Format(extract=_whole_text)
