"""The text of a document, with paragraphs parted by a blank line and cells by tabs."""

import io
from collections.abc import Iterable
from enum import IntEnum

from nertool.errors import RecordError
from nertool.text.source import RECORD_LIMIT


class Gap(IntEnum):
    """What stands between two pieces of text. Where several meet, the greatest is kept."""

    SPACE = 1
    LINE = 2
    PARAGRAPH = 3
    CELL = 4
    ROW = 5
    TABLE = 6


_WRITTEN = dict(zip(Gap, (" ", "\n", "\n\n", "\t", "\n", "\n\n"), strict=True))
Piece = str | Gap


def lay_out(pieces: Iterable[Piece]) -> str:
    """Join the pieces. Two line breaks in a row part paragraphs, and soft hyphens are dropped."""
    text = io.StringIO()
    gap: Gap | None = None
    for piece in pieces:
        if isinstance(piece, Gap):
            gap = Gap.PARAGRAPH if gap is piece is Gap.LINE else max(gap or piece, piece)
        elif piece.isspace() and "\t" not in piece:
            gap = gap or Gap.SPACE
        elif piece:
            if gap and text.tell():
                text.write(_WRITTEN[gap])
            text.write(piece.replace("\xad", ""))
            gap = None
            if text.tell() > RECORD_LIMIT:
                raise RecordError(f"its text is over the limit of {RECORD_LIMIT:,} characters. Split it")
    return text.getvalue().strip()
