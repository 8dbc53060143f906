"""Files and pipes as one stream of blocks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import NamedTuple

from nertool.document import Document
from nertool.errors import NertoolError, RecordError, TooLongError
from nertool.formats.common.base import Format, Reader, Unreadable
from nertool.formats.common.rows import row_of
from nertool.formats.options import ReadOptions, RecordOptions
from nertool.formats.registry import READABLE, get_format, named_by
from nertool.text.source import BLOCK_BYTES, COMPRESSIONS, Encoding, Source, file_status


class RawBlock(NamedTuple):
    """Whole records as UTF-8, which a worker decodes and parses."""

    reader: Reader
    data: bytes
    line: int

    @property
    def size(self) -> int:
        return len(self.data)

    def documents(self) -> Iterable[Document]:
        return self.reader.documents(self.data, self.line)


class ParsedBlock(NamedTuple):
    """Some of the documents of a file that can only be read whole."""

    parsed: list[Document]
    size: int

    def documents(self) -> Iterable[Document]:
        return self.parsed


Block = RawBlock | ParsedBlock


def _file_size(path: Path) -> int | None:
    """None for a pipe or a terminal."""
    status = file_status(path)
    if S_ISDIR(status.st_mode):
        raise NertoolError(f"{path} is a folder. Name the files in it, as in {path / '*.txt'}")
    return status.st_size if S_ISREG(status.st_mode) else None


class Blocks:
    """Iterating gives batches: one block, or the blocks of several small files."""

    def __init__(self, paths: Sequence[Path], options: RecordOptions) -> None:
        self._paths, self._options = paths, options
        sizes = [_file_size(path) for path in paths]
        self._piped = None in sizes
        compressed = any(path.suffix.lower() in COMPRESSIONS for path in paths)
        self.total = None if self._piped or compressed else sum(filter(None, sizes))
        """How many bytes there are to read, if that is known."""
        self.position = 0
        """How many of those have been read."""

    def __iter__(self) -> Iterator[list[Block]]:
        batch: list[Block] = []
        size, failure = 0, None
        try:
            for block in self._blocks():
                batch.append(block)
                size += block.size
                if size >= BLOCK_BYTES // 2 or self._piped:  # a pipe's next block may be long in coming
                    yield batch
                    batch, size = [], 0
        except (NertoolError, OSError) as error:
            failure = error
        if batch:
            yield batch
        if failure:
            raise failure

    def _blocks(self) -> Iterator[Block]:
        for path in self._paths:
            before, implied = self.position, named_by(path)
            name = self._options.input or (implied if implied in READABLE else "text")
            with Source(path, Encoding(self._options.encoding)) as source:
                format = get_format(name)
                try:
                    if format.reader:
                        blocks = self._cut(source, format.reader(source, self._options))
                    else:
                        blocks = _in_blocks(self._read_whole(source, name, format))
                    for block in blocks:
                        self.position = before + source.position
                        yield block
                except RecordError as error:
                    raise error.at(source.name, source.line) from None

    def _cut(self, source: Source, reader: Reader) -> Iterator[Block]:
        while True:
            line = source.line
            try:
                data = source.take(reader.cut)
            except TooLongError as error:
                if self._options.on_error == "stop" or not reader.one_per_line:
                    raise
                source.skip_line()
                yield ParsedBlock([Unreadable("", file=source.name, line=line, cause=error.cause)], 0)
                continue
            if not data:
                return
            yield RawBlock(reader, data, line)

    def _read_whole(self, source: Source, name: str, format: Format) -> Iterator[Document]:
        if not format.records:
            from nertool.formats.reading import read_source

            field = next(iter(self._options.field), None)
            yield from read_source(
                source, ReadOptions(input=name, text_field=field, overlaps="longest")
            ).documents
            return
        for line, record in format.records(source):
            try:
                yield row_of(record, self._options.targets, source.name, line)
            except RecordError as error:
                yield Unreadable("", file=source.name, line=line, cause=error.cause)


def _in_blocks(documents: Iterable[Document]) -> Iterator[Block]:
    """An article's sentences stay in one block."""
    some: list[Document] = []
    size = 0
    for _, article in groupby(documents, lambda document: document.group or object()):
        for document in article:
            some.append(document)
            size += len(document.text) + 1
        if size >= BLOCK_BYTES // 2:
            yield ParsedBlock(some, size)
            some, size = [], 0
    if some:
        yield ParsedBlock(some, size)
