"""`nertool convert`."""

from pathlib import Path
from typing import Annotated

import typer

from nertool.cli.common import say
from nertool.cli.results import results
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file
from nertool.formats.registry import WRITABLE
from nertool.formats.writing import write_documents
from nertool.text.printable import for_terminal


def command(
    *,
    file: Annotated[Path, typer.Argument(help="An annotated corpus, compressed or not.")],
    format: Annotated[str, typer.Option(help=f"What to write. One of: {' '.join(WRITABLE)}.")] = "jsonl",
    options: ReadOptions,
) -> None:
    """Rewrite a corpus in another format, to standard output."""
    with results(None, [file]) as out:
        corpus = read_file(file, options)
        for problem in corpus.problems:
            say(str(problem))
        if corpus.unannotated:
            outcome = "dropped" if options.drop_unannotated else "kept; --drop-unannotated leaves them out"
            say(f"Records with no annotations: {corpus.unannotated:,} ({outcome}).")
        content = write_documents(corpus.documents, format)
        out.write(for_terminal(content) if out.isatty() else content)
