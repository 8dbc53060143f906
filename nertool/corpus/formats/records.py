"""What the formats made of records share, whether those come from JSON, CSV, Parquet or a dataset."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from nertool.corpus.collector import Collector, quote

Record = dict[str, Any]
Records = Sequence[tuple[int, Record]]
"""Each record with the line or row on which it starts."""

_BETWEEN = re.compile(r"[\s,\ufeff]*")
_WHOLE_NUMBER = re.compile(r"\s*(-?\d+)([.,]0+)?\s*")
_GROUP_FIELDS = ("doc_id", "document_id")


def parse_json(text: str, into: Collector) -> Records:
    """The objects of JSON Lines, of a JSON array, or of one JSON document."""
    decoder = json.JSONDecoder()
    records = []
    position = counted = 0
    line, in_array = 1, False
    while (position := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, position), position
        if text[position] == ("]" if in_array else "["):
            in_array, position = not in_array, position + 1
            continue
        try:
            record, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise into.error(line, f"the record that starts here is not JSON ({error}). Mend it.") from error
        if not isinstance(record, dict):
            raise into.error(line, f"{quote(record)} is not a JSON object with a text and its entities.")
        records.append((line, record))
    if in_array:
        raise into.error(line, "the JSON array has no closing bracket. Is the file cut short?")
    return records


def json_line(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False, default=str) + "\n"


@contextmanager
def shaped(name: str, line: int, into: Collector) -> Iterator[None]:
    """Refuse a record that lacks a field, or has one of another type than its format's."""
    try:
        yield
    except KeyError as error:
        raise into.error(line, f"this {name} record lacks {error}. Mend it, or check --input.") from error
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise into.error(
            line, f"this is not a {name} record ({error}). Mend it, or check --input."
        ) from error


def first_key(record: Mapping[str, Any], keys: Sequence[str | None]) -> str | None:
    return next((key for key in keys if key is not None and record.get(key) is not None), None)


def text_of(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{quote(value)} should be text")
    return value


def number_of(value: object) -> int:
    """A whole number, which a spreadsheet may have saved as `3.0` or `"3"`."""
    if type(value) is int:
        return value
    if not (whole := _WHOLE_NUMBER.fullmatch(str(value))):
        raise TypeError(f"{quote(value)} should be a whole number")
    return int(whole[1])


def group_of(record: Record) -> str | None:
    key = first_key(record, _GROUP_FIELDS)
    return (str(record[key]) or None) if key else None
