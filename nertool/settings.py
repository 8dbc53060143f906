"""Typed settings. One record declares a command's flags and a pipeline stage's keys, and checks the API's."""

import os
from collections.abc import Collection, Iterator, Mapping, Set
from difflib import get_close_matches
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Self, Union, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta

from nertool.errors import SettingError

Count = Annotated[int, Meta(ge=1)]
Natural = Annotated[int, Meta(ge=0)]
Weight = Annotated[float, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]
Language = Literal["en", "ko"]


class Flag(NamedTuple):
    """Marks a field as an option of its command. A field without one is only for pipelines and Python."""

    help: str
    name: str | None = None
    """If it is not the field's own."""
    metavar: str | None = None
    argument: bool = False
    """Whether it is given by position."""
    commas: bool = False
    """Whether one string may hold several items of a list, as in `PER,ORG`."""
    choices: Collection[str] | None = None


class Field(NamedTuple):
    name: str
    type: Any
    default: Any
    flag: Flag | None

    @property
    def option(self) -> str:
        return "--" + ((self.flag and self.flag.name) or self.name).replace("_", "-")

    @property
    def main_type(self) -> Any:
        """The first alternative of a union: `int` for `int | None`."""
        return get_args(self.type)[0] if get_origin(self.type) in (Union, UnionType) else self.type

    def checked(self, value: Any) -> Any:
        """The value in the field's type. A path stands for its name, and one item for a list of one."""
        if value is not None and get_origin(self.main_type) is list:
            value = list(value) if isinstance(value, list | tuple | Set | Iterator) else [value]
            if self.flag and self.flag.commas:
                value = [item.strip() for items in value for item in str(items).split(",") if item.strip()]
        choices = (self.flag and self.flag.choices) or ()
        if get_origin(self.main_type) is Literal:
            choices = get_args(self.main_type)
        if choices and value is not None and value not in tuple(choices):
            raise SettingError(f"{self.option} can't be {value!r}. Choose from {', '.join(choices)}.")
        try:
            return msgspec.convert(msgspec.to_builtins(value, enc_hook=_builtin), self.type)
        except (msgspec.ValidationError, TypeError) as error:
            raise SettingError(f"{self.option} can't be {value!r}. {error}.") from error


def _builtin(value: Any) -> Any:
    """A path as its name, and one of NumPy's numbers as Python's."""
    return value.item() if hasattr(value, "item") else os.fspath(value)


@cache
def fields_of(kind: type["Settings"]) -> list[Field]:
    """The record's own fields, and then those that it inherits."""
    hints, fields = get_type_hints(kind, include_extras=True), []
    for field in msgspec.structs.fields(kind):
        hint = hints[field.name]
        flag = next((note for note in getattr(hint, "__metadata__", ()) if isinstance(note, Flag)), None)
        if flag:
            bare, *notes = get_args(hint)[:-1]
            hint = Annotated[bare, *notes] if notes else bare
        default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        fields.append(Field(field.name, hint, default, flag))
    return sorted(fields, key=lambda field: field.name not in kind.__annotations__)


def unknown_key(key: str, known: Collection[str], place: str) -> SettingError:
    close = get_close_matches(key, known, 1)
    remedy = f"Did you mean {close[0]!r}?" if close else f"The keys are: {', '.join(known)}."
    return SettingError(f"{place} has no key {key!r}. {remedy}")


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every field is checked as the record is made."""

    def __post_init__(self) -> None:
        for field in fields_of(type(self)):
            if (value := getattr(self, field.name)) is not field.default:
                msgspec.structs.force_setattr(self, field.name, field.checked(value))

    @classmethod
    def from_keys(cls, values: Mapping[str, Any], place: str) -> Self:
        """From a table whose keys are spelt as the fields or as the flags."""
        fields = fields_of(cls)
        names = {key: field.name for field in fields for key in (field.name, field.option[2:])}
        for key in values:
            if key not in names:
                raise unknown_key(key, [field.name for field in fields], place)
        given = {names[key]: value for key, value in values.items()}
        for field in fields:
            if field.default is msgspec.NODEFAULT and field.name not in given:
                raise SettingError(f"{place} needs the key {field.name!r}.")
        try:
            return cls(**given)
        except SettingError as error:
            raise SettingError(f"{place}: {error}") from error

    def replace(self, **changes: Any) -> Self:
        return type(self)(**msgspec.structs.asdict(self) | changes)
