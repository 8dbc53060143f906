"""Draw what `nertool tag` shows on a terminal, for the README: `python examples/draw_output.py`."""

import subprocess
import sys
from html import escape
from pathlib import Path

from rich.console import Console
from rich.text import Text

TEXT = """Angela Brooks of Barclays flew to Nairobi on Tuesday.
Sony cut the price of the PlayStation 5 by 12% to $449.
Write to press@example.org before the Venice Film Festival.
삼성전자는 지난 3일 평택 공장에 2조 원을 투자한다고 밝혔다.
김서연 교수는 오후 2시 부산에서 학생 300명을 만났다.
"""
PROMPT = "$ nertool tag notes.txt"
_LINE_HEIGHT = 26
_COLOURS = ("", "#ff7b72", "#7ee787", "#e3b341", "#79c0ff", "#d2a8ff", "#56d4dd")  # by ANSI number


def _row(number: int, line: str) -> str:
    pieces = []
    for text, style, _ in Text.from_ansi(line).render(Console()):
        if style and style.color:
            look = f'fill="{_COLOURS[style.color.number]}" font-weight="{"bold" if style.bold else "normal"}"'
            pieces.append(f"<tspan {look}>{escape(text)}</tspan>")
        else:
            pieces.append(escape(text))
    return f'<text x="16" y="{number * _LINE_HEIGHT}">{"".join(pieces)}</text>\n'


def main() -> None:
    command = [sys.executable, "-m", "nertool", "tag", "--model", "builtin", "--format", "terminal"]
    tagged = subprocess.run(command, input=TEXT, capture_output=True, encoding="utf-8", check=True).stdout
    rows = [_row(number, line) for number, line in enumerate([PROMPT, *tagged.splitlines()], 1)]
    height = _LINE_HEIGHT * (len(rows) + 1) - 10
    picture = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 {height}" font-family="monospace" '
        f'font-size="15" fill="#e6edf3"><rect width="880" height="{height}" rx="8" fill="#161b22"/>\n'
        f"{''.join(rows)}</svg>\n"
    )
    (Path(__file__).parent.parent / "docs" / "output.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
