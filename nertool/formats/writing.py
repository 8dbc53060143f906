"""Choosing the format of the output, and writing a whole corpus in one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nertool.document import Document
from nertool.errors import NertoolError, SettingError
from nertool.formats.common.base import Writer
from nertool.formats.options import RecordOptions
from nertool.formats.registry import WRITABLE, get_format, named_by
from nertool.text.language import detect_languages
from nertool.text.source import BOM, content_suffix

# Other programs would fail to open JSON Lines under one of these names.
_FOREIGN_SUFFIXES = (
    ".xls .xlsm .xlsb .ods .doc .docx .pdf .hwp .hwpx .xml .yaml .yml .zip .zst .7z .db .sqlite .pkl .arrow"
)


def format_for(output: Path) -> str:
    """The format that an output file's name asks for."""
    name, suffix = named_by(output) or "jsonl", content_suffix(output)
    if name not in WRITABLE or suffix in _FOREIGN_SUFFIXES.split():
        raise NertoolError(
            f"nertool can't write {suffix} files. Use .jsonl, .json, .csv, .tsv, .xlsx, .html or .conll."
        )
    return name


def make_writer(options: RecordOptions, first: Sequence[Document], **manner: bool) -> Writer:
    kind = get_format(options.format or "jsonl").writer or Writer
    if options.by == "entity":
        from nertool.formats.by_entity import ByEntityWriter

        return ByEntityWriter(kind, options, first)
    return kind(options, first, **manner)


def write_documents(documents: Sequence[Document], format: str) -> bytes:
    """What reads back with the same texts and spans, less their scores; or else a refusal."""
    if format not in WRITABLE:
        raise SettingError(f"--format can't be {format!r}. Choose from {', '.join(WRITABLE)}.")
    copies = []
    for document, lang in zip(documents, detect_languages([each.text for each in documents]), strict=True):
        entities = [
            each._replace(score=None) if each.score is not None else each for each in document.entities
        ]
        copies.append(replace(document, entities=entities, lang=document.lang or lang))
    writer = make_writer(RecordOptions(format=format), copies, exact=True)
    data = b"".join(writer.finish([writer.write(copies)] if copies else []))
    if not writer.head and data.startswith(BOM.encode()):  # a reader drops the first one
        return BOM.encode() + data
    return data
