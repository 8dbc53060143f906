"""`nertool evaluate`."""

import json
from typing import Annotated

import typer

from nertool.cli.common import Workdir, say
from nertool.cli.tabulate import tabulate
from nertool.evaluation.evaluate import evaluate
from nertool.evaluation.request import EvaluateSettings
from nertool.text.printable import printable
from nertool.workspace import Workspace


def command(
    settings: EvaluateSettings,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    workdir: Workdir = None,
) -> None:
    """Score a model, or a file of predictions."""
    evaluation = evaluate(settings, Workspace(workdir))
    for note in evaluation.notes:
        say(note)
    if as_json:
        print(json.dumps(evaluation.as_dict(), indent=2))
    else:
        table = evaluation.score_table()
        print(printable(table.title), "", *tabulate([table.header, *table.rows], "<>>>>>"), "", sep="\n")
        print(*tabulate(list(evaluation.facts().items()), "<<"), sep="\n")
    if settings.report:
        say(f"Wrote {settings.report}.")
