"""The options of every command that reads a corpus. Each is the field of ReadOptions with its name."""

from typing import Annotated

import typer

from nertool.corpus import options

Input = Annotated[
    options.InputFormat | None,
    typer.Option(
        metavar="FORMAT",
        help="The format of what is read, if its content leaves doubt: conll, klue, kmou, etri, inline, "
        "jsonl, csv, parquet, spans, tokens, label-studio, nikl, wisenlu or docred.",
    ),
]
Overlaps = Annotated[options.Overlaps, typer.Option(help="Refuse overlapping spans, or keep the longest.")]
Offsets = Annotated[options.Offsets | None, typer.Option(help="What the offsets of spans count.")]
TagColumn = Annotated[int | None, typer.Option(help="The column of the tags, from 1, or back from -1.")]
TokenColumn = Annotated[int | None, typer.Option(help="The column of the tokens, from 1, or back from -1.")]
TextField = Annotated[str | None, typer.Option(help="The field that holds a record's text or tokens.")]
LabelField = Annotated[str | None, typer.Option(help="The field that holds a record's spans or tags.")]
TagNames = Annotated[str | None, typer.Option(help="What numbered tags stand for, as in O,B-PER,I-PER.")]
DropUnannotated = Annotated[
    bool, typer.Option("--drop-unannotated", help="Leave out the records that nobody has annotated yet.")
]
