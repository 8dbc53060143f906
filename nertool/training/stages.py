"""Running a pipeline's stages, each only if its inputs have changed."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import fields, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from nertool.atomic import atomic_file
from nertool.errors import NertoolError, require
from nertool.evaluation.evaluate import EvaluateSettings, evaluate
from nertool.options import build, unknown_key
from nertool.resources import data_folder
from nertool.tagging.choosing import BUILTIN
from nertool.training.comparison.compare import compare
from nertool.training.comparison.settings import CompareSettings
from nertool.training.distillation.settings import DistillSettings
from nertool.training.embed import EmbedSettings, embed
from nertool.training.pipeline import Pipeline
from nertool.training.prepare import PrepareSettings, prepare
from nertool.training.progress import SILENT, Watcher
from nertool.training.settings import TrainSettings
from nertool.workspace import Workspace

_KINDS = {
    "embed": EmbedSettings,
    "prepare": PrepareSettings,
    "train": TrainSettings,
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


def _settings(pipeline: Pipeline, stage: str, made: dict[str, str]) -> tuple[Any, dict[str, Any]]:
    """A stage takes the last corpus or model made before it, unless it names another. `""` unsets a key."""
    values = {
        key: value for key, value in pipeline.filled(pipeline.stages[stage], made).items() if value != ""
    }
    kind = values.pop("do", stage)
    if kind not in _KINDS:
        raise unknown_key(kind, list(_KINDS), f"{pipeline.name}, among the things that a stage can `do`,")
    key, sources = ("model", ("train", "distill")) if kind == "evaluate" else ("data", ("prepare",))
    earlier = [made[name] for name in made if pipeline.stages[name].get("do", name) in sources]
    if earlier and "pred" not in values and key in [field.name for field in fields(_KINDS[kind])]:
        values.setdefault(key, earlier[-1])
    return build(_KINDS[kind], values, f"{pipeline.name}, in [{stage}],"), values


def _inputs(value: Any) -> Iterator[Path]:
    """Every file that `value` names, itself or by its folder."""
    if isinstance(value, dict):
        yield from _inputs([each for key, each in value.items() if key not in _NOT_READ])
    elif isinstance(value, list):
        yield from (path for each in value for path in _inputs(each))
    elif isinstance(value, str) and Path(value).exists():
        yield from sorted(path for path in [Path(value), *Path(value).rglob("[!.]*")] if path.is_file())


def _fingerprint(settings: Any, values: dict[str, Any]) -> str:
    digest = hashlib.sha256(repr([version("nertool"), type(settings).__name__, values]).encode())
    defaults = [*data_folder("embeddings").glob("*.safetensors"), *data_folder("gazetteers").glob("??/*.txt")]
    if repr(BUILTIN) in repr(values):
        defaults += data_folder("bundled").glob("*/model.json")
    for path in [*sorted(defaults), *_inputs(values)]:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:24]


def _perform(settings: Any, workspace: Workspace, watcher: Watcher) -> tuple[Path | str, str]:
    """What the stage made, and what to show of it."""
    match settings:
        case EmbedSettings():
            embed(settings)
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
    from nertool.training.train import train

    settings = replace(settings, resume=True)
    return (distill if isinstance(settings, DistillSettings) else train)(settings, workspace, watcher), ""


def check(pipeline: Pipeline) -> list[Any]:
    """Each stage's settings, with names standing in for what earlier stages make."""
    names = list(pipeline.stages)
    return [
        _settings(pipeline, stage, {each: each for each in names[:at]})[0] for at, stage in enumerate(names)
    ]


def run(pipeline: Pipeline, workspace: Workspace, watcher: Watcher = SILENT) -> Iterator[Outcome]:
    """Every stage's keys are checked before the first one runs."""
    check(pipeline)
    made: dict[str, str] = {}
    for stage in pipeline.stages:
        settings, values = _settings(pipeline, stage, made)
        record = workspace.root / "stages" / f"{_fingerprint(settings, values)}.json"
        result = json.loads(record.read_bytes()) if record.exists() else None
        if redone := result is None or not Path(result[0]).exists():
            path, summary = _perform(settings, workspace, watcher)
            result = [str(path), summary]
            record.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(record) as stream:
                stream.write(json.dumps(result).encode())
        made[stage] = result[0]
        yield Outcome(stage, result[0], result[1], redone)
