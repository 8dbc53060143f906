"""`nertool teach`."""

from typing import Annotated

from typer import Option

from nertool.cli.common import Workdir, say, suggest
from nertool.errors import require
from nertool.training.partial_gold import GoldSource
from nertool.training.teaching.teach_settings import TeachSettings
from nertool.workspace import Workspace


def command(
    settings: TeachSettings,
    gold: Annotated[list[str] | None, Option(help="An annotated file that may lack some labels.")] = None,
    workdir: Workdir = None,
) -> None:
    """Fine-tune a Hugging Face encoder on a prepared corpus, as a teacher for `distill`."""
    require("teacher", "torch", "transformers")
    from nertool.cli.progress import watching
    from nertool.training.teaching.teach import teach

    settings = settings.replace(gold=[GoldSource(path=path) for path in gold or ()])
    with watching() as watcher:
        folder = teach(settings, Workspace(workdir), watcher)
    say("To have it teach a small model:")
    suggest("distill", "raw.txt", "--teacher", str(folder), workdir=workdir)
