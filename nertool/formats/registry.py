"""Every format. A module is imported only when its format is used, for a quick start."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nertool.text.source import content_suffix

if TYPE_CHECKING:
    from nertool.formats.common.base import Format


class Entry(NamedTuple):
    where: str
    """The module in this package, and the `Format` in it."""
    suffixes: str = ""
    """The extensions that stand for it."""
    reads: bool = True
    writes: bool = False


# Where two formats fit a file equally well, the earlier wins.
FORMATS = {
    "parquet": Entry("parquet.PARQUET", ".parquet"),
    "spacy": Entry("spacy_docbin.SPACY", ".spacy", writes=True),
    "jsonl": Entry("json_lines.JSONL", ".jsonl .ndjson", writes=True),
    "json": Entry("json_array.JSON", ".json", writes=True),
    "klue": Entry("klue.KLUE", writes=True),
    "etri": Entry("etri.ETRI"),
    "kmou": Entry("kmou.KMOU"),
    "webanno": Entry("webanno.WEBANNO"),
    "pubtator": Entry("pubtator.PUBTATOR"),
    "brat": Entry("brat.BRAT", ".ann"),
    "sentence-rows": Entry("sentence_rows.SENTENCE_ROWS"),
    "csv": Entry("delimited.CSV", ".csv", writes=True),
    "tsv": Entry("delimited.TSV", ".tsv", writes=True),
    "conll": Entry("conll.CONLL", ".conll .iob .iob2 .bio", writes=True),
    "inline": Entry("inline.INLINE", writes=True),
    "docred": Entry("docred.DOCRED"),
    "tokens": Entry("tokens.TOKENS", writes=True),
    "label-studio": Entry("label_studio.LABEL_STUDIO", writes=True),
    "nikl": Entry("nikl.NIKL"),
    "wisenlu": Entry("wisenlu.WISENLU"),
    "aihub": Entry("aihub.AIHUB"),
    "dataturks": Entry("dataturks.DATATURKS"),
    "gliner": Entry("gliner.GLINER"),
    "ner-annotator": Entry("ner_annotator.NER_ANNOTATOR"),
    "spans": Entry("spans.SPANS"),
    "text": Entry("plain.LINES"),
    "paragraphs": Entry("plain.PARAGRAPHS"),
    "document": Entry("plain.DOCUMENT"),
    "html": Entry("html_page.HTML", ".html .htm", writes=True),
    "docx": Entry("word.DOCX", ".docx"),
    "pdf": Entry("pdf.PDF", ".pdf"),
    "xlsx": Entry("workbook.XLSX", ".xlsx .xlsm", writes=True),
    "terminal": Entry("terminal.TERMINAL", reads=False, writes=True),
}
READABLE = [name for name, entry in FORMATS.items() if entry.reads]
WRITABLE = [name for name, entry in FORMATS.items() if entry.writes]


def get_format(name: str) -> "Format":
    module, attribute = FORMATS[name].where.split(".")
    return getattr(import_module(f"nertool.formats.{module}"), attribute)


def named_by(path: Path) -> str | None:
    """The format that a file's extension stands for, under any compression."""
    suffix = content_suffix(path)
    return next((name for name, entry in FORMATS.items() if suffix in entry.suffixes.split()), None)
