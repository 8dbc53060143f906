"""CSV and TSV: a text and its spans a row, an entity a row, lists of tokens and tags, or a token a row."""

import ast
import csv
import io
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from nertool.corpus.collector import Collector, quote
from nertool.corpus.document import Document
from nertool.corpus.formats import columns, spans
from nertool.corpus.formats.records import Record, Records, first_key, json_line
from nertool.corpus.options import ReadOptions
from nertool.corpus.schemes import parse_tag
from nertool.text.align import compose

_DELIMITERS = ",;\t|"
_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")
_LIST_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,]+""")
_TEXT_NAMES = (*spans.TEXT_FIELDS, *columns.TOKEN_HEADINGS)
_LABEL_NAMES = (*spans.SPAN_FIELDS, *spans.LABEL_FIELDS, *columns.TAG_HEADINGS)
_SPAN_NAMES = (spans.START_FIELDS, spans.END_FIELDS, spans.LABEL_FIELDS)
_KNOWN_NAMES = (*_TEXT_NAMES, *_LABEL_NAMES, *spans.START_FIELDS, *spans.END_FIELDS)


def safe_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip('"') for cell in line.split(delimiter)]


def _is_heading(row: Sequence[str], options: ReadOptions) -> bool:
    names = {name for cell in row for name in (cell.strip(), cell.strip().lower())}
    return bool(names & {options.text_field, *_TEXT_NAMES} and names & {options.label_field, *_LABEL_NAMES})


def heading_delimiter(head: Sequence[str], options: ReadOptions) -> str | None:
    """The delimiter under which an early line names the columns."""
    for line in head[:10]:
        for delimiter in _DELIMITERS:
            if _is_heading(_cells(line, delimiter), options):
                return delimiter
    return None


def token_delimiter(head: Sequence[str]) -> str | None:
    """The delimiter under which the rows are tokens with tags."""
    return next((each for each in ",;|" if columns.looks_tagged([_cells(line, each) for line in head])), None)


def read(text: str, head: Sequence[str], into: Collector) -> Records:
    """The records of a table. One of a token a row has none: its sentences are added at once."""
    delimiter = heading_delimiter(head, into.options) or token_delimiter(head)
    rows, lines = _rows(text, delimiter or max(_DELIMITERS, key=head[0].count), into)
    top = next((index for index, row in enumerate(rows[:10]) if _is_heading(row, into.options)), None)
    if top is not None:
        names = [name.lower() if name.lower() in _KNOWN_NAMES else name for name in map(str.strip, rows[top])]
        body = [
            (line, row)
            for line, row in zip(lines[top + 1 :], rows[top + 1 :], strict=True)
            if "".join(row).strip()
        ]
        if not _has_token_rows(names, [row for _, row in body], into.options):
            columns.report_titles(rows[:top], lines, into)
            if len(set(filter(None, names))) < len(list(filter(None, names))):
                raise into.error(lines[top], "two columns have the same heading. Rename one.")
            return _join_entity_rows(
                [(line, _record(names, row, line, into)) for line, row in body], into.options
            )
    columns.read_rows([[compose(cell) for cell in row] for row in rows], lines, into)
    return []


def _rows(text: str, delimiter: str, into: Collector) -> tuple[list[list[str]], list[int]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE) if delimiter == "\t" else (csv.QUOTE_MINIMAL,):
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, quoting=quoting, strict=True)
        rows, lines = [], [1]
        try:
            for row in reader:
                rows.append(row)
                lines.append(reader.line_num + 1)
        except csv.Error:
            continue
        # In TSV a quotation mark is often only text, and then it swallows the tabs after it.
        if quoting == csv.QUOTE_NONE or delimiter != "\t" or not any("\t" in "".join(row) for row in rows):
            return rows, lines[:-1]
    raise into.error(
        lines[-1], 'a quoted cell is not closed. Quote the whole cell, and write a " in it as "".'
    )


def _has_token_rows(names: list[str], rows: list[list[str]], options: ReadOptions) -> bool:
    """Whether the cells under the headings for tags are single tags, rather than lists."""
    headings = (options.label_field, *columns.TAG_HEADINGS)
    cells = [
        cell.strip() for row in rows[:200] for name, cell in zip(names, row, strict=False) if name in headings
    ]
    return any(parse_tag(cell) for cell in cells if cell != "-") and not any(map(_is_tag_list, cells))


def _is_tag_list(cell: str) -> bool:
    tags = cell.replace(",", " ").split()
    return cell.startswith("[") or (len(tags) > 1 and all(map(parse_tag, tags)))


def _record(names: list[str], row: list[str], line: int, into: Collector) -> Record:
    if "".join(row[len(names) :]).strip():
        raise into.error(line, f"this row has more cells than the {len(names)} headings. Quote its text.")
    record: Record = {name: cell for name, cell in zip(names, row, strict=False) if name}
    if "entities" in record:  # nertool's own table
        record = {_unguarded(name): _unguarded(cell) for name, cell in record.items()}
    if first_key(record, spans.START_FIELDS) and first_key(record, spans.END_FIELDS):
        return record
    options = into.options
    lists = {options.label_field, *spans.SPAN_FIELDS, *columns.TAG_HEADINGS, "tokens", "words"}
    for name in [name for name in record if name in lists]:
        cell = record[name].strip()
        if cell.startswith("["):
            record[name] = _parse_list(cell, line, into)
        elif name in ("tokens", "words"):
            record[name] = cell.split()
        elif all(parse_tag(tag) or tag.isdecimal() for tag in cell.replace(",", " ").split()):
            record[name] = cell.replace(",", " ").split()
            words = first_key(record, (options.text_field, *spans.TEXT_FIELDS))
            if cell and words and not {"tokens", "words", "entities"} & set(record):
                record["tokens"] = record[words].split()
    return record


def _parse_list(cell: str, line: int, into: Collector) -> Any:
    """A list as JSON, Python or NumPy prints it."""
    try:
        try:
            return json.loads(cell)
        except ValueError:
            with warnings.catch_warnings(action="ignore"):
                if cell[1:].lstrip().startswith(("[", "(", "{")):
                    return json.loads(json.dumps(ast.literal_eval(cell)))  # tuples become lists
                return [ast.literal_eval(item) for item in _LIST_ITEM.findall(cell[1:-1])]
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
        raise into.error(line, f"{quote(cell)} is not a JSON list. Mend the cell.") from error


def _join_entity_rows(records: Records, options: ReadOptions) -> Records:
    """Make one record of the neighbouring rows that each give one entity of the same text."""
    first = records[0][1] if records else {}
    start, end, label = (first_key(first, names) for names in _SPAN_NAMES)
    if not (start and end and label):
        return records
    quoted = "entity" if label != "entity" else ""
    joined = []
    text = first_key(first, (options.text_field, *spans.TEXT_FIELDS)) or "text"
    for _, run in groupby(records, lambda item: item[1].get(text)):
        lines, rows = zip(*run, strict=True)
        entities = [[row.get(name) for name in (start, end, label, quoted)] for row in rows]
        shared = {name: cell for name, cell in rows[0].items() if name not in (start, end, label, quoted)}
        joined.append((lines[0], {**shared, "entities": [each for each in entities if any(each)]}))
    return joined


def write(documents: Sequence[Document]) -> Iterator[str]:
    """A text a row with its entities as JSON."""
    records = [spans.to_record(document) for document in documents]
    names = list(
        dict.fromkeys(["text", "lang", "entities", *(name for record in records for name in record)])
    )
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(safe_cell, names))
    for record in records:
        values = [record.get(name, "") for name in names]
        writer.writerow(
            safe_cell(value) if isinstance(value, str) else json_line(value).rstrip() for value in values
        )
    yield output.getvalue()
