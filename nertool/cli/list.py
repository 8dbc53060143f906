"""`nertool list`: the corpora and models at hand."""

import json
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from nertool.cli.columns import columns
from nertool.cli.common import Lang, Workdir
from nertool.resources import data_folder
from nertool.workspace import Workspace, read_description

Row = dict[str, Any]


def command(
    lang: Lang = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    workdir: Workdir = None,
) -> None:
    """Show the corpora and models at hand, with their scores."""
    workspace = Workspace(workdir)
    corpora, models = list_corpora(workspace, lang), list_models(workspace, lang)
    if as_json:
        typer.echo(json.dumps({"corpora": corpora, "models": models}, indent=2))
        return
    legend = "* what `train` and `tag` use unless told otherwise. Scores are micro F1."
    typer.echo("\n".join([*_corpus_table(corpora), "", *_model_table(models), "", legend]).encode())


def list_corpora(workspace: Workspace, lang: str | None = None) -> list[Row]:
    """Newest first. The newest of each language is its default."""
    found = workspace.contents("corpus", lang)
    defaults = {about["lang"]: folder for folder, about in reversed(found)}
    fields = ("lang", "unit", "labels", "counts", "starter", "created")
    return [_row(folder.name, folder, about, fields, defaults) for folder, about in found]


def list_models(workspace: Workspace, lang: str | None = None) -> list[Row]:
    """The workspace's, newest first, and then the bundled ones."""
    found = [(folder.name, folder, about) for folder, about in workspace.contents("model", lang)]
    defaults = {about["lang"]: folder for _, folder, about in reversed(found) if about["default"]}
    for code in [lang] if lang else ["en", "ko"]:
        folder = data_folder("bundled") / code
        found.append(("builtin", folder, read_description(folder, "model")))
        defaults.setdefault(code, folder)
    fields = ("lang", "variant", "labels", "corpus", "scores", "created")
    return [_row(name, folder, about, fields, defaults) for name, folder, about in found]


def _row(name: str, folder: Path, about: Row, fields: tuple[str, ...], defaults: dict[str, Path]) -> Row:
    default = defaults.get(about["lang"]) == folder
    return {"name": name, "default": default, "folder": str(folder), **{f: about.get(f) for f in fields}}


def _corpus_table(corpora: list[Row]) -> list[str]:
    if not corpora:
        return ["No corpus is prepared here. `nertool prepare` makes one."]
    rows = [["", "Corpus", "Lang", "Unit", "Train", "Valid", "Test", "Prepared", "Labels"]]
    for corpus in corpora:
        sizes = [f"{corpus['counts'][split]['sentences']:,}" for split in ("train", "valid", "test")]
        rows.append([*_opening(corpus), corpus["unit"], *sizes, *_closing(corpus)])
    return columns(rows, "<<<<>>><<")


def _model_table(models: list[Row]) -> list[str]:
    rows = [["", "Model", "Lang", "Variant", "Corpus", "Valid F1", "Trained", "Labels"]]
    for model in models:
        score = f"{model['scores']['valid']['micro']['f1']:.2f}"
        rows.append([*_opening(model), model["variant"], model["corpus"]["name"], score, *_closing(model)])
    return columns(rows, "<<<<<><<")


def _opening(row: Row) -> list[str]:
    return ["*" if row["default"] else "", row["name"], row["lang"]]


def _closing(row: Row) -> list[str]:
    labels = row["labels"]
    shown = " ".join(labels[:7]) + (f" and {len(labels) - 7} more" if labels[7:] else "")
    return [time.strftime("%Y-%m-%d %H:%M", time.localtime(row["created"])), shown]
