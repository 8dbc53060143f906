"""Plain tables for a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len

from nertool.text.printable import printable


def tabulate(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """The rows as lines. `align` has `<` or `>` for each column; Hangul counts two cells wide."""
    rows = [[printable(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def pad(cell: str, width: int, side: str) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if side == "<" else gap + cell

    return ["  ".join(map(pad, row, widths, align)).rstrip() for row in rows]
