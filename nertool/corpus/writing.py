"""Writing a corpus in a format that nertool reads back with the same texts and spans."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO

from nertool.corpus.document import Document
from nertool.corpus.formats import columns, inline, klue, spans, table, tokens
from nertool.errors import NertoolError
from nertool.text.files import BOM
from nertool.text.language import detect_languages

_WRITERS: dict[str, Callable[[Sequence[Document]], Iterator[str]]] = {
    "jsonl": spans.write,
    "conll": columns.write,
    "inline": inline.write,
    "csv": table.write,
    "klue": klue.write,
    "tokens": tokens.write,
}


def write_documents(documents: Sequence[Document], format: str, stream: BinaryIO) -> None:
    """Write UTF-8. If the format can't hold one of the documents, raise NertoolError and write nothing."""
    if format not in _WRITERS:
        raise NertoolError(f"--format {format!r} is not one of {', '.join(_WRITERS)}.")
    if format in ("jsonl", "csv"):  # their records name the language
        found = detect_languages([document.text for document in documents])
        documents = [
            replace(each, lang=each.lang or lang) for each, lang in zip(documents, found, strict=True)
        ]
    content = "".join(_WRITERS[format](documents))
    if format == "csv" or content.startswith(BOM):  # Excel needs one to see UTF-8, and a reader drops one
        content = BOM + content
    stream.write(content.encode(errors="backslashreplace"))
