"""A tagger as one folder that works on another machine."""

import json
import shutil
from pathlib import Path
from typing import Any

from nertool.api import load
from nertool.resources import data_folder
from nertool.tagging.tagger import TaggerSettings

_OPTIONS = "options.json"
_FILES = ("names", "patterns")


def save_tagger(options: dict[str, Any], folder: Path) -> None:
    """Fill `folder` with what `load(**options)` reads. Bundled models are named, not copied."""
    bundled = data_folder("bundled").resolve()
    models = sorted({model.folder.resolve() for model in load(**options).models.values()})
    saved: dict[str, Any] = {key: options[key] for key in ("lang", "min_score") if key in options}
    saved["labels"] = TaggerSettings(labels=options.get("labels")).labels
    for key in filter(options.get, _FILES):
        path = Path(options[key])
        saved[key] = shutil.copyfile(path, folder / f"{key}{''.join(path.suffixes)}").name
    saved["bundled"] = [path.relative_to(bundled).as_posix() for path in models if bundled in path.parents]
    own = [path for path in models if bundled not in path.parents]
    saved["own"] = [
        shutil.copytree(path, folder / f"model-{index}", copy_function=shutil.copyfile).name
        for index, path in enumerate(own)
    ]
    (folder / _OPTIONS).write_text(json.dumps(saved), encoding="utf-8")


def saved_options(folder: Path) -> dict[str, Any]:
    """The arguments with which `load` gives the tagger that was saved in `folder`."""
    options = json.loads((folder / _OPTIONS).read_text(encoding="utf-8"))
    options["model"] = [data_folder("bundled") / name for name in options.pop("bundled")]
    options["model"] += [folder / name for name in options.pop("own")]
    return options | {key: folder / options[key] for key in _FILES if key in options}
