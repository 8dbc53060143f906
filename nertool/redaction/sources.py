"""Every input that `tag` reads, as blocks of forms."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from nertool.document import Document
from nertool.errors import NertoolError, RecordError
from nertool.formats.common.base import Unreadable
from nertool.formats.registry import get_format
from nertool.redaction.forms import Cell, Form, Origin
from nertool.redaction.readers import JsonLinesReader, JsonReader, TableReader, TextReader
from nertool.redaction.settings import RedactOptions
from nertool.streaming.blocks import Block, Blocks, FileBlock, ParsedBlock, RawBlock, format_of
from nertool.text.source import BOM, WHOLE_LIMIT, Source

_READERS = {"csv": TableReader, "tsv": TableReader, "jsonl": JsonLinesReader, "json": JsonReader}
_PLAIN = (None, "text", "paragraphs")


@dataclass
class _AsText:
    """Another block's documents, as the lines of a text file."""

    block: Block
    origin: Origin

    @property
    def size(self) -> int:
        return self.block.size

    def documents(self) -> Iterator[Document]:
        for document in self.block.documents():
            if isinstance(document, Unreadable):
                yield document
                continue
            text, is_whole = document.text, isinstance(self.block, FileBlock)
            cells = [Cell(0, len(text), text)]
            yield Form(
                f"{text}\n",
                file=document.file,
                line=document.line,
                origin=self.origin,
                cells=cells,
                is_whole=is_whole,
            )


class Forms(Blocks):
    def __init__(self, paths: Sequence[Path], options: RedactOptions) -> None:
        super().__init__(paths, options.for_reading())
        self._opened = 0

    def _origin(self, source: Source, format: str) -> Origin:
        encoding = "utf-8" if source.encoding.is_utf8 else codecs.lookup(source.encoding.name).name
        bom = BOM.encode(encoding, "ignore")
        return Origin(
            self._opened, source.path, format, encoding, bool(bom) and source.magic().startswith(bom)
        )

    def of_file(self, source: Source) -> Iterator[Block]:
        """Even an empty file gives a form, so that it has an output."""
        self._opened += 1
        name = format_of(source, self.options.input)
        if name in _PLAIN or name in _READERS:
            origin = self._origin(source, name if name in _READERS else "text")
            blocks = self._verbatim(source, name, origin)
        elif name == "xlsx" and self.options.input != "document":
            from nertool.redaction.workbooks import WorkbookReader

            source.limit = WHOLE_LIMIT
            reader = WorkbookReader(source, self.options, Origin(self._opened, source.path, "xlsx"))
            yield RawBlock(reader, source.binary(), 1)
            return
        else:
            origin = Origin(self._opened, source.path, "text")
            blocks = self._extracted(source, name, origin)
        yield next(blocks, None) or ParsedBlock([Form("", file=source.name, origin=origin)], 0)
        yield from blocks

    def _verbatim(self, source: Source, name: str | None, origin: Origin) -> Iterator[Block]:
        if name in _READERS:
            source.limit = WHOLE_LIMIT if name == "json" else source.limit
            return self.cut(source, _READERS[name](source, self.options, origin))
        return self.cut(source, TextReader(source, self.options, origin, self.reader(source, name)))

    def _extracted(self, source: Source, name: str, origin: Origin) -> Iterator[Block]:
        """The refusals of annotation formats quote the file, so theirs are not passed on."""
        try:
            yield from (_AsText(block, origin) for block in super().of_file(source))
        except NertoolError:
            if get_format(name).extract:
                raise
            raise RecordError(f"this can't be read as {name}. To see why, give it to `nertool tag`") from None
