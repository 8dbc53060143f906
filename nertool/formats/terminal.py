"""Text with its entities coloured, or bracketed where colour is not wanted."""

import os
from collections.abc import Sequence

from nertool.document import Document, Entity, rewrite
from nertool.formats.common.base import Format, Writer
from nertool.formats.common.colours import colour
from nertool.text.printable import printable

_ANSI_COLOURS = (36, 32, 33, 35, 34, 31)


def _painted(entity: Entity) -> str:
    code = _ANSI_COLOURS[colour(entity.label)]
    return f"\x1b[1;{code}m{printable(entity.text)}\x1b[22m[{printable(entity.label)}]\x1b[0m"


def bracketed(entity: Entity) -> str:
    return printable(f"[{entity.text} {entity.label}]")


class _Writer(Writer):
    def write(self, documents: Sequence[Document]) -> bytes:
        mark = bracketed if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else _painted
        pieces = []
        for document in documents:
            pieces.append(f"{document.place}: " if self.places else "")
            pieces += rewrite(document.text, document.entities, mark, printable)
            pieces.append("\n\n" if "\n" in document.text else "\n")
        return "".join(pieces).encode()


TERMINAL = Format(writer=_Writer)
