"""Tag files or a pipe."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from nertool.document import Document
from nertool.errors import NertoolError
from nertool.formats.common.base import Unreadable, Writer
from nertool.formats.options import RecordOptions
from nertool.formats.writing import make_writer
from nertool.streaming.blocks import Blocks
from nertool.streaming.run import Report, Run, Tally
from nertool.tagging.tagger import Tagger
from nertool.text.printable import for_terminal


def _tagged(tagger: Tagger, writer: Writer, documents: list[Document]) -> bytes:
    tagger.annotate(documents)
    return writer.write(documents)


def tag_files(
    tagger: Tagger,
    paths: Sequence[Path],
    out: BinaryIO,
    options: RecordOptions,
    workers: int | None = None,
    report: Report | None = None,
) -> Tally:
    """Write the records of files and folders (`-` is standard input) to `out`, in order."""
    terminal = out.isatty()
    on_terminal = "tsv" if options.by == "entity" else "terminal"
    options = options.replace(format=options.format or (on_terminal if terminal else "jsonl"))
    blocks = Blocks(paths, options.for_reading() if options.by == "entity" else options)
    run = Run(tagger, blocks, workers, report)
    filled = (each for each in run.first_documents() if each.text or type(each) not in (Document, Unreadable))
    writer = make_writer(options, list(islice(filled, 1)), places=blocks.several)
    if terminal and writer.binary:
        raise NertoolError(f"A terminal can't show {options.format}. Name a file with --output.")
    with closing(run.map(partial(_tagged, tagger, writer), writer.refusal)) as chunks:
        for data in writer.finish(chunks):
            out.write(for_terminal(data) if terminal and options.format != "terminal" else data)
            out.flush()
    return run.tally
