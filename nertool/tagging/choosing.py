"""Which models and labels a user's options mean."""

from collections.abc import Collection, Sequence
from pathlib import Path

from nertool.corpus.labels import canonical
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


def choose_labels(wanted: Collection[str], known: Collection[str]) -> frozenset[str]:
    """The known labels that are wanted, by name or by a usual alias."""
    chosen: set[str] = set()
    for label in [wanted] if isinstance(wanted, str) else wanted:
        alike = {other for other in known if other == label or canonical(other) == canonical(label)}
        if not alike:
            raise NertoolError(
                f"No model here has the label {label!r}. They have {', '.join(sorted(known))}."
            )
        chosen |= alike
    return frozenset(chosen)
