"""`nertool evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from nertool.cli import reading
from nertool.cli.common import Encoding, Workdir, comma_list, flags, say
from nertool.text.printable import printable
from nertool.workspace import Workspace


def command(
    context: typer.Context,
    gold: Annotated[
        str | None,
        typer.Argument(
            metavar="[GOLD]",
            help="An annotated file, a folder or a prepared corpus. [default: the model's own corpus]",
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="A name from `nertool list`, a folder, or `builtin`. "
            "[default: the last trained; with GOLD, the one that `tag` would use]"
        ),
    ] = None,
    pred: Annotated[
        Path | None,
        typer.Option(
            help="Score this file of predictions. Alone, its last two columns are gold and predicted."
        ),
    ] = None,
    pred_field: Annotated[
        str | None, typer.Option(help="The field, or the number of the column, that holds the predictions.")
    ] = None,
    lang: Annotated[
        Literal["en", "ko"] | None, typer.Option(help="Use this language's model. [default: the corpus's]")
    ] = None,
    split: Annotated[Literal["test", "valid", "train"], typer.Option(help="Of a corpus or folder.")] = "test",
    labels: Annotated[str | None, typer.Option(help="Score only these, as in PER,LOC,ORG.")] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Tag the raw text, not the corpus's own tokens.")
    ] = False,
    train: Annotated[
        str | None,
        typer.Option(help="The training data, to tell seen names from unseen. [default: the model's own]"),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(help="Write an HTML report of the errors to this file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    seed: Annotated[int, typer.Option(help="For the bootstrap interval.")] = 0,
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
    workdir: Workdir = None,
) -> None:
    """Score a model, or a file of predictions."""
    from nertool.cli.columns import columns
    from nertool.evaluation.evaluate import EvaluateSettings, evaluate

    settings = EvaluateSettings(**flags(context, "labels", "as_json", "workdir"), labels=comma_list(labels))
    evaluation = evaluate(settings, Workspace(workdir))
    for note in evaluation.notes:
        say(note)
    if as_json:
        print(json.dumps(evaluation.as_dict(), indent=2))
    else:
        table = evaluation.score_table()
        print(printable(table.title), "", *columns([table.header, *table.rows], "<>>>>>"), "", sep="\n")
        print(*columns(list(evaluation.facts().items()), "<<"), sep="\n")
    if report:
        say(f"Wrote {report}.")
