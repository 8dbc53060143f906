"""`nertool count`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

from nertool.cli.common import Workdir, say
from nertool.cli.results import results
from nertool.cli.tag_progress import reporter
from nertool.cli.texts import Files, Output, Workers, announce, conclude
from nertool.counting.count import NameCounter, Ranking
from nertool.counting.page import page
from nertool.counting.totals import NameCount
from nertool.errors import NertoolError
from nertool.formats.common.rows import FinishedRow
from nertool.formats.options import InputOptions, RecordOptions
from nertool.formats.writing import format_for, make_writer
from nertool.output import STDOUT
from nertool.streaming.run import all_read
from nertool.tagging.tagger import TaggerSettings
from nertool.text.printable import for_terminal
from nertool.text.source import content_suffix
from nertool.workspace import Workspace

_TABLE_ROWS, _BAR_CELLS, _SHOWN_VARIANTS = 25, 20, 3
_FLAT, _NESTED = ("csv", "tsv", "xlsx"), ("jsonl", "json")


def _format_for(output: Path | None) -> str:
    if output in (None, STDOUT):
        return "table" if sys.stdout.isatty() else "jsonl"
    format = "table" if content_suffix(output) == ".txt" else format_for(output)
    if format not in ("table", "html", *_FLAT, *_NESTED):
        raise NertoolError(f"Counts can't be written as {format}. Use .csv, .xlsx, .jsonl, .html or .txt.")
    return format


def _table(rows: list[NameCount]) -> bytes:
    from nertool.cli.tabulate import tabulate

    lines = [["name", "label", "documents", "mentions", "", "also written"]]
    for row in rows:
        bar = "█" * max(round(_BAR_CELLS * row.mentions / rows[0].mentions), 1)
        variants = "; ".join(row.variants[:_SHOWN_VARIANTS] + ["…"] * (len(row.variants) > _SHOWN_VARIANTS))
        lines.append([row.name, row.label, f"{row.documents:,}", f"{row.mentions:,}", bar, variants])
    return "\n".join([*tabulate(lines, "<<>><<"), ""]).encode()


def _written(ranking: Ranking, format: str) -> Iterable[bytes]:
    rows = [row for row, _ in ranking]
    if format in ("table", "html"):
        return [_table(rows) if format == "table" else page(ranking)]
    records = [FinishedRow("", fields=row._asdict()) for row in rows]
    for record in records if format in _FLAT else ():
        record.fields["variants"] = "; ".join(record.fields["variants"])
    writer = make_writer(
        RecordOptions(format=format), [FinishedRow("", fields=dict.fromkeys(NameCount._fields))]
    )
    return writer.finish([writer.write(records)] if records else [])


def command(
    *,
    files: Files = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, help=f"Only the most mentioned. [default: {_TABLE_ROWS} in a table, else all]"),
    ] = None,
    format: Annotated[
        Literal["table", "csv", "tsv", "xlsx", "jsonl", "json", "html"] | None,
        typer.Option(help="What is written. [default: by --output's extension; a table; jsonl in a pipe]"),
    ] = None,
    settings: TaggerSettings,
    options: InputOptions,
    output: Output = None,
    workers: Workers = None,
    workdir: Workdir = None,
) -> None:
    """Count who and what is mentioned, with each name's variants merged."""
    chosen = format or _format_for(output)
    counter = NameCounter.load(settings, Workspace(workdir), with_places=chosen == "html")
    paths = announce("Counting", counter.tagger.models, files)
    with results(output, all_read(paths, settings, counter.tagger)) as out:
        if out.isatty() and chosen == "xlsx":
            raise NertoolError("A terminal can't show xlsx. Name a file with --output.")
        with reporter(bar=sys.stderr.isatty()) as report:
            ranking, tally = counter.count_files(paths, options, workers, report)
        shown = ranking[: top or (_TABLE_ROWS if chosen == "table" else None)]
        for data in _written(shown, chosen):
            out.write(for_terminal(data) if out.isatty() else data)
    if not top and len(shown) < len(ranking):
        say(f"These are {len(shown)} of {len(ranking):,} names. For more, use --top.")
    conclude(tally)
