"""What the commands share: flags made from settings records, the workspace and messages."""

import inspect
import shlex
import sys
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from msgspec import NODEFAULT

from nertool.settings import Field, Flag, Settings, fields_of
from nertool.text.printable import printable

Workdir = Annotated[
    Path | None,
    typer.Option(help="Where corpora and models are kept. [default: $NERTOOL_WORKDIR or ./nertool-work]"),
]


def say(message: str) -> None:
    """Tell the user something, on standard error and never through markup."""
    print(printable(message), file=sys.stderr)


def suggest(*words: str, workdir: Path | None) -> None:
    say("  " + shlex.join(["nertool", *words, *(["--workdir", str(workdir)] if workdir else [])]))


def _parameter(field: Field, flag: Flag) -> inspect.Parameter:
    """The record checks ranges, so Typer needs only the plain type."""
    kind: Any = get_args(field.main_type)[0] if get_origin(field.main_type) is Annotated else field.main_type
    metavar = flag.metavar
    text = flag.help
    if flag.choices:
        kind, metavar = Literal[tuple(flag.choices)], "NAME"
        text = f"{text} One of: {' '.join(flag.choices)}."
    if flag.argument:
        info = typer.Argument(help=text, metavar=metavar, show_default=False)
    else:
        info = typer.Option(field.option, help=text, metavar=metavar)
    if field.default is NODEFAULT:
        return inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, annotation=Annotated[kind, info])
    default = None if isinstance(field.default, list) else field.default
    annotation = Annotated[kind | None, info]
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give Typer, for each parameter that is a settings record, the flags that the record declares."""
    own = inspect.signature(command).parameters
    records = {
        name: each.annotation
        for name, each in own.items()
        if isinstance(each.annotation, type) and issubclass(each.annotation, Settings)
    }

    def parameters() -> Iterator[inspect.Parameter]:
        for name, parameter in own.items():
            if name in records:
                yield from (_parameter(each, each.flag) for each in fields_of(records[name]) if each.flag)
            else:
                yield parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)

    @wraps(command)
    def expanded(**given: Any) -> None:
        for name, record in records.items():
            values = {each.name: given.pop(each.name) for each in fields_of(record) if each.flag}
            given[name] = record(**{key: value for key, value in values.items() if value is not None})
        command(**given)

    signature = inspect.Signature(list(parameters()))
    expanded.__signature__ = signature  # type: ignore[attr-defined]
    expanded.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
    return expanded
