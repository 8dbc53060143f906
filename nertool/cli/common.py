"""Options and messages that several commands share."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from nertool.text.printable import printable

Workdir = Annotated[
    Path | None,
    typer.Option(help="Where corpora and models are kept. [default: $NERTOOL_WORKDIR or ./nertool-work]"),
]
Lang = Annotated[Literal["en", "ko"] | None, typer.Option(help="The language.")]
Encoding = Annotated[str, typer.Option(help="The encoding of what is read, such as cp949 or utf-16.")]


def say(message: str) -> None:
    """Tell the user something, on standard error and never through markup."""
    print(printable(message), file=sys.stderr)


def flags(context: typer.Context, *left_out: str) -> dict[str, Any]:
    """The command's arguments by name, for a settings dataclass with the same fields."""
    return {name: value for name, value in context.params.items() if name not in left_out}


def comma_list(value: str | None) -> list[str] | None:
    return None if value is None else [item.strip() for item in value.split(",") if item.strip()]
