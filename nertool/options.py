"""Settings dataclasses from loose values, as a TOML file or a caller's keywords give them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from nertool.errors import NertoolError

Settings = TypeVar("Settings")


def unknown_key(key: str, known: Sequence[str], place: str) -> NertoolError:
    close = get_close_matches(key, known, 1)
    remedy = f"Did you mean {close[0]!r}?" if close else f"The keys are: {', '.join(known)}."
    return NertoolError(f"{place} has no key {key!r}. {remedy}")


def _converted(value: Any, hint: Any, place: str) -> Any:
    """`value` as the type `hint`, or MISSING if it is not one."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (UnionType, Union):
        attempts = (_converted(value, option, place) for option in arguments)
        return next((attempt for attempt in attempts if attempt is not MISSING), MISSING)
    if origin in (list, tuple, Sequence, Collection) and value is not None:
        items = [
            _converted(item, arguments[0], place)
            for item in (value if isinstance(value, list | tuple) else [value])
        ]
        return (
            MISSING if any(item is MISSING for item in items) else tuple(items) if origin is tuple else items
        )
    if is_dataclass(origin) and isinstance(value, Mapping):
        return build(origin, value, place)  # type: ignore[arg-type]
    if origin is Literal:
        return value if value in arguments else MISSING
    if origin is str and isinstance(value, Path):
        return str(value)
    if origin is float and type(value) is int:
        return float(value)
    return value if origin is Any or isinstance(value, origin) else MISSING


def build(kind: type[Settings], values: Mapping[str, Any], place: str) -> Settings:
    """Check every key and type. One item stands for a list of one, and a table for a nested dataclass."""
    hints, known = get_type_hints(kind), {field.name: field for field in fields(kind)}  # type: ignore[arg-type]
    checked = {}
    for key, value in values.items():
        name = "base" if key in ("from", "from_") else key.replace("-", "_")
        if name not in known:
            raise unknown_key(key, list(known), place)
        checked[name] = _converted(value, hints[name], f"{place}, {key},")
        if checked[name] is MISSING:
            raise NertoolError(f"{place}: {key} can't be {value!r}.")
    for name, field in known.items():
        if name not in checked and field.default is MISSING and field.default_factory is MISSING:
            raise NertoolError(f"{place} needs the key {name!r}.")
    return kind(**checked)
