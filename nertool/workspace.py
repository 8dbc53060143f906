"""The folder where prepared corpora and trained models collect."""

import errno
import json
import os
from itertools import count
from pathlib import Path
from typing import Any, Literal

from nertool.errors import NertoolError

Kind = Literal["corpus", "model"]
_FOLDERS = {"corpus": "corpora", "model": "models"}


def read_description(folder: Path, kind: Kind, newest_format: int | None = None) -> dict[str, Any]:
    """The `corpus.json` or `model.json` of a folder, refusing a format newer than `newest_format`."""
    path = folder / f"{kind}.json"
    try:
        description = json.loads(path.read_text(encoding="utf-8"))
        newer = description["format"] > (newest_format or description["format"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise NertoolError(
            f"{folder} is not a whole {kind}: {path.name} is missing or cut short. Copy or make it again."
        ) from error
    if newer:
        raise NertoolError(
            f"{folder} has format {description['format']}, from a newer nertool. Upgrade nertool to use it."
        )
    return description


def publish(scratch: Path, target: Path, *, renumber: bool = True) -> Path:
    """Rename a filled folder into place, as `target-2` and so on if the name is taken. Replaces nothing."""
    for file in scratch.iterdir():
        with file.open("r+b") as stream:
            os.fsync(stream.fileno())
    name, numbers = target.name, count(2)
    while True:
        try:
            return scratch.rename(target)
        except OSError as error:
            if error.errno not in (errno.EEXIST, errno.ENOTEMPTY, errno.ENOTDIR):
                raise
            if not renumber:
                raise NertoolError(
                    f"{target} exists, and nertool never overwrites. Move it, then run again with --resume."
                ) from error
        target = target.with_name(f"{name}-{next(numbers)}")


def _is_name(name: str) -> bool:
    return bool(name) and not name.startswith(".") and Path(name).name == name


class Workspace:
    """`root`, else `$NERTOOL_WORKDIR`, else `./nertool-work`. Nothing here creates it.

    It keeps no index. A corpus or model is a folder whose description has `format`, `lang` and `created`
    (seconds since the epoch), so two runs never write one file.
    """

    def __init__(self, root: str | Path | None = None) -> None:
        self.root = Path(root or os.environ.get("NERTOOL_WORKDIR") or "nertool-work")

    def path(self, kind: Kind, name: str) -> Path:
        if not _is_name(name):
            raise NertoolError(f"{name!r} can't name a {kind}: use no slash and no leading dot.")
        return self.root / _FOLDERS[kind] / name

    def contents(self, kind: Kind, lang: str | None = None) -> list[tuple[Path, dict[str, Any]]]:
        """Each folder with its description, newest first."""
        folders = [path for path in self.root.glob(f"{_FOLDERS[kind]}/[!.]*") if path.is_dir()]
        folders = [folder for folder in folders if any(folder.iterdir())]  # one made ready for `--out`
        described = [(folder, read_description(folder, kind)) for folder in folders]
        described.sort(key=lambda item: -item[1]["created"])
        return [item for item in described if lang in (None, item[1]["lang"])]

    def find(self, kind: Kind, name: str | Path) -> Path:
        """A name from `nertool list`, or a folder. What is written as a path, such as `./news`, is one."""
        folders = [self.root / _FOLDERS[kind] / name, Path(name)]
        for folder in folders if isinstance(name, str) and _is_name(name) else reversed(folders):
            if folder.is_dir():
                return folder
        raise NertoolError(f"No {kind} {str(name)!r} in {self.root}, nor such a folder. See `nertool list`.")

    def last_corpus(self, lang: str | None) -> Path:
        for folder, _ in self.contents("corpus", lang):
            return folder
        wanted = f"{lang} corpus" if lang else "corpus"
        raise NertoolError(f"No {wanted} is prepared in {self.root}. Run `nertool prepare` first.")

    def last_model(self, lang: str | None, *, default_only: bool = False) -> Path | None:
        """The model last finished; with `default_only`, the last that a bare `tag` may use."""
        models = self.contents("model", lang)
        return next((folder for folder, about in models if about["default"] or not default_only), None)
