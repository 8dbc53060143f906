"""`nertool tag`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nertool.cli.common import Workdir, say
from nertool.cli.results import results
from nertool.cli.tag_progress import reporter
from nertool.formats.options import RecordOptions
from nertool.formats.writing import format_for
from nertool.output import STDOUT
from nertool.streaming.run import tag_files
from nertool.tagging.tagger import Tagger, TaggerSettings
from nertool.text.source import STDIN
from nertool.workspace import Workspace

EXIT_UNREADABLE = 3


def command(
    *,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="Text, tables, HTML, Word, PDF, or folders of them. [default: standard input]",
        ),
    ] = None,
    settings: TaggerSettings,
    options: RecordOptions,
    output: Annotated[
        Path | None, typer.Option(help="Write to this file, which appears only when complete.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes for large input. [default: all cores]")
    ] = None,
    workdir: Workdir = None,
) -> None:
    """Find the named entities in files or standard input."""
    if output and output != STDOUT and not options.format:
        options = options.replace(format=format_for(output))
    tagger = Tagger.load(settings, Workspace(workdir))
    say("Tagging with " + ", ".join(f"{model.name} ({lang})" for lang, model in tagger.models.items()))
    if not files and sys.stdin.isatty():
        say("Type a line and press Enter. Ctrl-D ends.")
    paths = files or [STDIN]
    inputs = [*paths, settings.names, *(model.folder for model in tagger.models.values())]
    with results(output, inputs) as out, reporter(bar=sys.stderr.isatty() and not out.isatty()) as report:
        tally = tag_files(tagger, paths, out, options, workers, report)
    if tally.undetermined:
        say(
            f'Neither Korean nor English, so marked "und": {tally.undetermined:,} of {tally.records:,} lines.'
        )
    if tally.unreadable:
        say(f"Could not be read: {tally.unreadable:,} of {tally.records:,} records.")
        raise typer.Exit(EXIT_UNREADABLE)
