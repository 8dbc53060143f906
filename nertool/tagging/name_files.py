"""Reading a user's file of names and labels, typed by hand or saved by a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from nertool.corpus.labels import canonical
from nertool.errors import NertoolError
from nertool.text.files import read_lines

_LABEL_HEADERS = {"label", "type", "tag", "category", "레이블", "라벨", "유형", "태그", "분류", "종류"}
_NAME_HEADERS = {"name", "text", "entity", "term", "pattern", "이름", "명칭", "개체", "개체명", "단어"}
_USUAL_LABELS = {"PER", "ORG", "LOC", "MISC"}
_COMMA_IN_NAME = re.compile(r", |(?<=\d),(?=\d{3})")


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        lines = [line for lines in read_lines(path) for line in lines.split("\r")]
    except NertoolError as error:  # `--encoding` describes the text to tag
        raise NertoolError(re.sub("Name the file's encoding.*", "Save it as UTF-8.", str(error))) from error
    for number, line in enumerate(lines, 1):
        if re.search(r'[^\s,;"\ufeff]', line) and not re.match(r"# |sep=.$", line):
            yield number, unicodedata.normalize("NFC", line).rstrip("\t,; ")


def _cells(line: str) -> tuple[list[str], str]:
    """The cells, and what parts them. Quotes that are no CSV quoting belong to the name."""
    unquoted = re.sub('"[^"]*"', "", line)
    separator = "\t" if "\t" in unquoted else max(",;", key=unquoted.rfind)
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
    misplaced = any(canonical(cell.strip()) in _USUAL_LABELS and cell.isupper() for cell in cells[:-1])
    return ("", "") if spare or (misplaced and not label.isupper()) else (name, label)


def read_names(path: Path) -> list[tuple[int, str, str]]:
    """Each name's line number, the name and its label."""
    lines = list(_lines(path))
    header = _cells(lines[0][1])[0] if lines else []
    if columns := _columns(header):
        del lines[0]
    if columns == (0, 1) and len(header) == 2:
        columns = None
    rows = []
    for number, line in lines:
        name, label = map(str.strip, _name_and_label(line, columns))
        if not name or not label:
            raise NertoolError(
                f"{path}:{number}: {line[:60]!r} is not a name and then a label. Put a tab or a comma "
                "between the two; for other columns, start with a header that has `name` and `label`."
            )
        rows.append((number, name, label))
    if not rows:
        raise NertoolError(f"{path} holds no names. Write one a line, then a tab and its label.")
    return rows
