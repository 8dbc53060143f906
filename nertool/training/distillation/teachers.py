"""Which kind of teacher a name means."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from nertool.errors import NertoolError
from nertool.nn import hugging_face
from nertool.nn.devices import choose_device
from nertool.tagging.choosing import open_model
from nertool.tagging.model import Model
from nertool.tagging.recogniser import Recogniser
from nertool.training.distillation import spacy_teacher
from nertool.training.distillation.opinions import Opinion, Teacher, opinions_of
from nertool.training.distillation.transformer_teacher import TransformerTeacher
from nertool.training.teaching.encoder_tagger import EncoderTagger, TeacherConfig
from nertool.workspace import Workspace


class ModelTeacher:
    """A nertool model as a teacher."""

    def __init__(self, model: Model) -> None:
        self.identity, self._model = model.config.checksum, model
        self.lang, self.labels = str(model.lang), model.labels

    def opinions(self, paragraphs: Sequence[str]) -> list[Opinion]:
        return opinions_of(self._model.recogniser, paragraphs)


class TaughtTeacher:
    """What `teach` made. It is loaded only for text that it has not labelled."""

    def __init__(self, folder: Path, device: str) -> None:
        config, self._folder, self._device = TeacherConfig.read(folder), folder, choose_device(device)
        self.identity, self.lang, self.labels = config.digest, str(config.lang), config.labels

    @cached_property
    def _recogniser(self) -> Recogniser:
        return EncoderTagger.load(self._folder, self._device).recogniser()

    def opinions(self, paragraphs: Sequence[str]) -> list[Opinion]:
        return opinions_of(self._recogniser, paragraphs)


def _open(name: str, lang: str, device: str, workspace: Workspace) -> Teacher:
    if name.startswith(spacy_teacher.PREFIX):
        return spacy_teacher.SpacyTeacher(name.removeprefix(spacy_teacher.PREFIX))
    for folder in (Path(name), workspace.root / TeacherConfig.PLURAL / name):
        if (folder / "teacher.json").is_file():
            return TaughtTeacher(folder, device)
    if name.startswith(hugging_face.PREFIX) or Path(name, "config.json").is_file():
        return TransformerTeacher(name.removeprefix(hugging_face.PREFIX), lang, device)
    return ModelTeacher(open_model(name, lang, workspace))


def open_teacher(name: str, lang: str, device: str, workspace: Workspace) -> Teacher:
    teacher = _open(name, lang, device, workspace)
    if teacher.lang != lang:
        raise NertoolError(f"The teacher {name} tags {teacher.lang}, and the corpus is in {lang}.")
    return teacher
