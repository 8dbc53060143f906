"""Reading a corpus file, in whichever format its content shows."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from nertool.corpus.collector import Collector, Problem, Reading
from nertool.corpus.formats import (
    columns,
    docred,
    etri,
    inline,
    klue,
    kmou,
    label_studio,
    nikl,
    parquet,
    spans,
    table,
    tokens,
    wisenlu,
)
from nertool.corpus.formats.records import Records, parse_json
from nertool.corpus.options import InputFormat, ReadOptions
from nertool.errors import NertoolError
from nertool.text.align import compose
from nertool.text.files import content_suffix, decode, open_bytes

__all__ = ["Problem", "ReadOptions", "Reading", "read_file", "read_records"]

_LINE_READERS: dict[str, Callable[[Sequence[str], Collector], None]] = {
    "conll": columns.read,
    "klue": klue.read,
    "kmou": kmou.read,
    "etri": etri.read,
    "inline": inline.read,
}
_RECORD_READERS: dict[str, Callable[[Records, Collector], None]] = {
    "spans": spans.read,
    "tokens": tokens.read,
    "label-studio": label_studio.read,
    "nikl": nikl.read,
    "wisenlu": wisenlu.read,
    "docred": docred.read,
}
_JSON_START = re.compile(r'\s*+(\[\s*+)?\{\s*+"[^"\n]*+"\s*+:|\s*+\[\s*+\]\s*+\Z')
_HEAD_LINES = 300


def read_file(path: Path, options: ReadOptions = ReadOptions()) -> Reading:  # noqa: B008
    """Read one file, compressed or not. A row that can't be safely repaired raises NertoolError."""
    if options.input not in (None, *get_args(InputFormat)):
        raise NertoolError(f"--input {options.input!r} is not one of {', '.join(get_args(InputFormat))}.")
    into = Collector(str(path), options)
    with open_bytes(path) as stream:
        data = stream.read()
    if (
        options.input == "parquet"
        or content_suffix(path) == ".parquet"
        or data[:4] == data[-4:] == parquet.MAGIC
    ):
        read_records(parquet.read(data, into), into)
        into.reading.format = "parquet"
    elif data.startswith(b"PK\x03\x04"):
        raise NertoolError(f"{path} is a zip archive or a workbook. Unpack it, or save the sheet as CSV.")
    else:
        _read_text(decode(data, path, options.encoding), content_suffix(path), into)
    return into.reading


def read_records(records: Records, into: Collector) -> None:
    """Read parsed records, in the format that `--input` names or their fields show."""
    name = into.options.input or ""
    if name not in _RECORD_READERS:
        name = _record_format(records, into.options)
    into.reading.format = name
    if records:
        _RECORD_READERS[name](records, into)


def _record_format(records: Records, options: ReadOptions) -> str:
    for _, record in records[:_HEAD_LINES]:
        if "vertexSet" in record:
            return "docred"
        if tokens.recognises(record, options):
            return "tokens"
        if isinstance(record.get("text"), str):
            continue
        if isinstance(record.get("data"), dict):
            return "label-studio"
        if isinstance(record.get("document"), list):
            return "nikl"
        if "return_object" in record or isinstance(record.get("sentence"), list):
            return "wisenlu"
    return "spans"


def _read_text(text: str, suffix: str, into: Collector) -> None:
    name = into.options.input
    if "\n" not in text:
        text = text.replace("\r", "\n")
    head = [compose(line.rstrip("\r")) for line in text.lstrip().split("\n", _HEAD_LINES)[:_HEAD_LINES]]
    if name in (None, "etri"):  # which has several forms
        name = _text_format(text, head, suffix, into.options) or name
    if name is None:
        raise into.error(
            1,
            "this looks like UTF-16. Name the file's encoding with --encoding, such as utf-16-le."
            if "\0" in head[0]
            else "found no annotations in a known format: no column of tags, <text:TAG> markup, JSON, or "
            "table with headings such as text and entities. Name the format with --input.",
        )
    if name in _LINE_READERS:
        text = text if columns.ESCAPED_TEXT in text else compose(text)
        _LINE_READERS[name]([line.rstrip("\r") for line in text.split("\n")], into)
    elif name == "csv":
        read_records(table.read(text, head, into), into)
    else:
        return read_records(parse_json(text, into), into)
    into.reading.format = name
    return None


def _text_format(text: str, head: list[str], suffix: str, options: ReadOptions) -> str | None:
    if _JSON_START.match(text):
        return "jsonl"
    if klue.recognises(head):
        return "klue"
    if etri.recognises(head):
        return "etri"
    if kmou.recognises(head):
        return "kmou"
    if table.heading_delimiter(head, options):
        return "csv"
    if not text.strip() or columns.looks_tagged(columns.split_rows(head)):
        return "conll"
    if table.token_delimiter(head):
        return "csv"
    if suffix in (".json", ".jsonl", ".ndjson") or any(line.startswith('{"') for line in head):
        return "jsonl"
    if inline.MARKUP.search(text):
        return "inline"
    if suffix in (".conll", ".iob", ".iob2", ".bio") or options.tag_column:
        return "conll"
    return "csv" if suffix == ".csv" else None
