"""`nertool compare`."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

from nertool.cli.common import Lang, Workdir, comma_list, say
from nertool.errors import NertoolError
from nertool.text.printable import printable
from nertool.workspace import Workspace


def command(
    variants: Annotated[str | None, typer.Option(help="As in senna,bi-lstm-crf. [default: all 15]")] = None,
    lang: Lang = None,
    data: Annotated[str | None, typer.Option(help="A prepared corpus. [default: the last prepared]")] = None,
    name: Annotated[str | None, typer.Option(help="Of the results' folder. [default: CORPUS-RECIPE]")] = None,
    recipe: Annotated[Literal["default", "paper"], typer.Option(help="How to train.")] = "default",
    seeds: Annotated[int, typer.Option(help="How many times each variant is trained.")] = 3,
    hidden: Annotated[
        str | None,
        typer.Option(
            help="Hidden units: 200; sizes to choose from, 50,100,200; or by variant, rnn=90,gru=50."
        ),
    ] = None,
    context: Annotated[
        str | None, typer.Option(help="SCRN's context units: 50; or by variant, scrn=50,scrn-crf=100.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="The most epochs of a run.")] = None,
    device: Annotated[str, typer.Option(help="auto, cpu or cuda.")] = "auto",
    reference: Annotated[
        str | None, typer.Option(help="F1 to show beside the results, as in senna=89.59,crf=85.58.")
    ] = None,
    raw: Annotated[bool, typer.Option("--raw", help="Score on raw text too, without the tokens.")] = False,
    disagree: Annotated[
        str | None, typer.Option(help="List where these two variants disagree. [default: best and worst]")
    ] = None,
    keep_models: Annotated[bool, typer.Option("--keep-models", help="Keep each new run's model.")] = False,
    workers: Annotated[int | None, typer.Option(help="Runs at a time. [default: one a core]")] = None,
    format: Annotated[Literal["table", "markdown", "json"], typer.Option(help="What is printed.")] = "table",
    workdir: Workdir = None,
) -> None:
    """Train variants over several seeds: table, significance, plots."""
    from nertool.cli.columns import columns
    from nertool.tagging.variants import VARIANTS
    from nertool.training.comparison.compare import CompareSettings, RunResult, compare

    def announce(run: RunResult, finished: int, total: int) -> None:
        size = f", {run.hidden} hidden" if run.hidden else ""
        say(f"[{finished}/{total}] {run.variant}{size}, seed {run.seed}: validation F1 {run.valid_f1:.2f}")

    settings = CompareSettings(
        variants=comma_list(variants) or list(VARIANTS),
        lang=lang,
        data=data,
        name=name,
        recipe=recipe,
        seeds=seeds,
        hidden=_numbers("--hidden", hidden, int),
        context=_numbers("--context", context, int),
        epochs=epochs,
        device=device,
        reference=_numbers("--reference", reference, float) or {},
        raw=raw,
        disagree=comma_list(disagree),
        keep_models=keep_models,
        workers=workers,
    )
    say(f"Runs in this comparison: {len(settings.runs())}. Any that finished before are not redone.")
    comparison = compare(settings, Workspace(workdir), announce)
    if format == "json":
        print(json.dumps(comparison.as_dict(), indent=2))
    elif format == "markdown":
        print(printable(comparison.markdown()), end="")
    else:
        table = comparison.table()
        lines = columns([table.header, *table.rows], "<".ljust(len(table.header), ">"))
        print(printable(table.title), "", *lines, sep="\n")
    say(f"Tables, plots and disagreements are in {comparison.folder}.")


def _numbers(flag: str, value: str | None, kind: Callable[[str], float]) -> Any:
    """A number, a list of them, or a dict of either: `1`, `1,2` or `rnn=1,2,gru=3`."""
    groups: dict[str, list[float]] = {}
    variant = ""
    for item in comma_list(value) or []:
        name, _, number = item.rpartition("=")
        variant = name.strip() or variant
        try:
            groups.setdefault(variant, []).append(kind(number))
        except ValueError:
            raise NertoolError(f"{flag}: {item!r} is neither a number nor VARIANT=NUMBER.") from None
    if "" in groups and len(groups) > 1:
        raise NertoolError(f"{flag}: name the variant of every number, or of none.")
    values = {name: numbers if numbers[1:] else numbers[0] for name, numbers in groups.items()}
    return values.get("", values or None)
