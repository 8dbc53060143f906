"""Files and pipes as one stream of blocks."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from nertool.errors import NertoolError
from nertool.tagging.streaming.formats import make_reader
from nertool.tagging.streaming.records import Block, Reader
from nertool.tagging.streaming.settings import Settings
from nertool.tagging.streaming.source import BLOCK_BYTES, Source, TooLong, file_size
from nertool.text.files import COMPRESSIONS


class Blocks:
    """Iterating gives batches: one block, or the blocks of several small files."""

    def __init__(self, paths: Sequence[Path], settings: Settings) -> None:
        self._paths, self._settings = paths, settings
        sizes = [file_size(path) for path in paths]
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
                size += len(block.data)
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
            before = self.position
            with closing(Source(path, self._settings.encoding)) as source:
                try:
                    reader = make_reader(path, source, self._settings)
                    while block := self._next_block(source, reader):
                        self.position = before + source.position
                        yield block
                except TooLong as cause:
                    raise NertoolError(f"{source.name}:{source.line}: {cause}.") from None

    def _next_block(self, source: Source, reader: Reader) -> Block | None:
        line = source.line
        try:
            data = source.take(reader.cut)
        except TooLong as cause:
            if self._settings.on_error == "stop" or not reader.one_per_line:
                raise
            source.skip_line()
            return Block(reader, b"", source.name, line, str(cause))
        return Block(reader, data, source.name, line) if data else None
