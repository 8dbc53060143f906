"""Reading a user's file of names and labels, typed by hand or saved by a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from nertool.errors import NertoolError
from nertool.labels import ALIASES, canonical
from nertool.text.source import read_lines

_LABEL_HEADERS = {"label", "type", "tag", "category", "레이블", "라벨", "유형", "태그", "분류", "종류"}
_NAME_HEADERS = {"name", "text", "entity", "term", "pattern", "이름", "명칭", "개체", "개체명", "단어"}
_FILLED, _COMMENT = re.compile(r'[^\s,;"\ufeff]'), re.compile(r"# |sep=.$")
_SAMPLE_ROWS = 200
_COMMA_IN_NAME = re.compile(r", |(?<=\d),(?=\d{3})")


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate((line for lines in read_lines(path) for line in lines.split("\r")), 1):
        if _FILLED.search(line) and not _COMMENT.match(line):
            yield number, unicodedata.normalize("NFC", line).rstrip("\t,; ")


def _cells(line: str) -> tuple[list[str], str]:
    """The cells, and what parts them. Quotes that are no CSV quoting belong to the name."""
    unquoted = re.sub('"[^"]*"', "", line) if '"' in line else line
    separator = "\t" if "\t" in unquoted else max(",;", key=unquoted.rfind)
    if '"' not in line:
        return line.split(separator), separator
    line = re.sub(f'{separator} +(?=")|(?<=") +{separator}', separator, line.strip(" "))
    try:
        cells = next(csv.reader([line], delimiter=separator, strict=True))
    except csv.Error:
        cells = line.split(separator)
    return cells, separator


def _columns(cells: list[str]) -> tuple[int, int] | None:
    """Where a header puts the name and the label."""
    titles = [cell.strip().lower().removesuffix("s") for cell in cells]
    labels = [place for place, title in enumerate(titles) if title in _LABEL_HEADERS]
    names = [place for place, title in enumerate(titles) if title in _NAME_HEADERS]
    if labels and len(titles) == 2:
        return 1 - labels[-1], labels[-1]
    return (names[0], labels[0]) if names and labels else None


def _name_and_label(line: str, columns: tuple[int, int] | None) -> tuple[str, str]:
    """Without a header to say otherwise the label is last, so a name with a comma needs no quotes."""
    cells, separator = _cells(line)
    if columns:
        return (cells[columns[0]], cells[columns[1]]) if len(cells) > max(columns) else ("", "")
    cells = [cell for cell in cells if cell.strip()]
    name, label = separator.join(cells[:-1]), cells[-1]
    spare = "," in label or (len(cells) > 2 and separator in _COMMA_IN_NAME.sub("", name))
    misplaced = any(canonical(cell.strip()) in ALIASES and cell.isupper() for cell in cells[:-1])
    return ("", "") if spare or (misplaced and not label.isupper()) else (name, label)


def _look_like_given_names(lines: list[tuple[int, str]]) -> bool:
    """In `Ruiz, Ana` what stands for the label is a capitalised word, and is seldom the same twice."""
    labels = [line.rpartition(", ")[2] for _, line in lines if ", " in line and "\t" not in line]
    names = {label for label in labels if label.istitle() and canonical(label) not in ALIASES}
    return len(labels) == len(lines) and len(names) > min(len(lines) / 2, 30)


def read_names(path: Path) -> Iterator[tuple[int, str, str]]:
    """Each name's line number, the name and its label."""
    lines = _lines(path)
    sample = list(islice(lines, _SAMPLE_ROWS))
    header = _cells(sample[0][1])[0] if sample else []
    if columns := _columns(header):
        del sample[0]
    elif _look_like_given_names(sample):
        raise NertoolError(
            f"{path}:{sample[0][0]}: {sample[0][1][:60]!r} looks like a surname and a given name. "
            "Write each name as it stands in text, then a tab and its label. If these are labels, start the "
            "file with the header `name,label`."
        )
    if not sample:
        raise NertoolError(f"{path} holds no names. Write one a line, then a tab and its label.")
    if columns == (0, 1) and len(header) == 2:
        columns = None
    for number, line in chain(sample, lines):
        name, label = map(str.strip, _name_and_label(line, columns))
        if not name or not label:
            raise NertoolError(
                f"{path}:{number}: {line[:60]!r} is not a name and then a label. Put a tab or a comma "
                "between the two; for other columns, start with a header that has `name` and `label`."
            )
        yield number, name, label
