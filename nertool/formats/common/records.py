"""What the formats made of records share, whether those come from JSON, CSV, Parquet or a dataset."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from nertool.errors import quote
from nertool.formats.common.base import Record, Records
from nertool.formats.common.collector import Collector
from nertool.formats.registry import READABLE, get_format

_WHOLE_NUMBER = re.compile(r"\s*(-?\d+)([.,]0+)?\s*")
_GROUP_FIELDS = ("doc_id", "document_id")
_SAMPLE_RECORDS = 300


def read_records(records: Records, into: Collector) -> None:
    """Read records as the kind that `--input` names, else as the kind that most of the first ones fit."""
    kinds = {name: kind for name in READABLE if (kind := get_format(name)).read_records}
    name = into.options.input or ""
    if name not in kinds:
        sample = [record for _, record in records[:_SAMPLE_RECORDS]]
        fitting = {
            name: sum(kind.fits(record, into.options) for record in sample)
            for name, kind in kinds.items()
            if kind.fits
        }
        name = max(fitting, key=fitting.__getitem__) if any(fitting.values()) else "spans"
    into.reading.format = name
    if records and (read := kinds[name].read_records):
        read(records, into)


@contextmanager
def shaped(name: str, line: int, into: Collector) -> Iterator[None]:
    """Around the work on one record. It is broken if it lacks a field, or has one of the wrong type."""
    try:
        with into.skippable(line):
            yield
    except KeyError as error:
        into.refuse(into.error(line, f"this {name} record lacks {error}. Mend it, or check --input."))
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        into.refuse(into.error(line, f"this is not a {name} record ({error}). Mend it, or check --input."))


def is_pair(value: Any) -> bool:
    """Whether it is a text and its annotations, as spaCy's examples list them."""
    return isinstance(value, list) and [type(item) for item in value] in ([str, dict], [str, list])


def pair_record(pair: list[Any]) -> Record:
    text, annotations = pair
    return {"text": text, **(annotations if isinstance(annotations, dict) else {"entities": annotations})}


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


def task_of(record: Record) -> str | None:
    return None if record.get("id") is None else str(record["id"])


def group_of(record: Record) -> str | None:
    key = first_key(record, _GROUP_FIELDS)
    return (str(record[key]) or None) if key else None
