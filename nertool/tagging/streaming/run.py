"""Tag files or a pipe."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from nertool.cores import usable_cores
from nertool.errors import NertoolError
from nertool.tagging.streaming.blocks import Blocks
from nertool.tagging.streaming.formats import make_writer
from nertool.tagging.streaming.records import Block, Record
from nertool.tagging.streaming.settings import Settings
from nertool.tagging.streaming.source import BLOCK_BYTES, STDIN, stdin_is_quiet
from nertool.tagging.streaming.writer import Writer
from nertool.tagging.tagger import Tagger
from nertool.text.printable import printable

_SMALL_INPUT = BLOCK_BYTES * 3 // 2


@dataclass
class Tally:
    """How a run stands."""

    total_bytes: int | None
    """None for a pipe or a compressed file."""
    read_bytes: int = 0
    records: int = 0
    undetermined: int = 0
    """Records in neither language."""
    unreadable: int = 0


class _Tagged(NamedTuple):
    output: bytes
    records: int
    undetermined: int
    errors: list[str]


@dataclass(frozen=True)
class _Job:
    """All the work on a batch, from bytes to bytes."""

    tagger: Tagger
    writer: Writer
    settings: Settings

    def __call__(self, batch: list[Block]) -> _Tagged:
        records, errors = [], []
        for record in _records(batch, self.settings):
            if cause := record.error or self.writer.refusal(record):
                errors.append(f"{record.file}:{record.line}: {cause}.")
                if self.settings.on_error == "stop":
                    break
                record = Record("", file=record.file, line=record.line, error=cause)
            records.append(record)
        if not records:
            return _Tagged(b"", 0, 0, errors)
        tokens = None
        if self.settings.input == "conll":  # a space may have a row, but is no token to a model
            tokens = [[token for token in record.tokens or () if token.form.strip()] for record in records]
        found = self.tagger.find([record.text for record in records], tokens)
        return _Tagged(self.writer.write(records, found), len(records), found.langs.count("und"), errors)


def _records(batch: list[Block], settings: Settings) -> Iterator[Record]:
    return chain.from_iterable(block.records(settings.encoding) for block in batch)


def _warming(tagger: Tagger, batches: Iterator[list[Block]]) -> Iterator[list[Block]]:
    """Spend an early wait for input on loading the models, so that no language's first line is slow."""
    for _ in range(2):
        if stdin_is_quiet():
            tagger.find(["ready", "준비"])
        yield from islice(batches, 1)
    yield from batches


def _results(job: _Job, batches: Iterator[list[Block]], workers: int) -> Generator[_Tagged, None, None]:
    """Start here, and hand over to workers once the input proves large."""
    size = 0
    for batch in batches:
        size += sum(len(block.data) for block in batch)
        if workers > 1 and size > _SMALL_INPUT:
            from nertool.tagging.streaming.workers import map_in_workers

            yield from map_in_workers(job, chain([batch], batches), workers)
            return
        yield job(batch)


def tag_files(
    tagger: Tagger,
    paths: Sequence[Path],
    out: BinaryIO,
    settings: Settings,
    report: Callable[[Tally, list[str]], None] | None = None,
) -> Tally:
    """Write the records of `paths` (`-` is standard input) to `out`, in order.

    `report` is called after each batch, with the messages about records that were skipped in it.
    """
    if settings.into in ("", settings.field, "text", "lang", "file", "line", "error"):
        raise NertoolError(f"--into {settings.into!r} names a field that has another use. Choose a new name.")
    blocks = Blocks(paths, settings)
    tally = Tally(blocks.total)
    batches = _warming(tagger, iter(blocks)) if STDIN in paths else iter(blocks)
    if not (first := next(batches, None)):
        return tally
    terminal = out.isatty()
    writer = make_writer(settings, _records(first, settings), places=len(paths) > 1, terminal=terminal)

    def write(data: bytes) -> None:
        if terminal and settings.format:  # the coloured view is safe already
            data = printable(data.decode().replace("\r\n", "\n")).encode()
        out.write(data)
        out.flush()

    write(writer.head)
    job = _Job(tagger, writer, settings)
    with closing(_results(job, chain([first], batches), settings.workers or usable_cores())) as results:
        for result in results:
            write(result.output)
            if result.errors and settings.on_error == "stop":
                raise NertoolError(result.errors[0])
            tally.read_bytes = blocks.position
            tally.records += result.records
            tally.undetermined += result.undetermined
            tally.unreadable += len(result.errors)
            if report:
                report(tally, result.errors)
    write(writer.tail)
    return tally
