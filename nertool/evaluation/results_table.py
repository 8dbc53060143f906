"""A table of results, whatever it is then shown on."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class ResultsTable:
    """Cells are plain text. The first column names the row; the others hold figures."""

    title: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        def line(cells: list[str]) -> str:
            return "| " + " | ".join(re.sub(r"[\\|*`\[<]", r"\\\g<0>", cell) for cell in cells) + " |\n"

        rule = "|---|" + "--:|" * (len(self.header) - 1) + "\n"
        return line(self.header) + rule + "".join(map(line, self.rows))
