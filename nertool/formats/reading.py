"""Reading a whole file of annotations, in whichever format its content shows."""

from pathlib import Path
from typing import NoReturn

from nertool.errors import NoAnnotationsError, RecordError
from nertool.formats.brat import annotations_of
from nertool.formats.common.base import Sample
from nertool.formats.common.collector import Collector, Reading
from nertool.formats.common.copies import merge_copies
from nertool.formats.common.records import read_records
from nertool.formats.json_lines import records as json_records
from nertool.formats.options import ReadOptions
from nertool.formats.registry import READABLE, get_format, named_by
from nertool.text.align import compose
from nertool.text.source import BOM, Encoding, Source, split_lines

_SAMPLE_LINES = 300
_EXTENSION = 0.22  # how well a file fits the format that its extension stands for, at least


def read_file(path: Path, options: ReadOptions | None = None) -> Reading:
    """Read one file, compressed or not. A row that can't be safely repaired raises NertoolError."""
    options = options or ReadOptions()
    if options.input in (None, "brat"):
        path = annotations_of(path)
    with Source(path, Encoding(options.encoding)) as source:
        return read_source(source, options)


def read_source(source: Source, options: ReadOptions) -> Reading:
    into = Collector(source.name, options)
    name = options.input
    if name in (None, "etri") or get_format(name or "").read_records:  # these come in several forms
        name = _recognise(source, options) or name or _refuse(source)
    format = get_format(name)
    into.reading.format = name
    try:
        if format.read:
            format.read(source, into)
        elif format.records and format.records is not json_records:
            read_records(format.records(source), into)
        elif format.records or format.read_records:
            read_records(json_records(source, into.refuse), into)
        else:
            raise NoAnnotationsError(f"{source.name}: the format {name} holds no annotations.")
    except RecordError as error:
        raise error.at(source.name, 1) from None
    merge_copies([into.reading])
    return into.finished()


def _recognise(source: Source, options: ReadOptions) -> str | None:
    magic = source.magic()
    text = magic.decode(source.encoding.name, "replace").lstrip(BOM)
    if not text.strip() and named_by(source.path) == "brat":  # a text that is not annotated yet
        return "brat"
    text = text if "\n" in text else text.replace("\r", "\n")
    sample = Sample(magic, text, list(map(compose, split_lines(text.lstrip())[:_SAMPLE_LINES])), options)
    fits = {name: _EXTENSION * (name == named_by(source.path)) for name in READABLE}
    for name in READABLE:
        if recognise := get_format(name).recognise:
            fits[name] = max(fits[name], recognise(sample))
    return max(fits, key=fits.__getitem__) if any(fits.values()) else None


def _refuse(source: Source) -> NoReturn:
    next(source.texts())  # a wrong encoding or an endless line is the better explanation
    raise NoAnnotationsError(
        f"{source.name}:1: found no annotations in a known format: no column of tags, <text:TAG> markup, "
        "JSON, or table headed text and entities. If it has any, name its format with --input."
    )
