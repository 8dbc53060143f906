"""`nertool convert`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from nertool.cli import reading
from nertool.cli.common import Encoding, flags, say
from nertool.corpus.options import OutputFormat, ReadOptions
from nertool.text.printable import printable


def command(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="An annotated corpus, compressed or not.")],
    format: Annotated[OutputFormat, typer.Option(help="The format to write.")] = "jsonl",
    input: reading.Input = None,
    encoding: Encoding = "utf-8",
    overlaps: reading.Overlaps = "refuse",
    offsets: reading.Offsets = None,
    tag_column: reading.TagColumn = None,
    token_column: reading.TokenColumn = None,
    text_field: reading.TextField = None,
    label_field: reading.LabelField = None,
    tag_names: reading.TagNames = None,
    drop_unannotated: reading.DropUnannotated = False,
) -> None:
    """Rewrite a corpus in another format, to standard output."""
    from nertool.corpus.reading import read_file
    from nertool.corpus.writing import write_documents

    corpus = read_file(file, ReadOptions(**flags(context, "file", "format")))
    for problem in corpus.problems:
        say(str(problem))
    if corpus.unannotated:
        outcome = "dropped" if drop_unannotated else "kept; --drop-unannotated leaves them out"
        say(f"Records with no annotations: {corpus.unannotated:,} ({outcome}).")
    written = io.BytesIO()
    write_documents(corpus.documents, format, written)
    content = written.getvalue()
    if sys.stdout.isatty():
        content = printable(content.decode().replace("\r\n", "\n")).encode()
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()
