"""`nertool tag`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

import typer

from nertool.atomic import atomic_file
from nertool.cli.common import Encoding, Workdir, comma_list, say
from nertool.errors import NertoolError
from nertool.tagging.streaming.settings import Format, Input, OnError, Settings
from nertool.text.files import COMPRESSIONS, content_suffix

EXIT_UNREADABLE = 3
EXIT_CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended
_FORMAT_BY_SUFFIX: dict[str, Format] = {".csv": "csv", ".html": "html", ".htm": "html", ".conll": "conll"}


@contextmanager
def _open_output(path: Path | None, inputs: list[Path]) -> Iterator[BinaryIO]:
    if path is None or path == Path("-"):
        try:
            # Buffered whatever PYTHONUNBUFFERED says: a raw write may take only part of its bytes.
            with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                yield stream
        except BrokenPipeError:
            raise typer.Exit(EXIT_CLOSED_PIPE) from None
        return
    if path.is_file():
        read = [os.fstat(sys.stdin.fileno()) if file == Path("-") else file.stat() for file in inputs]
        if any(os.path.samestat(path.stat(), status) for status in read):
            raise NertoolError(f"{path} is both read and written. Give --output another name.")
    if not path.parent.is_dir():
        raise NertoolError(f"Can't write {path}: there is no folder {path.parent}.")
    with atomic_file(path) as file:
        if module := COMPRESSIONS.get(path.suffix.lower()):
            with import_module(module).open(file, "wb") as compressed:
                yield compressed
        else:
            yield file


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Plain, .gz, .bz2 or .xz. [default: standard input]"),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="A name from `nertool list`, a folder, or `builtin`. Repeat it for a model per language. "
            "[default: the last trained here, else builtin]"
        ),
    ] = None,
    lang: Annotated[Literal["auto", "en", "ko"], typer.Option(help="`auto` goes line by line.")] = "auto",
    input: Annotated[
        Input | None, typer.Option(help="What is read. [default: by the extension, else text]")
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(help="What is written. [default: by --output's extension; colours; jsonl in a pipe]"),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(help="Write to this file, which appears only when complete.")
    ] = None,
    field: Annotated[str, typer.Option(help="The JSONL field or CSV column to tag.")] = "text",
    into: Annotated[str, typer.Option(help="The new field or column that gets the entities.")] = "entities",
    encoding: Encoding = "utf-8",
    on_error: Annotated[
        OnError,
        typer.Option(help="At an unreadable line: stop, or record the error, go on and exit with 3."),
    ] = "stop",
    labels: Annotated[str | None, typer.Option(help="Keep only these labels, such as PER,ORG.")] = None,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Drop entities that score less.")] = 0.0,
    names: Annotated[Path | None, typer.Option(help="Your own dictionary of names and their labels.")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes for large input. [default: all cores]")
    ] = None,
    workdir: Workdir = None,
) -> None:
    """Find the named entities in files or standard input."""
    from nertool.cli.tag_progress import reporter
    from nertool.tagging.streaming.run import tag_files
    from nertool.tagging.tagger import load

    if format is None and output:
        format = _FORMAT_BY_SUFFIX.get(content_suffix(output), "jsonl")
    settings = Settings(input, format, field, into, encoding, on_error, workers)
    tagger = load(
        model or None, lang=lang, workdir=workdir, labels=comma_list(labels), min_score=min_score, names=names
    )
    say("Tagging with " + ", ".join(f"{chosen.name} ({code})" for code, chosen in tagger.models.items()))
    if not files and sys.stdin.isatty():
        say("Type a line and press Enter. Ctrl-D ends.")
    paths = files or [Path("-")]
    with _open_output(output, paths) as out, reporter(bar=sys.stderr.isatty() and not out.isatty()) as report:
        tally = tag_files(tagger, paths, out, settings, report)
    if tally.undetermined:
        say(
            f'Neither Korean nor English, so marked "und": {tally.undetermined:,} of {tally.records:,} lines.'
        )
    if tally.unreadable:
        say(f"Could not be read: {tally.unreadable:,} of {tally.records:,} lines.")
        raise typer.Exit(EXIT_UNREADABLE)
