"""Annotations in a table: a text and its spans a row, an entity a row, lists of tags, or a token a row."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, islice
from typing import Any

from nertool.errors import quote
from nertool.formats import spans
from nertool.formats.common.base import Record, Records
from nertool.formats.common.collector import Collector
from nertool.formats.common.layout import TAG_HEADINGS, TOKEN_HEADINGS, NumberedRow, report_titles
from nertool.formats.common.records import first_key, read_records
from nertool.formats.common.regions import END_FIELDS, LABEL_FIELDS, START_FIELDS
from nertool.formats.common.tables import TITLE_ROWS, check_headings, unguarded
from nertool.formats.common.tags import OUTSIDE_WORDS, parse_tag
from nertool.formats.common.token_rows import read_token_rows
from nertool.formats.options import ReadOptions

_LIST_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,]+""")
_WORD_LIST = re.compile(r"""(?s)\[\s*(['"].*['"],?\s*)?\]""")  # and not a sentence such as `[Update] ...`
_STRETCHES = re.compile(r"\[(\[(0|[1-9]\d{0,9}),[1-9]\d{0,9}\](,(?=\[)|(?=\])))+\]")
_TEXT_NAMES = (*spans.TEXT_FIELDS, *TOKEN_HEADINGS)
_LABEL_NAMES = (*spans.SPAN_FIELDS, *LABEL_FIELDS, *TAG_HEADINGS)
_SPAN_NAMES = (START_FIELDS, END_FIELDS, LABEL_FIELDS)
_KNOWN_NAMES = (*_TEXT_NAMES, *_LABEL_NAMES, *START_FIELDS, *END_FIELDS)


def is_heading(row: Sequence[str], options: ReadOptions) -> bool:
    names = {name for cell in row for name in (cell.strip(), cell.strip().lower())}
    return bool(names & {options.text_field, *_TEXT_NAMES} and names & {options.label_field, *_LABEL_NAMES})


def read_table(rows: Iterable[NumberedRow], into: Collector) -> None:
    rows = iter(rows)
    head = list(islice(rows, 200))
    top = next((at for at, (_, row) in enumerate(head[:TITLE_ROWS]) if is_heading(row, into.options)), None)
    if top is None:
        return read_token_rows(chain(head, rows), into)
    names = [name.lower() if name.lower() in _KNOWN_NAMES else name for name in map(str.strip, head[top][1])]
    if _has_token_rows(names, [row for _, row in head[top + 1 :]], into.options):
        return read_token_rows(chain(head, rows), into)
    report_titles(head[:top], into)
    check_headings(names, head[top][0])
    filled = ((line, row) for line, row in chain(head[top + 1 :], rows) if "".join(row).strip())
    records = []
    for line, row in filled:
        with into.skippable():
            records.append((line, _record(names, row, line, into)))
    return read_records(_join_entity_rows(records, into.options), into)


def _has_token_rows(names: list[str], rows: list[list[str]], options: ReadOptions) -> bool:
    """Whether the cells under the headings for tags are single tags, rather than lists."""
    headings = (options.label_field, *TAG_HEADINGS)
    cells = [cell.strip() for row in rows for name, cell in zip(names, row, strict=False) if name in headings]
    words = () if set(names) & set(START_FIELDS) else OUTSIDE_WORDS  # beside offsets, OTHER is a label
    tagged = any(parse_tag(cell) or cell.lower() in words for cell in cells if cell not in ("-", "0"))
    return tagged and not any(map(_is_tag_list, cells))


def _is_tag_list(cell: str) -> bool:
    tags = cell.replace(",", " ").split()
    return cell.startswith("[") or (len(tags) > 1 and all(map(parse_tag, tags)))


def _record(names: list[str], row: list[str], line: int, into: Collector) -> Record:
    if "".join(row[len(names) :]).strip():
        raise into.error(line, f"this row has more cells than the {len(names)} headings. Quote its text.")
    record: Record = {name: cell for name, cell in zip(names, row, strict=False) if name}
    if "entities" in record:  # nertool's own table
        record = {unguarded(name): unguarded(cell) for name, cell in record.items()}
    if first_key(record, START_FIELDS) and first_key(record, END_FIELDS):
        return record
    options = into.options
    lists = {options.label_field, *spans.SPAN_FIELDS, *TAG_HEADINGS, "tokens", "words"}
    if "entities" in record and _STRETCHES.fullmatch(record.get("unknown", "")):
        record["unknown"] = json.loads(record["unknown"])
    for name in [name for name in record if name in lists]:
        cell = record[name].strip()
        if cell.startswith("[") and (name not in ("tokens", "words") or _WORD_LIST.fullmatch(cell)):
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
    for _, run in groupby(records, lambda item: (item[1].get(text), item[1].get("annotator"))):
        lines, rows = zip(*run, strict=True)
        entities = [[row.get(name) for name in (start, end, label, quoted)] for row in rows]
        shared = {name: cell for name, cell in rows[0].items() if name not in (start, end, label, quoted)}
        joined.append((lines[0], {**shared, "entities": [each for each in entities if any(each)]}))
    return joined
