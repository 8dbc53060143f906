"""Which models and labels a user's options mean."""

from collections.abc import Collection, Sequence
from pathlib import Path

from nertool.corpus.labels import canonical, choose_labels
from nertool.errors import NertoolError
from nertool.resources import data_folder
from nertool.tagging.model import Model
from nertool.workspace import Workspace

BUILTIN = "builtin"
ModelNames = str | Path | Sequence[str | Path] | None


def open_model(name: str | Path, lang: str, workspace: Workspace) -> Model:
    """`lang` says which bundled model `builtin` is."""
    if name == BUILTIN:
        return Model(data_folder("bundled") / lang, BUILTIN)
    return Model(workspace.find("model", name))


def choose_models(names: ModelNames, lang: str, workdir: str | Path | None) -> dict[str, Model]:
    """The named models, with `builtin` for the languages that they leave; else each language's default."""
    workspace = Workspace(workdir)
    langs = ("en", "ko") if lang == "auto" else (lang,)
    if not names:
        defaults = {each: workspace.last_model(each, default_only=True) for each in langs}
        return {
            each: Model(own) if own else open_model(BUILTIN, each, workspace)
            for each, own in defaults.items()
        }
    names = [names] if isinstance(names, str | Path) else names
    models: dict[str, Model] = {}
    for model in (open_model(name, lang, workspace) for name in names if name != BUILTIN):
        if (other := models.setdefault(model.lang, model)) is not model:
            raise NertoolError(
                f"{other.name} and {model.name} are both for {model.lang}. Give one for each language."
            )
    if BUILTIN in names:
        models = {each: open_model(BUILTIN, each, workspace) for each in langs} | models
    if lang == "auto":
        return models
    if lang not in models:
        raise NertoolError(f"No model given is for --lang {lang}. Leave --lang out, or name another model.")
    return {lang: models[lang]}


def labels_meant(wanted: Collection[str], label_sets: Sequence[Collection[str]]) -> frozenset[str]:
    """The wanted labels as each set spells them. A set with both LOC and GPE keeps the two apart."""
    chosen: set[str] = set()
    for name in [wanted] if isinstance(wanted, str) else wanted:
        meant = choose_labels([name], set().union(*label_sets))
        aliases = set(map(canonical, meant))
        for labels in label_sets:
            chosen |= meant.intersection(labels) or {label for label in labels if canonical(label) in aliases}
    return frozenset(chosen)
