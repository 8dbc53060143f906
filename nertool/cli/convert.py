"""`nertool convert`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from nertool.cli import reading
from nertool.cli.common import Encoding, say
from nertool.corpus.options import OutputFormat, ReadOptions
from nertool.text.printable import printable


def command(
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

    options = ReadOptions(
        input=input,
        encoding=encoding,
        overlaps=overlaps,
        offsets=offsets,
        tag_column=tag_column,
        token_column=token_column,
        text_field=text_field,
        label_field=label_field,
        tag_names=tag_names,
        drop_unannotated=drop_unannotated,
    )
    corpus = read_file(file, options)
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
