"""`nertool redact`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nertool.cli.common import Workdir, say
from nertool.cli.results import quiet_if_closed
from nertool.cli.tag_progress import reporter
from nertool.cli.texts import Files, Workers, announce, conclude
from nertool.output import STDOUT
from nertool.redaction.redact import Redactor
from nertool.redaction.settings import RedactOptions, RedactSettings
from nertool.workspace import Workspace


def command(
    *,
    files: Files = None,
    settings: RedactSettings,
    options: RedactOptions,
    output: Annotated[
        Path | None,
        typer.Option(
            help="Write to this file; for several, to this new folder. It appears only when complete."
        ),
    ] = None,
    workers: Workers = None,
    workdir: Workdir = None,
) -> None:
    """Hide names, addresses and numbers, and give each file back in its own format."""
    redactor = Redactor(settings, Workspace(workdir))
    paths = announce("Redacting", redactor.finder.tagger.models, files)
    with (
        quiet_if_closed(),
        reporter(bar=sys.stderr.isatty() and bool(output or not sys.stdout.isatty())) as report,
    ):
        tally = redactor.redact_files(paths, output or STDOUT, options, workers, report)
    counts = ", ".join(f"{count:,} {label}" for label, count in sorted(redactor.hidden.items()))
    say(f"Hid {counts or 'nothing'}. Some names may remain, so read the result before you share it.")
    conclude(tally)
