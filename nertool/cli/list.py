"""`nertool list`."""

import json
import time
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import typer

from nertool.cli.common import Workdir
from nertool.cli.tabulate import tabulate
from nertool.corpus.stored import SPLITS, CorpusConfig
from nertool.settings import Language
from nertool.tagging.choosing import BUILTIN, LANGS, default_model, model_folder
from nertool.tagging.config import ModelConfig
from nertool.workspace import Workspace

_JSON_FIELDS = ("lang", "unit", "variant", "labels", "counts", "starter", "corpus", "scores", "created")


class _Item(NamedTuple):
    name: str
    default: bool
    folder: Path
    config: Any

    def as_json(self) -> dict[str, Any]:
        fields = {name: getattr(self.config, name) for name in _JSON_FIELDS if hasattr(self.config, name)}
        return {"name": self.name, "default": self.default, "folder": str(self.folder)} | fields

    def row(self, *middle: str) -> list[str]:
        labels, made = (
            self.config.labels,
            time.strftime("%Y-%m-%d %H:%M", time.localtime(self.config.created)),
        )
        shown = " ".join(labels[:7]) + (f" and {len(labels) - 7} more" if labels[7:] else "")
        return ["*" if self.default else "", self.name, self.config.lang, *middle, made, shown]


def command(
    lang: Annotated[Language | None, typer.Option(help="Only this language.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    workdir: Workdir = None,
) -> None:
    """Show the corpora and models at hand, with their scores."""
    corpora, models = _corpora(Workspace(workdir), lang), _models(Workspace(workdir), lang)
    if as_json:
        listed = {"corpora": [each.as_json() for each in corpora], "models": [m.as_json() for m in models]}
        typer.echo(json.dumps(msgspec.to_builtins(listed), indent=2))
        return
    legend = "* what `train` and `tag` use unless told otherwise. Scores are micro F1."
    typer.echo("\n".join([*_corpus_table(corpora), "", *_model_table(models), "", legend]).encode())


def _corpora(workspace: Workspace, lang: str | None) -> list[_Item]:
    """Newest first. The newest of each language is its default."""
    found = workspace.contents(CorpusConfig, lang)
    defaults = {config.lang: folder for folder, config in reversed(found)}
    return [_Item(folder.name, folder == defaults[config.lang], folder, config) for folder, config in found]


def _models(workspace: Workspace, lang: str | None) -> list[_Item]:
    """The workspace's, newest first; any chosen from outside it; and the bundled ones."""
    langs = [lang] if lang else LANGS
    defaults = [model_folder(default_model(each, workspace), each, workspace) for each in langs]
    names = {folder: folder.name for folder, _ in workspace.contents(ModelConfig, lang)}
    bundled = {model_folder(BUILTIN, each, workspace): BUILTIN for each in langs}
    names |= {folder: folder.name for folder in defaults if folder not in bundled} | bundled
    return [
        _Item(name, folder in defaults, folder, ModelConfig.read(folder)) for folder, name in names.items()
    ]


def _corpus_table(corpora: list[_Item]) -> list[str]:
    if not corpora:
        return ["No corpus is prepared here. `nertool prepare` makes one."]
    rows = [["", "Corpus", "Lang", "Unit", "Train", "Valid", "Test", "Prepared", "Labels"]]
    for corpus in corpora:
        sizes = [f"{corpus.config.counts[split].sentences:,}" for split in SPLITS]
        rows.append(corpus.row(corpus.config.unit, *sizes))
    return tabulate(rows, "<<<<>>><<")


def _model_table(models: list[_Item]) -> list[str]:
    rows = [["", "Model", "Lang", "Variant", "Corpus", "Valid F1", "Trained", "Labels"]]
    for model in models:
        config = model.config
        rows.append(model.row(config.variant, config.corpus.name, f"{config.scores['valid'].micro.f1:.2f}"))
    return tabulate(rows, "<<<<<><<")
