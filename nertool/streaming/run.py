"""Do some work on every record of files or a pipe, in order, and in workers if there is much of it."""

import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from nertool.cores import usable_cores
from nertool.document import Document
from nertool.errors import RecordError
from nertool.formats.common.base import Unreadable
from nertool.streaming.blocks import Block, Blocks
from nertool.tagging.tagger import Tagger, TaggerSettings
from nertool.text.source import BLOCK_BYTES, STDIN, is_quiet

_SMALL_INPUT = BLOCK_BYTES * 3 // 2

Value = TypeVar("Value")
Refusal = Callable[[Document], str | None]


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


Report = Callable[[Tally, list[RecordError]], None]
"""Called after each batch, with the errors of the records that were skipped in it."""


class _Result(NamedTuple):
    value: Any
    records: int
    undetermined: int
    errors: list[RecordError]


@dataclass(frozen=True)
class _Job:
    """All that is done with a batch, from its bytes on."""

    work: Callable[[list[Document]], Any]
    refusal: Refusal
    stops_at_error: bool

    def __call__(self, batch: list[Block]) -> _Result:
        documents, errors = [], []
        for document in _documents(batch):
            cause = document.cause if isinstance(document, Unreadable) else self.refusal(document)
            if cause:
                errors.append(RecordError(cause, document.file or "", document.line or 0))
                if self.stops_at_error:
                    break
                document = Unreadable("", file=document.file, line=document.line, cause=cause)
            documents.append(document)
        value = self.work(documents) if documents else None
        return _Result(value, len(documents), sum(each.lang == "und" for each in documents), errors)


def _no_refusal(_: Document) -> None:
    return None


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


def all_read(paths: Sequence[Path], settings: TaggerSettings, tagger: Tagger) -> list[str | Path | None]:
    """What the output must not replace."""
    return [*paths, settings.names, settings.patterns, *(model.folder for model in tagger.models.values())]


class Run:
    """One pass over the input. Making it reads the first batch."""

    def __init__(self, tagger: Tagger, blocks: Blocks, workers: int | None, report: Report | None) -> None:
        self._blocks, self._workers, self._report = blocks, workers or usable_cores(), report
        self._batches = _warming(tagger, iter(blocks)) if STDIN in blocks.paths else iter(blocks)
        self._first = next(self._batches, [])
        self.tally = Tally(blocks.total)

    def first_documents(self) -> Iterator[Document]:
        return _documents(self._first)

    def map(
        self, work: Callable[[list[Document]], Value], refusal: Refusal = _no_refusal
    ) -> Generator[Value, None, None]:
        """What `work` makes of each batch's documents. It must be picklable. Close this to end the workers.

        A document for which `refusal` gives a cause is treated as an unreadable one.
        """
        job = _Job(work, refusal, self._blocks.options.on_error == "stop")
        with closing(_results(job, chain([self._first], self._batches), self._workers)) as results:
            for result in results:
                if result.records:
                    yield result.value
                if result.errors and job.stops_at_error:
                    raise result.errors[0]
                self.tally.read_bytes = self._blocks.position
                self.tally.records += result.records
                self.tally.undetermined += result.undetermined
                self.tally.unreadable += len(result.errors)
                if self._report:
                    self._report(self.tally, result.errors)
