"""Where redacted files go: one stream, or a new folder."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from nertool.atomic import scratch_folder
from nertool.errors import NertoolError
from nertool.formats.registry import named_by
from nertool.output import STDOUT, open_output
from nertool.redaction.forms import Origin
from nertool.text.printable import printable
from nertool.text.source import BOM, STDIN

Sink = Callable[[Origin, Iterable[str]], None]
"""Takes each file's redacted text, in pieces."""

_BINARY = ("xlsx", "docx", "pdf", "parquet", "spacy")


def _fits(path: Path, origin: Origin) -> bool:
    """Whether a program that goes by the extension could open the output under that name."""
    named = named_by(path)
    if origin.format == "xlsx" or named in _BINARY:
        return named == origin.format
    is_table = origin.format in ("csv", "tsv")
    return named in (None, origin.format) or (is_table and named in ("csv", "tsv")) or origin.path == STDIN


def _write(out: BinaryIO, origin: Origin, pieces: Iterable[str]) -> None:
    if origin.format == "xlsx":
        from nertool.redaction.workbooks import repacked

        if out.isatty():
            raise NertoolError("A terminal can't show xlsx. Name a file with --output.")
        out.write(repacked(origin.archive, "".join(pieces)))
    elif out.isatty():
        for piece in pieces:
            out.write(printable(piece.replace("\r\n", "\n")).encode())
            out.flush()
    else:
        encoder = codecs.getincrementalencoder(origin.encoding)("replace")
        out.write(encoder.encode(BOM * origin.has_bom))
        for piece in pieces:
            out.write(encoder.encode(piece))
            out.flush()


class _OneStream:
    """Only files of lines can follow one another in it."""

    def __init__(self, out: BinaryIO, name: Path, *, several: bool) -> None:
        self._out, self._name, self._several = out, name, several

    def __call__(self, origin: Origin, pieces: Iterable[str]) -> None:
        if self._name != STDOUT and not _fits(self._name, origin):
            suffix = ".txt" if origin.format == "text" else f".{origin.format}"
            raise NertoolError(
                f"{origin.path} comes back as {origin.format}. End the output's name in {suffix}."
            )
        if not self._several:
            _write(self._out, origin, pieces)
        elif origin.format in ("text", "jsonl"):
            _write(self._out, origin._replace(encoding="utf-8", has_bom=False), _with_line_end(pieces))
        else:
            raise NertoolError(f"{origin.path} needs a file of its own. Name a new folder with --output.")


def _with_line_end(pieces: Iterable[str]) -> Iterator[str]:
    last = "\n"
    for piece in pieces:
        last = piece[-1:] or last
        yield piece
    yield "\n" * (last != "\n")


@contextmanager
def _new_folder(folder: Path, inputs: Sequence[Path]) -> Iterator[Sink]:
    """It appears only when complete, with the files laid out as they are below the inputs' common folder."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise NertoolError(f"Several files go into a new or empty folder, and {folder} is not one.")
    if not folder.absolute().parent.is_dir():
        raise NertoolError(f"Can't write {folder}: there is no folder {folder.parent}.")
    if named_by(folder) or folder.suffix.lower() == ".txt":
        raise NertoolError(f"Several files go into a folder, and {folder} is named as a file. Name a folder.")
    places = {path: Path(os.path.normpath(path.absolute())) for path in inputs}
    root = os.path.commonpath([place if place.is_dir() else place.parent for place in places.values()])
    with scratch_folder(folder.resolve()) as scratch:

        def write(origin: Origin, pieces: Iterable[str]) -> None:
            path = scratch / Path(os.path.normpath(origin.path.absolute())).relative_to(root)
            if not _fits(path, origin):
                path = path.with_name(f"{path.name}.{'txt' if origin.format == 'text' else origin.format}")
            if path.exists():
                raise NertoolError(f"Two inputs would both become {path.relative_to(scratch)}. Rename one.")
            path.parent.mkdir(parents=True, exist_ok=True)
            with open_output(path) as out:
                _write(out, origin, pieces)

        yield write
        if folder.exists():
            folder.resolve().rmdir()
        scratch.rename(folder.resolve())


@contextmanager
def open_sink(
    output: Path, paths: Sequence[Path], read: Iterable[str | Path | None], *, several: bool
) -> Iterator[Sink]:
    """`read` is all that the output must not replace."""
    if several and output != STDOUT:
        with _new_folder(output, paths) as sink:
            yield sink
    else:
        with open_output(output, read) as out:
            yield _OneStream(out, output, several=several)
