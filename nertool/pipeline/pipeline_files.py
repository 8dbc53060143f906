"""Reading a pipeline file: named settings, and stages that refer to them and to each other."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nertool.errors import NertoolError
from nertool.resources import data_folder
from nertool.settings import unknown_key

SETTINGS = "settings"
_REFERENCE = re.compile(r"\{([\w-]+)\}")


@dataclass(frozen=True)
class Pipeline:
    name: str
    settings: dict[str, Any]
    stages: dict[str, dict[str, Any]]

    def filled(self, value: Any, outputs: Mapping[str, str]) -> Any:
        """`value` with each `{name}` replaced by that setting, or by what that earlier stage made."""
        if isinstance(value, dict):
            return {key: self.filled(each, outputs) for key, each in value.items()}
        if isinstance(value, list):
            return [self.filled(each, outputs) for each in value]
        if not isinstance(value, str):
            return value
        known = {**self.settings, **outputs}
        for name in _REFERENCE.findall(value):
            if name not in known:
                raise unknown_key(name, list(known), f"{self.name}, among its settings and earlier stages,")
        if whole := _REFERENCE.fullmatch(value):
            return known[whole[1]]
        return _REFERENCE.sub(lambda found: str(known[found[1]]), value)


def _find(name: str) -> Path:
    shipped = data_folder("pipelines")
    for path in (Path(name), shipped / name, shipped / f"{name}.toml", shipped.parent / name):
        if path.is_file():
            return path
    names = ", ".join(sorted(path.stem for path in shipped.glob("*.toml")))
    raise NertoolError(f"There is no pipeline {name!r}. Give a TOML file, or one of: {names}.")


def _value(text: str) -> Any:
    """A TOML value, or else the text itself, so that a path needs no quotes."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _assign(tables: dict[str, Any], assignment: str, name: str) -> None:
    """`KEY=VALUE` changes a setting, and `STAGE.KEY=VALUE` sets any key of a stage."""
    key, equals, text = assignment.partition("=")
    *path, last = key.split(".")
    if not equals:
        raise NertoolError(f"--set {assignment}: write it as KEY=VALUE.")
    table = tables
    for part in path or [SETTINGS]:
        if not isinstance(table.get(part), dict):
            raise unknown_key(part, [each for each in table if isinstance(table[each], dict)], name)
        table = table[part]
    if table is tables[SETTINGS] and last not in table:
        raise unknown_key(last, list(table), f"{name}, in [{SETTINGS}],")
    table[last] = text if isinstance(table.get(last), str) else _value(text)


def read_pipeline(name: str, assignments: Sequence[str] = ()) -> Pipeline:
    """`name` is a file, or one of the pipelines that come with nertool."""
    path = _find(name)
    try:
        tables: dict[str, Any] = {SETTINGS: {}} | tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise NertoolError(f"{path} is not TOML in UTF-8: {error}.") from error
    if loose := [key for key, value in tables.items() if not isinstance(value, dict)]:
        raise NertoolError(
            f"{path}: {loose[0]!r} stands outside a table. Put it under [{SETTINGS}] or a stage."
        )
    for assignment in assignments:
        _assign(tables, assignment, path.name)
    pipeline = Pipeline(path.name, {}, tables)
    for key, value in tables.pop(SETTINGS).items():  # a setting may use those above it
        pipeline.settings[key] = pipeline.filled(value, {})
    if not tables:
        raise NertoolError(f"{path} has no stage. Add one, such as [prepare].")
    used = set(_REFERENCE.findall(path.read_text(encoding="utf-8-sig") + " ".join(assignments)))
    if unused := pipeline.settings.keys() - used:
        raise NertoolError(f"{path}: nothing uses the setting {min(unused)!r}. Is it misspelt?")
    return pipeline
