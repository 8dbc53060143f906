"""Which kind of teacher a name means."""

from collections.abc import Sequence
from pathlib import Path

from nertool.errors import NertoolError
from nertool.tagging.choosing import open_model
from nertool.tagging.model import Model
from nertool.training.distillation.opinions import Opinion, Teacher, opinions_of
from nertool.training.distillation.transformer_teacher import TransformerTeacher
from nertool.workspace import Workspace


class ModelTeacher:
    """A nertool model as a teacher."""

    def __init__(self, model: Model) -> None:
        self.identity, self.labels, self._model = model.config.checksum, model.labels, model

    def opinions(self, paragraphs: Sequence[str]) -> list[Opinion]:
        return opinions_of(self._model.recogniser, paragraphs)


def open_teacher(name: str, lang: str, device: str, workspace: Workspace) -> Teacher:
    if name.startswith("hf:") or Path(name, "config.json").is_file():
        return TransformerTeacher(name.removeprefix("hf:"), lang, device)
    model = open_model(name, lang, workspace)
    if model.lang != lang:
        raise NertoolError(f"The teacher {name} tags {model.lang}, and the corpus is in {lang}.")
    return ModelTeacher(model)
