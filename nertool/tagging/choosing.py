"""Which models a user's options mean, and which is the default."""

import time
import warnings
from collections.abc import Sequence
from pathlib import Path

import msgspec

from nertool.atomic import write_file
from nertool.errors import NertoolError, NertoolWarning
from nertool.resources import data_folder
from nertool.tagging.config import ModelConfig
from nertool.tagging.model import Model
from nertool.workspace import Workspace

BUILTIN = "builtin"
LANGS = ("en", "ko")


class _Choice(msgspec.Struct):
    """What `nertool use` chose for a language. It holds until a good model is trained after it."""

    model: str
    time: float


def _choice_file(workspace: Workspace, lang: str) -> Path:
    return workspace.root / f"default-{lang}.json"


def model_folder(name: str | Path, lang: str, workspace: Workspace) -> Path:
    """`lang` says which bundled model `builtin` is."""
    return data_folder("bundled") / lang if name == BUILTIN else workspace.find(ModelConfig, name)


def open_model(name: str | Path, lang: str, workspace: Workspace) -> Model:
    return Model(model_folder(name, lang, workspace), BUILTIN if name == BUILTIN else None)


def use_model(name: str, lang: str | None, workspace: Workspace) -> list[Model]:
    """Make a model the default for its language. `builtin` is one for each, or for `lang`."""
    models = list(choose_models([name], lang or "auto", workspace).values())
    for model in models:
        is_own = model.folder.resolve().parent == (workspace.root / ModelConfig.PLURAL).resolve()
        stored = model.name if is_own or name == BUILTIN else str(model.folder)
        write_file(_choice_file(workspace, model.lang), msgspec.json.encode(_Choice(stored, time.time())))
    return models


def default_model(lang: str, workspace: Workspace) -> str | Path:
    """The later of the last good model trained and the last one chosen; else `builtin`."""
    trained = (each for each in workspace.contents(ModelConfig, lang) if each[1].default)
    folder, config = next(trained, (BUILTIN, None))
    path = _choice_file(workspace, lang)
    try:
        choice = msgspec.json.decode(path.read_bytes(), type=_Choice) if path.exists() else None
        if choice and (config is None or choice.time > config.created):
            return BUILTIN if choice.model == BUILTIN else workspace.find(ModelConfig, choice.model)
    except (msgspec.MsgspecError, NertoolError) as error:
        message = f"Skipped {path}: {error} Choose again with `nertool use`."
        warnings.warn(message, NertoolWarning, stacklevel=1)
    return folder


def choose_models(names: Sequence[str | Path], lang: str, workspace: Workspace) -> dict[str, Model]:
    """The named models, with `builtin` for the languages that they leave; else each language's default."""
    langs = LANGS if lang == "auto" else (lang,)
    if not names:
        return {each: open_model(default_model(each, workspace), each, workspace) for each in langs}
    models: dict[str, Model] = {}
    for model in (open_model(name, lang, workspace) for name in names if name != BUILTIN):
        if (other := models.setdefault(model.lang, model)) is not model:
            raise NertoolError(
                f"{other.name} and {model.name} are both for {model.lang}. Give one for each language."
            )
    if BUILTIN in names:
        models = {each: models.get(each) or open_model(BUILTIN, each, workspace) for each in langs}
    if lang == "auto":
        return models
    if lang not in models:
        raise NertoolError(f"No model given is for --lang {lang}. Leave --lang out, or name another model.")
    return {lang: models[lang]}
