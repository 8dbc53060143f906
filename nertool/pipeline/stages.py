"""Running a pipeline's stages. A stage is known by the content of what it reads and makes, not by a path."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from nertool.atomic import write_file
from nertool.corpus.stored import CorpusConfig, PreparedCorpus
from nertool.digests import digest, release_digest
from nertool.errors import NertoolError, require
from nertool.evaluation.evaluate import evaluate
from nertool.evaluation.request import EvaluateSettings
from nertool.pipeline.embed import EmbedSettings, embed
from nertool.pipeline.fill import FillSettings, fill
from nertool.pipeline.pipeline_files import Pipeline
from nertool.pipeline.prepare import DATA, PrepareSettings, prepare
from nertool.progress import SILENT, Watcher
from nertool.settings import Settings, unknown_key
from nertool.tagging.choosing import BUILTIN, LANGS, default_model, model_folder
from nertool.tagging.config import ModelConfig
from nertool.tagging.model import Model
from nertool.training.comparison.compare import compare
from nertool.training.comparison.plan import CompareSettings
from nertool.training.distillation.distill_settings import DistillSettings
from nertool.training.teaching.teach_settings import TeachSettings
from nertool.training.train_settings import TrainSettings
from nertool.workspace import Workspace, renew

_KINDS: dict[str, type[Settings]] = {
    "embed": EmbedSettings,
    "fill": FillSettings,
    "prepare": PrepareSettings,
    "train": TrainSettings,
    "teach": TeachSettings,
    "distill": DistillSettings,
    "evaluate": EvaluateSettings,
    "compare": CompareSettings,
}
_NOT_READ = ("out", "report", "name", "lang")  # they may happen to name a path


class Outcome(NamedTuple):
    stage: str
    made: str
    """The folder or file that later stages refer to, if any."""
    summary: str
    redone: bool


class _Record(msgspec.Struct):
    """What a stage made from some inputs."""

    made: str
    content: str | None
    summary: str


def _settings(pipeline: Pipeline, stage: str, made: dict[str, str]) -> Any:
    """A stage takes the last corpus or model made before it, unless it names another. `""` unsets a key."""
    filled = pipeline.filled(pipeline.stages[stage], made)
    values = {key: value for key, value in filled.items() if value != ""}
    kind = values.pop("do", stage)
    if kind not in _KINDS:
        raise unknown_key(kind, _KINDS, f"{pipeline.name}, among the things that a stage can `do`,")
    key, sources = ("model", ("train", "distill")) if kind == "evaluate" else ("data", ("prepare",))
    earlier = [made[name] for name in made if pipeline.stages[name].get("do", name) in sources]
    if earlier and "pred" not in values and key in _KINDS[kind].__struct_fields__:
        values.setdefault(key, earlier[-1])
    return _KINDS[kind].from_keys(values, f"{pipeline.name}, in [{stage}],")


def _content(path: Path) -> str | None:
    """What identifies a file or folder; None if it is gone or damaged."""
    with suppress(NertoolError):
        if (path / "model.json").is_file():
            return Model(path).config.checksum
        if (path / "teacher.json").is_file():
            return digest(path / "teacher.json")
        if (path / "corpus.json").is_file():
            return PreparedCorpus.open(path).config.digest
        return digest(path.name, path) if path.exists() else None
    return None


def _by_content(value: Any, workspace: Workspace) -> Any:
    """`value` with the content of each file, corpus or model in place of its name."""
    if isinstance(value, dict):
        return {
            key: each if key in _NOT_READ else _by_content(each, workspace) for key, each in value.items()
        }
    if isinstance(value, list):
        return [_by_content(each, workspace) for each in value]
    if not isinstance(value, str) or not value:
        return value
    paths = [workspace.root / kind.PLURAL / value for kind in (ModelConfig, CorpusConfig)]
    if value == BUILTIN:
        paths = [model_folder(BUILTIN, lang, workspace) for lang in LANGS]
    return [
        _content(path)
        for path in dict.fromkeys([*paths, Path(value).expanduser()])
        if os.path.exists(path)  # noqa: PTH110 - the value may be too long for a path
    ] or value


def _implied_inputs(settings: Any, workspace: Workspace) -> list[str | Path]:
    """What a stage reads in place of a key that it leaves out."""
    match settings:
        case FillSettings():
            return [settings.templates_file]
        case PrepareSettings(sources=[]):
            return [DATA]
        case EvaluateSettings(model=None, pred=None, gold=None):
            return [folder for folder, _ in workspace.contents(ModelConfig, settings.lang)[:1]]
        case EvaluateSettings(model=None, pred=None):
            return [default_model(lang, workspace) for lang in LANGS]
        case TrainSettings(data=None) | TeachSettings(data=None) | CompareSettings(data=None):
            return [folder for folder, _ in workspace.contents(CorpusConfig, settings.lang)[:1]]
    return []


def _records(workspace: Workspace) -> dict[str, _Record]:
    found = {}
    for path in workspace.root.glob("stages/*.json"):
        with suppress(msgspec.MsgspecError):
            found[path.stem] = msgspec.json.decode(path.read_bytes(), type=_Record)
    return found


def _make_way(out: str | None, workspace: Workspace) -> None:
    """Move aside what an earlier run left at `out`. Anything else is the user's, and stops the stage."""
    content = _content(Path(out)) if out else None
    if out and content and any(record.content == content for record in _records(workspace).values()):
        replaced = workspace.root / "stages" / "replaced" / content
        shutil.rmtree(replaced, ignore_errors=True)
        replaced.mkdir(parents=True)
        shutil.move(out, replaced)


