"""`nertool use`."""

from typing import Annotated

import typer

from nertool.cli.common import Workdir, say
from nertool.settings import Language
from nertool.tagging.choosing import use_model
from nertool.text.language import LANGUAGE_NAMES
from nertool.workspace import Workspace


def command(
    name: Annotated[str, typer.Argument(help="A name from `nertool list`, a folder, or `builtin`.")],
    lang: Annotated[
        Language | None, typer.Option(help="With `builtin`: go back for this language only.")
    ] = None,
    workdir: Workdir = None,
) -> None:
    """Choose the model that `tag` uses when it is given none."""
    for model in use_model(name, lang, Workspace(workdir)):
        say(f"`nertool tag` now uses {model.name} for {LANGUAGE_NAMES[model.lang]}.")
