"""What a format is made of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from nertool.document import Document
from nertool.errors import NertoolError, RecordError
from nertool.formats.options import ReadOptions, RecordOptions
from nertool.text.source import Encoding, Source, decode

if TYPE_CHECKING:
    from nertool.formats.common.collector import Collector

Record = dict[str, Any]
Records = Sequence[tuple[int, Record]]
"""Each record with the line or row on which it starts."""


class Sample(NamedTuple):
    """The start of a file, by which its format is recognised."""

    magic: bytes
    text: str
    lines: list[str]
    options: ReadOptions


@dataclass(slots=True)
class Unreadable(Document):
    """Stands in the place of a record that could not be read."""

    cause: str = ""


class Reader:
    """Reads texts to tag, block by block. It is made for one file, and takes what heads the records."""

    one_per_line = False

    def __init__(self, source: Source, options: RecordOptions) -> None:
        self.file, self.encoding, self.options = source.name, source.encoding, options

    def cut(self, data: bytes) -> int:
        """Where the last whole record ends, or 0. The parent process does this, so it must be quick."""
        raise NotImplementedError

    def split(self, text: str, line: int) -> Iterable[tuple[int, str]]:
        """Each record's first line number and text, given the number of the first line."""
        raise NotImplementedError

    def parse(self, raw: str, line: int) -> Iterable[Document]:
        """The documents in a record: usually one. May raise RecordError."""
        return [Document(raw, file=self.file, line=line)]

    def documents(self, data: bytes, first_line: int) -> Iterator[Document]:
        text, suspect = decode(data)
        for line, raw in self.split(text, first_line):
            try:
                if suspect:
                    self.encoding.check(raw, line)
                yield from self.parse(raw, line)
            except RecordError as error:
                yield Unreadable("", file=self.file, line=error.line or line, cause=error.cause)


class Writer:
    """Turns documents into bytes, block by block, perhaps in several processes."""

    binary = False
    """Such output is refused on a terminal."""
    head = b""
    between = b""
    tail = b""

    def __init__(
        self, options: RecordOptions, first: Sequence[Document], *, places: bool = False, exact: bool = False
    ) -> None:
        """`first` decides what all documents must share, such as columns.

        With `places`, each says where it came from. With `exact`, one that would be changed is refused.
        """
        self.options, self.places, self.exact = options, places, exact

    def refusal(self, document: Document) -> str | None:
        """Why the document can't be written, if it can't."""
        return None

    def write(self, documents: Sequence[Document]) -> bytes:
        raise NotImplementedError

    def finish(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """The file's bytes, given each result of `write` in order. It runs in the parent process.

        A block without documents gives no chunk. Each piece is yielded before the next chunk is asked for.
        """
        yield self.head
        for index, chunk in enumerate(chunks):
            yield self.between + chunk if index else chunk
        yield self.tail


def cannot_hold(document: Document, format: str, what: str) -> NertoolError:
    """The refusal of a writer that would have to change a document."""
    return NertoolError(f"{document.place}: the {format} format can't hold {what}. Use --format jsonl.")


class Format(NamedTuple):
    """A format has those of these parts that make sense for it."""

    recognise: Callable[[Sample], float] | None = None
    """How well a file's start fits it, from 0 to 1."""
    read: Callable[[Source, "Collector"], None] | None = None
    """Adds a file's annotated documents."""
    records: Callable[[Source], Records] | None = None
    """For a container of records, such as JSON: all of them, whatever their kind."""
    fits: Callable[[Record, ReadOptions], bool] | None = None
    read_records: Callable[[Records, "Collector"], None] | None = None
    """For a kind of record, in any container: whether a record is of it, and their documents."""
    reader: type[Reader] | None = None
    """Lets `tag` stream it. Without one, `tag` reads the whole file first."""
    writer: type[Writer] | None = None
    documents: Callable[[Source, RecordOptions], Iterator[Document]] | None = None
    """Lets `tag` take the texts one by one from a file that can't be cut into blocks."""
    extract: Callable[[bytes, Encoding], str] | None = None
    """The text that a reader sees in a whole file, given its bytes as they are stored. Workers call it."""
