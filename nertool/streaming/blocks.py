"""Files and pipes as one stream of blocks."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple, Protocol

from nertool.document import Document
from nertool.errors import NertoolError, NertoolWarning, RecordError, TooLongError
from nertool.formats.common.base import Format, Reader, Unreadable
from nertool.formats.common.rows import row_of
from nertool.formats.options import InputOptions, ReadOptions, RecordOptions
from nertool.formats.plain import may_be_wrapped, refuse_fields
from nertool.formats.registry import READABLE, get_format, named_by
from nertool.text.printable import printable
from nertool.text.source import (
    BLOCK_BYTES,
    COMPRESSIONS,
    RECORD_LIMIT,
    STDIN,
    WHOLE_LIMIT,
    Encoding,
    Source,
    binary_kind,
    file_status,
)

_CLUTTER = re.compile(r"\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$")
_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*+(<\?xml[^>]*+>\s*+)?<(!doctype html|html[\s>])")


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


@dataclass
class FileBlock:
    """A file that is one record, as it is stored. A worker extracts its text."""

    extract: Callable[[bytes, Encoding], str]
    data: bytes
    file: str
    encoding: Encoding

    @property
    def size(self) -> int:
        return len(self.data)

    @cached_property
    def _document(self) -> Document:
        """It is kept, since the first is also read to set up the writer."""
        try:
            with warnings.catch_warnings(record=True, action="always", category=NertoolWarning) as caught:
                text = self.extract(self.data, self.encoding)
        except RecordError as error:
            return _unreadable(error.at(self.file, 1))
        for each in caught:
            warnings.warn(f"{printable(self.file)}: {each.message}", each.category, stacklevel=1)
        return Document(text, file=self.file, line=1)

    def documents(self) -> Iterable[Document]:
        return [self._document]


class Block(Protocol):
    @property
    def size(self) -> int: ...
    def documents(self) -> Iterable[Document]: ...


def _unreadable(error: RecordError) -> Unreadable:
    return Unreadable("", file=error.file, line=error.line, cause=error.cause)


def _failed(error: RecordError) -> Block:
    return ParsedBlock([_unreadable(error)], 0)


def _files_in(path: Path) -> list[Path]:
    """A folder's files at any depth, by name, less hidden ones and those that Office and Windows leave."""
    if path == STDIN or not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.is_file())
    found = [file for file in files if not any(map(_CLUTTER.match, file.relative_to(path).parts))]
    if not found:
        raise NertoolError(f"The folder {path} has no files.")
    return sorted(found)


def _file_size(path: Path) -> int | None:
    """None for a pipe or a terminal."""
    status = file_status(path)
    return status.st_size if S_ISREG(status.st_mode) else None


def format_of(source: Source, given: str | None) -> str | None:
    """By `--input`, else by the content, else by the name. None for plain text of which nothing is known."""
    if given not in (None, "document"):
        return given
    start, named = source.magic(), named_by(source.path)
    kind = binary_kind(start)
    name = (kind and kind.format) or (named if named in READABLE else None)
    name = name or ("html" if _PAGE.match(start) else None)
    return given if given and not (name and get_format(name).extract) else name


class Blocks:
    """Iterating gives batches: one block, or the blocks of several small files."""

    def __init__(self, paths: Sequence[Path], options: RecordOptions) -> None:
        self.paths, self.options = [file for path in paths for file in _files_in(path)], options
        self.several = len(paths) > 1 or self.paths != list(paths)
        """Whether there are several files or a folder, so that a record must say where it is from."""
        self._said_wrapped = False
        sizes = [_file_size(path) for path in self.paths]
        self._piped = None in sizes
        compressed = any(path.suffix.lower() in COMPRESSIONS for path in self.paths)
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
        """Among several files, one that can't be read may be recorded, as a record would be."""
        for path in self.paths:
            before = self.position
            try:
                with Source(path, Encoding(self.options.encoding)) as source:
                    try:
                        for block in self.of_file(source):
                            self.position = before + source.position
                            yield block
                    except RecordError as error:
                        raise error.at(source.name, source.line) from None
            except (RecordError, PermissionError) as error:
                if self.options.on_error == "stop" or not self.several:
                    raise
                if isinstance(error, RecordError):
                    yield _failed(error)
                else:
                    yield _failed(RecordError(str(error.strerror), printable(str(path)), 1))

    def of_file(self, source: Source) -> Iterable[Block]:
        """A subclass may read some formats in its own way."""
        options, name = self.options, format_of(source, self.options.input)
        format = get_format(name or "text")
        if format.documents and options.input != "document":
            return _in_blocks(format.documents(source, options))
        if format.extract:
            refuse_fields(source.name, options)
            source.limit = RECORD_LIMIT if name == "document" else WHOLE_LIMIT
            return [FileBlock(format.extract, source.binary(), source.name, source.encoding)]
        if format.reader:
            return self.cut(source, self.reader(source, name))
        return _in_blocks(self._read_whole(source, name, format))

    def reader(self, source: Source, name: str | None) -> Reader:
        """For a format that has one, or for plain text of which nothing is known."""
        wrapped = self._wrapped(source) if name is None else None
        return wrapped or (get_format(name or "text").reader or Reader)(source, self.options)

    def _wrapped(self, source: Source) -> Reader | None:
        if not may_be_wrapped(source.sample()):
            return None
        from nertool.formats.wrapped import reader_if_wrapped

        reader = reader_if_wrapped(source, self.options)
        if reader and not self._said_wrapped:
            others = ", as is any other such file" * self.several
            message = f"{source.name} is hard-wrapped, so it is read by paragraph{others}."
            warnings.warn(f"{message} For a record a line, add --input text.", NertoolWarning, stacklevel=1)
            self._said_wrapped = True
        return reader

    def cut(self, source: Source, reader: Reader) -> Iterator[Block]:
        while True:
            line = source.line
            try:
                data = source.take(reader.cut)
            except TooLongError as error:
                if self.options.on_error == "stop" or not reader.one_per_line:
                    raise
                source.skip_line()
                yield _failed(error)
                continue
            if not data:
                return
            yield RawBlock(reader, data, line)

    def _read_whole(self, source: Source, name: str | None, format: Format) -> Iterator[Document]:
        if not format.records:
            from nertool.formats.reading import read_source

            field = next(iter(self.options.field), None)
            yield from read_source(
                source, ReadOptions(input=name, text_field=field, overlaps="longest")
            ).documents
            return
        for line, record in format.records(source):
            try:
                yield row_of(record, self.options.targets, source.name, line)
            except RecordError as error:
                yield _unreadable(RecordError(error.cause, source.name, line))


def read_texts(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The text of each record of a file."""
    for batch in Blocks([path], InputOptions(encoding=encoding).for_reading()):
        for document in (each for block in batch for each in block.documents()):
            if isinstance(document, Unreadable):
                raise RecordError(document.cause, document.file or "", document.line or 0)
            yield document.text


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
