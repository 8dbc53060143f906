"""Parquet files and other Arrow tables, with numbered tags named by the features that `datasets` stores."""

import json
from typing import Any

from nertool.errors import NertoolError, require
from nertool.formats.common.base import Format, Records
from nertool.text.source import Source

_LIMIT = 2 << 30  # bytes


def records(source: Source) -> Records:
    require("train", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    source.limit = _LIMIT
    try:
        table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(source.binary())).read(use_threads=False)
        about = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
        return named_records(table.to_pylist(), about.get("info", {}).get("features", {}))
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise NertoolError(f"{source.name} is not a whole Parquet file ({error}). Copy it again.") from error


def named_records(rows: list[dict[str, Any]], features: dict[str, Any]) -> Records:
    """The rows, counted from 1, with a name in place of each class number."""
    return [(number, _named(row, features)) for number, row in enumerate(rows, 1)]


def _named(value: Any, feature: Any) -> Any:
    if isinstance(feature, list):  # older versions wrote a list of features for a list
        feature = {"feature": feature[0]}
    if not isinstance(feature, dict) or "dtype" in feature:
        return value
    if isinstance(value, list):
        return [_named(item, feature.get("feature")) for item in value]
    if isinstance(value, dict):
        return {key: _named(item, feature.get(key)) for key, item in value.items()}
    names = feature.get("names", ())
    return names[value] if isinstance(value, int) and 0 <= value < len(names) else value


PARQUET = Format(lambda sample: sample.magic.startswith(b"PAR1"), records=records)
