"""Writing a model folder, whole or not at all."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from nertool.atomic import scratch_folder
from nertool.errors import NertoolError
from nertool.features.featuriser import Featuriser
from nertool.features.splitter import Splitter
from nertool.features.vectors import default_vectors
from nertool.resources import data_folder
from nertool.tagging.model import DECODER, FORMAT, Model
from nertool.tagging.scheme import Scheme
from nertool.training.validation import Validation
from nertool.workspace import publish


@dataclass(frozen=True)
class Destination:
    folder: Path
    chosen: bool
    """Whether the user named it. Otherwise a name that is taken gets a number."""
    share_vectors: bool = False
    """Whether to refer to the default vectors by hash instead of copying them, as bundled models do."""

    def check(self) -> None:
        if self.chosen and self.folder.exists() and (not self.folder.is_dir() or any(self.folder.iterdir())):
            raise NertoolError(f"{self.folder} exists, and nertool never overwrites. Give another --out.")
        if self.folder.resolve() == Path.cwd():
            raise NertoolError(
                "--out can't be the folder that you are in. Give a new one, such as --out model."
            )
        self.folder.absolute().parent.mkdir(parents=True, exist_ok=True)


@dataclass(frozen=True)
class Trained:
    """A model in memory. `files` are its scorer's own, and `about` goes into its description."""

    splitter: Splitter
    scheme: Scheme
    featuriser: Featuriser
    transitions: np.ndarray
    files: Mapping[str, bytes]
    about: dict[str, Any] = field(default_factory=dict)


def _shared_tables(featuriser: Featuriser) -> dict[str, dict[str, str]]:
    defaults = {
        default_vectors(path.stem).digest: path.stem
        for path in data_folder("embeddings").glob("*.safetensors")
    }
    return {
        name: {"name": defaults[table.digest], "digest": table.digest}
        for name, table in featuriser.tables.items()
        if table.digest in defaults
    }


def save_model(
    trained: Trained, validation: Validation, destination: Destination, *, calibrate: bool
) -> Path:
    """The recorded scores are those of the folder as written, quantised."""
    splitter, featuriser = trained.splitter, trained.featuriser
    shared = _shared_tables(featuriser) if destination.share_vectors else {}
    target = destination.folder.resolve()
    with scratch_folder(target) as scratch:
        for name, content in {**trained.files, DECODER: save({"transitions": trained.transitions})}.items():
            (scratch / name).write_bytes(content)
        for name in featuriser.tables.keys() - shared.keys():
            featuriser.tables[name].save(scratch / f"{name}.safetensors")
        about = {
            "format": FORMAT,
            "lang": splitter.lang,
            "unit": splitter.unit,
            "whole_tokens": splitter.whole_tokens,
            "labels": trained.scheme.labels,
            "prefixes": trained.scheme.prefixes,
            "temperature": 1.0,
            "columns": featuriser.columns,
            "tables": sorted(featuriser.tables),
            "shared_tables": shared,
            "files": {path.name: path.stat().st_size for path in sorted(scratch.iterdir())},
            **trained.about,
        }
        description = scratch / "model.json"
        description.write_text(json.dumps(about), encoding="utf-8")
        recogniser = Model(scratch).recogniser
        if calibrate:
            about["temperature"] = validation.temperature(recogniser)
        about |= {"scores": {"valid": validation.scores(recogniser)[0].as_dict()}, "created": time.time()}
        description.write_text(json.dumps(about, indent=1) + "\n", encoding="utf-8")
        published = publish(scratch, target, renumber=not destination.chosen)
    return destination.folder.with_name(published.name) if not destination.chosen else destination.folder
