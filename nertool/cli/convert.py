"""`nertool convert`."""

from pathlib import Path
from typing import Annotated

import typer

from nertool.cli.common import say
from nertool.cli.results import results
from nertool.corpus.sources import Gathered, read_all
from nertool.formats.brat import annotations_of
from nertool.formats.options import ReadOptions
from nertool.formats.registry import WRITABLE
from nertool.formats.writing import format_for, write_documents
from nertool.output import STDOUT
from nertool.text.printable import for_terminal

_WITHOUT_UNKNOWN = ("conll", "klue", "inline", "tokens")


def command(
    *,
    file: Annotated[Path, typer.Argument(help="An annotated file, compressed or not, or a folder of them.")],
    format: Annotated[
        str | None,
        typer.Option(
            help=f"What to write. One of: {' '.join(WRITABLE)}. [default: by --output's extension; jsonl]"
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(help="Write to this file, which appears only when complete.")
    ] = None,
    options: ReadOptions,
) -> None:
    """Rewrite a corpus in another format."""
    format = format or (format_for(output) if output and output != STDOUT else "jsonl")
    is_brat = annotations_of(file).suffix == ".ann"
    with results(output, [file, *(map(file.with_suffix, (".ann", ".txt")) if is_brat else ())]) as out:
        corpus = read_all(file, options)
        _tell(corpus, options)
        documents = corpus.documents
        content = write_documents(documents, format)
        if format in _WITHOUT_UNKNOWN and (unknown := [each for each in documents if each.unknown]):
            say(
                f"Texts that nobody judged in full: {len(unknown):,} (the first at {unknown[0].place}). "
                f"{format} writes those as no entity; jsonl and spacy keep them unknown."
            )
        out.write(for_terminal(content) if out.isatty() else content)


def _tell(corpus: Gathered, options: ReadOptions) -> None:
    readings = [part.reading for part in corpus.parts]
    for note in [*corpus.notes, *(str(problem) for reading in readings for problem in reading.problems)]:
        say(note)
    if merged := sum(reading.merged for reading in readings):
        say(f"Records merged into another for the same text: {merged:,}.")
    if unannotated := sum(reading.unannotated for reading in readings):
        outcome = "dropped" if options.drop_unannotated else "kept; --drop-unannotated leaves them out"
        say(f"Records with no annotations: {unannotated:,} ({outcome}).")
