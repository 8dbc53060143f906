"""Tag files or a pipe."""

import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from nertool.cores import usable_cores
from nertool.document import Document
from nertool.errors import NertoolError, RecordError
from nertool.formats.common.base import Unreadable, Writer
from nertool.formats.options import RecordOptions
from nertool.formats.writing import make_writer
from nertool.streaming.blocks import Block, Blocks
from nertool.tagging.tagger import Tagger
from nertool.text.printable import for_terminal
from nertool.text.source import BLOCK_BYTES, STDIN, is_quiet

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


class _Result(NamedTuple):
    output: bytes
    records: int
    undetermined: int
    errors: list[RecordError]


@dataclass(frozen=True)
class _Job:
    """All the work on a batch, from bytes to bytes."""

    tagger: Tagger
    writer: Writer

    def __call__(self, batch: list[Block]) -> _Result:
        documents, errors = [], []
        for document in _documents(batch):
            cause = document.cause if isinstance(document, Unreadable) else self.writer.refusal(document)
            if cause:
                errors.append(RecordError(cause, document.file or "", document.line or 0))
                if self.writer.options.on_error == "stop":
                    break
                document = Unreadable("", file=document.file, line=document.line, cause=cause)
            documents.append(document)
        self.tagger.annotate(documents)
        undetermined = sum(document.lang == "und" for document in documents)
        return _Result(
            self.writer.write(documents) if documents else b"", len(documents), undetermined, errors
        )


def _documents(batch: list[Block]) -> Iterator[Document]:
    return chain.from_iterable(block.documents() for block in batch)


def _warming(tagger: Tagger, batches: Iterator[list[Block]]) -> Iterator[list[Block]]:
    """Spend an early wait for input on loading the models, so that no language's first line is slow."""
    for _ in range(2):
        if sys.platform != "win32" and is_quiet(sys.stdin):
            tagger.find(["ready", "준비"])
        yield from islice(batches, 1)
    yield from batches


def _results(job: _Job, batches: Iterator[list[Block]], workers: int) -> Generator[_Result, None, None]:
    """Start here, and hand over to workers once the input proves large."""
    size = 0
    for batch in batches:
        size += sum(block.size for block in batch)
        if workers > 1 and size > _SMALL_INPUT:
            from nertool.streaming.workers import map_in_workers

            yield from map_in_workers(job, chain([batch], batches), workers)
            return
        yield job(batch)


def tag_files(
    tagger: Tagger,
    paths: Sequence[Path],
    out: BinaryIO,
    options: RecordOptions,
    workers: int | None = None,
    report: Callable[[Tally, list[RecordError]], None] | None = None,
) -> Tally:
    """Write the records of files and folders (`-` is standard input) to `out`, in order.

    `report` is called after each batch, with the errors of the records that were skipped in it.
    """
    terminal = out.isatty()
    options = options.replace(format=options.format or ("terminal" if terminal else "jsonl"))
    blocks = Blocks(paths, options)
    tally = Tally(blocks.total)
    batches = _warming(tagger, iter(blocks)) if STDIN in paths else iter(blocks)
    first = next(batches, [])
    filled = (each for each in _documents(first) if each.text or type(each) not in (Document, Unreadable))
    writer = make_writer(options, list(islice(filled, 1)), places=blocks.several)
    if terminal and writer.binary:
        raise NertoolError(f"A terminal can't show {options.format}. Name a file with --output.")

    def chunks(results: Iterator[_Result]) -> Iterator[bytes]:
        for result in results:
            if result.records:
                yield result.output
            if result.errors and options.on_error == "stop":
                raise result.errors[0]
            tally.read_bytes = blocks.position
            tally.records += result.records
            tally.undetermined += result.undetermined
            tally.unreadable += len(result.errors)
            if report:
                report(tally, result.errors)

    job = _Job(tagger, writer)
    with closing(_results(job, chain([first], batches), workers or usable_cores())) as results:
        for data in writer.finish(chunks(results)):
            out.write(for_terminal(data) if terminal and options.format != "terminal" else data)
            out.flush()
    return tally
