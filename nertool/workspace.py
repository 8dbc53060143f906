"""The folder where prepared corpora and trained models collect."""

import errno
import json
import os
import time
import warnings
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import msgspec

from nertool.atomic import write_file
from nertool.errors import NertoolError, NertoolWarning
from nertool.settings import Language


class Config(msgspec.Struct, frozen=True, kw_only=True):
    """What the `model.json` or `corpus.json` of a stored folder says."""

    KIND: ClassVar[str]
    PLURAL: ClassVar[str]
    FORMAT: ClassVar[int]

    format: int
    """The version of the folder's layout."""
    lang: Language
    unit: str
    """What is tagged: `word`, `syllable` or `morpheme`."""
    labels: list[str]
    created: float = 0.0
    """When it was made, or last reused by a pipeline, in seconds since the epoch."""

    @classmethod
    def migrate(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """The fields of any released format, as those of the current one."""
        return fields

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / f"{cls.KIND}.json"
        try:
            fields = json.loads(path.read_bytes())
            if fields["format"] > cls.FORMAT:
                raise NertoolError(f"{folder} has format {fields['format']}, from a newer nertool. Upgrade.")
            return msgspec.convert(cls.migrate(fields), cls)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, msgspec.MsgspecError) as error:
            raise cls.damaged(folder, path.name) from error

    def write(self, folder: Path) -> None:
        _write_json(folder / f"{self.KIND}.json", msgspec.to_builtins(self))

    @classmethod
    def damaged(cls, folder: Path, file: str) -> NertoolError:
        return NertoolError(
            f"{folder} is not a whole {cls.KIND}: {file} is missing, cut short or changed. "
            "Copy or make it again."
        )


Stored = TypeVar("Stored", bound=Config)


def _write_json(path: Path, fields: Any) -> None:
    write_file(path, json.dumps(fields, indent=1).encode() + b"\n")


def renew(folder: Path, kind: type[Config]) -> None:
    """Make a corpus or model the newest again, in whatever format it is stored."""
    path = folder / f"{kind.KIND}.json"
    _write_json(path, json.loads(path.read_bytes()) | {"created": time.time()})


def publish(scratch: Path, target: Path, *, renumber: bool = True) -> Path:
    """Rename a filled folder into place, as `target-2` and so on if the name is taken. Replaces nothing."""
    for file in scratch.iterdir():
        with file.open("r+b") as stream:
            os.fsync(stream.fileno())
    with suppress(OSError):  # Windows renames nothing onto an empty folder
        target.rmdir()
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
    """`root`, else `$NERTOOL_WORKDIR`, else `./nertool-work`. Reading it never creates it.

    It keeps no index. A corpus or model is a folder that describes itself, so two runs never write one file.
    """

    def __init__(self, root: str | Path | None = None) -> None:
        self.root = Path(root or os.environ.get("NERTOOL_WORKDIR") or "nertool-work")

    def path(self, room: str, name: str) -> Path:
        """Where the corpus, model or comparison of that name belongs."""
        if not _is_name(name):
            raise NertoolError(f"{name!r} can't be a name: use no slash and no leading dot.")
        return self.root / room / name

    def contents(self, kind: type[Stored], lang: str | None = None) -> list[tuple[Path, Stored]]:
        """Each folder with its config, newest first. A stray one is skipped with a warning."""
        found = []
        for folder in sorted(self.root.glob(f"{kind.PLURAL}/[!.]*")):
            if folder.is_dir() and any(folder.iterdir()):  # an empty one was made ready for `--out`
                try:
                    found.append((folder, kind.read(folder)))
                except NertoolError as error:
                    warnings.warn(f"Skipped: {error}", NertoolWarning, stacklevel=1)
        found.sort(key=lambda item: -item[1].created)
        return [(folder, config) for folder, config in found if lang in (None, config.lang)]

    def find(self, kind: type[Config], name: str | Path) -> Path:
        """A name from `nertool list`, or a folder. What is written as a path, such as `./news`, is one."""
        folders = [self.root / kind.PLURAL / name, Path(name)]
        for folder in folders if isinstance(name, str) and _is_name(name) else reversed(folders):
            if folder.is_dir():
                return folder
        raise NertoolError(
            f"No {kind.KIND} {str(name)!r} in {self.root}, nor such a folder. See `nertool list`."
        )
