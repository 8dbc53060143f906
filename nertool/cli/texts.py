"""What the commands that read text share: their files, their workers and their last words."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from nertool.cli.common import say
from nertool.streaming.run import Tally
from nertool.tagging.model import Model
from nertool.text.source import STDIN

EXIT_UNREADABLE = 3

Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="FILE", help="Text, tables, HTML, Word, PDF, or folders of them. [default: standard input]"
    ),
]
Output = Annotated[Path | None, typer.Option(help="Write to this file, which appears only when complete.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Processes for large input. [default: all cores]")]


def announce(verb: str, models: Mapping[str, Model], files: list[Path] | None) -> list[Path]:
    """Name the models, and give the paths to read."""
    say(f"{verb} with " + ", ".join(f"{model.name} ({lang})" for lang, model in models.items()))
    if not files and sys.stdin.isatty():
        say("Type a line and press Enter. Ctrl-D ends.")
    return files or [STDIN]


def conclude(tally: Tally) -> None:
    if tally.undetermined:
        say(
            f'Neither Korean nor English, so marked "und": {tally.undetermined:,} of {tally.records:,} lines.'
        )
    if tally.unreadable:
        say(f"Could not be read: {tally.unreadable:,} of {tally.records:,} records.")
        raise typer.Exit(EXIT_UNREADABLE)
