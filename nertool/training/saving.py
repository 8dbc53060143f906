"""Where a new model goes, and whether it becomes the default."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from nertool.atomic import scratch_folder
from nertool.errors import NertoolError
from nertool.features.featuriser import Featuriser
from nertool.features.vectors import default_vectors
from nertool.resources import data_folder
from nertool.scores import Score
from nertool.tagging.config import ModelConfig, Reference
from nertool.tagging.model import Model
from nertool.training.context_weights import fit_context
from nertool.training.validation import Validation
from nertool.workspace import publish

_LEAST_F1 = 50
_LEAST_ENTITIES = 10


class Trained(NamedTuple):
    """A model in memory. `files` are its scorer's own."""

    config: ModelConfig
    featuriser: Featuriser
    transitions: np.ndarray
    files: Mapping[str, bytes]


def doubt_about(valid: Score) -> str | None:
    """Why a model with this validation score should not become the default, if it should not."""
    if valid.gold < _LEAST_ENTITIES:
        return (
            f"it was validated on only {valid.gold} entities, and it takes {_LEAST_ENTITIES} to judge a model"
        )
    return f"its validation F1 is below {_LEAST_F1}" if valid.f1 < _LEAST_F1 else None


def shared_tables(featuriser: Featuriser) -> dict[str, Reference]:
    """Those of its tables that are nertool's own vectors."""
    files = data_folder("embeddings").glob("*.safetensors")
    names = {default_vectors(path.stem).digest: path.stem for path in files}
    tables = featuriser.tables.items()
    return {name: Reference(names[each.digest], each.digest) for name, each in tables if each.digest in names}


def check_out(folder: Path) -> None:
    """Refuse a folder that the user named, if a model can't go there."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise NertoolError(f"{folder} exists, and nertool never overwrites. Give another --out.")
    if folder.resolve() == Path.cwd():
        raise NertoolError("--out can't be the folder that you are in. Give a new one, such as --out model.")
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)


def save_model(
    trained: Trained, validation: Validation, folder: Path, *, renumber: bool, calibrate: bool
) -> Path:
    """Whole or not at all. The recorded scores are those of the folder as written, quantised."""
    with scratch_folder(folder.resolve()) as scratch:
        model = Model.save(scratch, *trained)
        recogniser, context, min_scores = model.recogniser, [], {}
        if calibrate:
            recogniser.temperature = validation.temperature(recogniser)
        if recogniser.head:
            documents = [each for some in validation.sets for each in some.documents]
            context = fit_context(recogniser, documents, model.config.context).tolist()
            head = recogniser.head._replace(context=np.array(context))
            min_scores = validation.min_scores(recogniser, head)
            recogniser.head = head.with_min_scores(min_scores)
        scores = validation.scores(recogniser)[0]
        default = model.config.default and not doubt_about(scores.micro)
        config = replace(
            model.config,
            temperature=recogniser.temperature,
            min_scores=min_scores,
            context=context,
            scores={"valid": scores},
            default=default,
        )
        replace(config, created=time.time()).write(scratch)
        published = publish(scratch, folder.resolve(), renumber=renumber)
    return folder.with_name(published.name) if renumber else folder
