"""`nertool prepare`."""

import json
import shlex
from typing import Annotated, Literal

import typer

from nertool.cli import reading
from nertool.cli.common import Encoding, Workdir, flags, say
from nertool.workspace import Workspace

_HELD_OUT = "A file or folder, or the share of the training data to cut, such as 0.1."
_STARTER = """\
No source was named and ./data/ holds no corpus, so this is the small starter data: enough to try the
commands, not to train a useful model. For a real corpus, run one of:
  nertool prepare FILE_OR_FOLDER   your own annotations
  nertool prepare conll2003        English news (downloads)
  nertool prepare klue             Korean news and reviews (downloads)"""


def command(
    context: typer.Context,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="Files, folders, conll2003, klue or hf:OWNER/NAME[:CONFIG], merged into one corpus. "
            "[default: each corpus in ./data/, else the starter corpora]",
        ),
    ] = None,
    lang: Annotated[Literal["en", "ko"] | None, typer.Option(help="Prepare only this language.")] = None,
    name: Annotated[str | None, typer.Option(help="What to call the corpus.")] = None,
    valid: Annotated[str | None, typer.Option(help=f"The validation split. {_HELD_OUT}")] = None,
    test: Annotated[str | None, typer.Option(help=f"The test split. {_HELD_OUT}")] = None,
    seed: Annotated[int, typer.Option(help="The seed for cutting splits.")] = 0,
    unit: Annotated[
        Literal["word", "syllable", "morpheme"] | None,
        typer.Option(help="What a model tags. [default: word for English, syllable for Korean]"),
    ] = None,
    embeddings: Annotated[
        str | None, typer.Option(metavar="PATH", help="Word vectors to use instead of the bundled ones.")
    ] = None,
    gazetteers: Annotated[
        str | None, typer.Option(metavar="PATH", help="Name lists to use instead of the bundled ones.")
    ] = None,
    lexicon_encoding: Annotated[
        str, typer.Option(help="The encoding of --embeddings and --gazetteers.")
    ] = "utf-8",
    rename: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="Rename labels, as in PS=PER or 'PS_*=PS'.")
    ] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Drop labels, as in MISC or 'QT_*'.")
    ] = None,
    coarse: Annotated[
        bool, typer.Option("--coarse", help="Fold ETRI's and NIKL's fine types into their coarse ones.")
    ] = False,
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
    as_json: Annotated[bool, typer.Option("--json", help="Print the reports as a JSON list.")] = False,
    workdir: Workdir = None,
) -> None:
    """Read, check and split a corpus, and print a report on it."""
    from nertool.cli.prepare_report import render
    from nertool.training.prepare import PrepareSettings, prepare

    prepared = prepare(PrepareSettings(**flags(context, "as_json", "workdir")), Workspace(workdir))
    if as_json:
        reports = [{"name": c.name, "folder": str(c.folder), **report.as_json()} for c, report in prepared]
        output = json.dumps(reports, indent=2)
    else:
        output = "\n\n\n".join(map(render, prepared)) + "\n"
    typer.echo(output.encode())
    for note in dict.fromkeys(note for _, report in prepared for note in report.notes):
        say(note)
    if prepared[0].corpus.starter:
        say(_STARTER)
    say("To train:")
    for corpus, _ in prepared:
        words = ["nertool", "train", "--model", "bi-lstm-crf", "--lang", corpus.lang, "--data", corpus.name]
        say("  " + shlex.join(words + (["--workdir", str(workdir)] if workdir else [])))
