"""`nertool compare`."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

from nertool.cli.common import Workdir, say
from nertool.cli.tabulate import tabulate
from nertool.errors import NertoolError
from nertool.text.printable import printable
from nertool.training.comparison.compare import CompareSettings, RunResult, compare
from nertool.workspace import Workspace


def command(
    settings: CompareSettings,
    hidden: Annotated[
        str | None,
        typer.Option(
            help="Hidden units: 200; sizes to choose from, 50,100,200; or by variant, rnn=90,gru=50."
        ),
    ] = None,
    context: Annotated[
        str | None, typer.Option(help="SCRN's context units: 50; or by variant, scrn=50,scrn-crf=100.")
    ] = None,
    reference: Annotated[
        str | None, typer.Option(help="F1 to show beside the results, as in senna=89.59,crf=85.58.")
    ] = None,
    format: Annotated[Literal["table", "markdown", "json"], typer.Option(help="What is printed.")] = "table",
    workdir: Workdir = None,
) -> None:
    """Train variants over several seeds: table, significance, plots."""

    def announce(run: RunResult, finished: int, total: int) -> None:
        size = f", {run.hidden} hidden" if run.hidden else ""
        say(f"[{finished}/{total}] {run.variant}{size}, seed {run.seed}: validation F1 {run.valid_f1:.2f}")

    settings = settings.replace(
        hidden=_numbers("--hidden", hidden, int),
        context=_numbers("--context", context, int),
        reference=_numbers("--reference", reference, float) or {},
    )
    say(f"Runs in this comparison: {len(settings.runs())}. Any that finished before are not redone.")
    comparison = compare(settings, Workspace(workdir), announce)
    if format == "json":
        print(json.dumps(comparison.as_dict(), indent=2))
    elif format == "markdown":
        print(printable(comparison.markdown()), end="")
    else:
        table = comparison.table()
        lines = tabulate([table.header, *table.rows], "<".ljust(len(table.header), ">"))
        print(printable(table.title), "", *lines, sep="\n")
    say(f"Tables, plots and disagreements are in {comparison.folder}.")


def _numbers(flag: str, value: str | None, kind: Callable[[str], float]) -> Any:
    """A number, a list of them, or a dict of either: `1`, `1,2` or `rnn=1,2,gru=3`."""
    groups: dict[str, list[float]] = {}
    variant = ""
    for item in filter(str.strip, (value or "").split(",")):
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