def _perform(settings: Any, workspace: Workspace, watcher: Watcher) -> tuple[Path | str, str]:
    """What the stage made, and what to show of it."""
    _make_way(getattr(settings, "out", None), workspace)
    match settings:
        case EmbedSettings():
            embed(settings)
            return settings.out, ""
        case FillSettings():
            fill(settings)
            return settings.out, ""
        case PrepareSettings():
            first, *others = prepare(settings, workspace)
            if others:
                raise NertoolError("The sources hold both languages. Choose one with the key `lang`.")
            return first.corpus.folder, ""
        case EvaluateSettings():
            evaluation = evaluate(settings, workspace)
            return settings.report or "", f"{evaluation.title}\n\n{evaluation.score_table().markdown()}"
        case CompareSettings():
            comparison = compare(
                settings, workspace, lambda _, done, runs: watcher.note(f"Run {done} of {runs}.")
            )
            return comparison.folder, comparison.markdown()
    require("train", "torch", "onnx")
    from nertool.training.distillation.distill import distill
    from nertool.training.teaching.teach import teach
    from nertool.training.train import train

    settings = settings.replace(resume=True)
    fits: dict[Any, Any] = {TrainSettings: train, TeachSettings: teach, DistillSettings: distill}
    return fits[type(settings)](settings, workspace, watcher), ""


def check(pipeline: Pipeline) -> list[Any]:
    """Each stage's settings, with names standing in for what earlier stages make."""
    names = list(pipeline.stages)
    return [_settings(pipeline, stage, {each: each for each in names[:at]}) for at, stage in enumerate(names)]


def run(pipeline: Pipeline, workspace: Workspace, watcher: Watcher = SILENT) -> Iterator[Outcome]:
    """Every stage's keys are checked before the first one runs."""
    check(pipeline)
    made: dict[str, str] = {}
    for stage in pipeline.stages:
        settings = _settings(pipeline, stage, made)
        inputs = [msgspec.to_builtins(settings), list(map(str, _implied_inputs(settings, workspace)))]
        release = "" if isinstance(settings, TeachSettings) else release_digest()  # it uses no default table
        key = digest(release, type(settings).__name__, _by_content(inputs, workspace))
        record = _records(workspace).get(key)
        redone = record is None or (record.made != "" and _content(Path(record.made)) != record.content)
        if record is None or redone:
            path, summary = _perform(settings, workspace, watcher)
            record = _Record(str(path), _content(Path(path)) if path else None, summary)
            write_file(workspace.root / "stages" / f"{key}.json", msgspec.json.encode(record))
        elif isinstance(settings, PrepareSettings | TrainSettings):  # it is the last one made, as if redone
            renew(Path(record.made), CorpusConfig if isinstance(settings, PrepareSettings) else ModelConfig)
        made[stage] = record.made
        yield Outcome(stage, record.made, record.summary, redone)
