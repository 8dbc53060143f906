"""`nertool prepare`."""

import json
from typing import Annotated

import typer

from nertool.cli.common import Workdir, say, suggest
from nertool.cli.prepare_report import render
from nertool.corpus.stored import PreparedCorpus
from nertool.pipeline.prepare import PrepareSettings, prepare
from nertool.text.units import DEFAULT_UNITS
from nertool.workspace import Workspace

_SMALL = 3000  # sentences; on fewer, fine-tuning does better than a new model
_STARTER = """\
No source was named and ./data/ holds no corpus, so this is the small starter data: enough to try the
commands, not to train a useful model. For a real corpus, run one of:
  nertool prepare FILE_OR_FOLDER   your own annotations
  nertool prepare conll2003        English news (downloads)
  nertool prepare klue             Korean news and reviews (downloads)"""


def command(
    settings: PrepareSettings,
    as_json: Annotated[bool, typer.Option("--json", help="Print the reports as a JSON list.")] = False,
    workdir: Workdir = None,
) -> None:
    """Read, check and split a corpus, and print a report on it."""
    prepared = prepare(settings, Workspace(workdir))
    if as_json:
        reports = [{"name": c.name, "folder": str(c.folder), **report.as_json()} for c, report in prepared]
        output = json.dumps(reports, indent=2)
    else:
        output = "\n\n\n".join(map(render, prepared)) + "\n"
    typer.echo(output.encode())
    for note in dict.fromkeys(note for _, report in prepared for note in report.notes):
        say(note)
    if prepared[0].corpus.config.starter:
        say(_STARTER)
    for corpus, _ in prepared:
        if _suits_fine_tuning(corpus):
            say(f"{corpus.name} is small, so fine-tune the bundled model on it:")
            suggest("train", "--from", "builtin", "--data", corpus.name, workdir=workdir)
        else:
            say(f"To train on {corpus.name}:")
            suggest(
                "train",
                "--model",
                "bi-lstm-crf",
                "--lang",
                corpus.lang,
                "--data",
                corpus.name,
                workdir=workdir,
            )


def _suits_fine_tuning(corpus: PreparedCorpus) -> bool:
    like_builtin = corpus.unit == DEFAULT_UNITS[corpus.lang] and not corpus.vectors
    return like_builtin and corpus.config.counts["train"].sentences < _SMALL
