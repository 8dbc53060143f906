"""The choice of a reader and a writer. Only the formats in use are imported, for a quick start."""

from collections.abc import Iterable
from pathlib import Path

from nertool.errors import NertoolError
from nertool.tagging.streaming.jsonl import JsonLines, JsonlWriter
from nertool.tagging.streaming.plain import Lines, Paragraphs
from nertool.tagging.streaming.records import Reader, Record
from nertool.tagging.streaming.settings import Input, Settings
from nertool.tagging.streaming.source import Source
from nertool.tagging.streaming.writer import Writer
from nertool.text.files import content_suffix

_INPUT_BY_SUFFIX: dict[str, Input] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "csv"}


def make_reader(path: Path, source: Source, settings: Settings) -> Reader:
    match settings.input or _INPUT_BY_SUFFIX.get(content_suffix(path), "text"):
        case "text" | "paragraphs" if settings.field != "text":
            raise NertoolError(
                f"{source.name} is read as plain text, with no --field. Add --input jsonl or csv."
            )
        case "text":
            return Lines()
        case "paragraphs":
            return Paragraphs()
        case "jsonl":
            return JsonLines(settings)
        case "csv":
            from nertool.tagging.streaming.table import read_header

            return read_header(source, settings)
        case "conll":
            from nertool.tagging.streaming.columns import read_layout

            return read_layout(source, settings)


def make_writer(settings: Settings, first: Iterable[Record], *, places: bool, terminal: bool) -> Writer:
    match settings.format:
        case None if terminal:
            from nertool.tagging.streaming.views import TerminalWriter

            return TerminalWriter(settings, places)
        case "jsonl" | None:
            return JsonlWriter(settings, places)
        case "html":
            from nertool.tagging.streaming.views import HtmlWriter

            return HtmlWriter(settings, places)
        case "inline":
            from nertool.tagging.streaming.inline import InlineWriter

            return InlineWriter(settings, places)
        case "csv":
            from nertool.tagging.streaming.table import CsvWriter

            return CsvWriter(settings, places, first)
        case "conll":
            from nertool.tagging.streaming.columns import ColumnsWriter

            return ColumnsWriter(settings, places)
