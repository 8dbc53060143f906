"""Column files: a token a row, and a blank line between sentences."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from nertool.document import Document
from nertool.errors import NertoolError, RecordError, quote
from nertool.formats.common.base import Format, Reader, Sample, Writer, cannot_hold
from nertool.formats.common.collector import Collector
from nertool.formats.common.layout import DOCUMENT_START, NumberedRow, find_layout, looks_tagged
from nertool.formats.common.sentences import is_spelled, tagged_words
from nertool.formats.common.tags import iob2_tags
from nertool.formats.common.token_rows import ESCAPED_TEXT, GIVEN_TEXT, read_token_rows, sentences
from nertool.formats.options import ReadOptions, RecordOptions
from nertool.formats.plain import whole_paragraphs
from nertool.text.align import compose
from nertool.text.source import Source, split_lines
from nertool.text.tokens import Token

_METADATA = re.compile(r"# newdoc\b|# newpar\b|# ?[\w.]+ = |#begin document")
_SENTENCE = re.compile(r"(?s)[ \t\r]*\n|.*?\n[ \t\r]*\n|.+")
_FIRST_SENTENCE = re.compile(rb"(?ms)^(?!#|-DOCSTART-)[ \t]*\S.*?\n[ \t\r]*\n")
_ARTICLE_START = re.compile(rb"\n(?=-DOCSTART-|# newdoc\b|#begin document)")
_BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")
_ARTICLE_BYTES = 200_000
_PIECE_CHARACTERS = 100_000


def split_row(line: str) -> list[str]:
    """The cells between tabs, or else between spaces. A line of metadata is one cell."""
    if line.startswith("#") and _METADATA.match(line):
        return [line]
    if "\t" in line:
        return line.split("\t")
    cells = line.split(" ")
    return [cell for cell in cells if cell] if "" in cells else cells


def _rows(lines: Sequence[str], first: int) -> Iterator[NumberedRow]:
    return enumerate(map(split_row, lines), first)


def recognise(sample: Sample) -> float:
    if not sample.text.strip() or looks_tagged(list(map(split_row, sample.lines))):
        return 0.8
    return 0.2 * bool(sample.options.tag_column)


def read(source: Source, into: Collector) -> None:
    read_token_rows((row for line, text in source.texts() for row in _rows(split_lines(text), line)), into)


@dataclass(slots=True)
class _Rows(Document):
    """A sentence with its lines, to be written again with one more column."""

    lines: list[str] = field(default_factory=list)
    token_rows: dict[int, Token] = field(default_factory=dict)
    """By index into `lines`. Unlike in `tokens`, a space that has a row is among them."""
    ends_record: bool = False


def _article_ends(data: bytes) -> Iterator[int]:
    """Where each whole article ends. A very long one counts as several, so that memory stays flat."""
    end = 0
    while found := _ARTICLE_START.search(data, end, end + _ARTICLE_BYTES) or _BLANK_LINE.search(
        data, end + _ARTICLE_BYTES
    ):
        yield (end := found.end())


class _Reader(Reader):
    def __init__(self, source: Source, options: RecordOptions) -> None:
        super().__init__(source, options)
        column, *others = options.targets
        if others or not (column.isdecimal() or column == "text"):
            raise NertoolError(f"{self.file} is a column file, where --field is the number of one column.")
        text = source.sample(lambda data: bool(_FIRST_SENTENCE.search(data)))
        rows = list(_rows(split_lines(text), 1))
        chosen = ReadOptions(token_column=int(column) if column.isdecimal() else None)
        self._layout = find_layout(rows, chosen, tagged=False)
        usual = [(line, row) for line, row in rows if len(row) == self._layout.width]
        self._spelled = is_spelled(list(sentences(usual, self._layout)))
        heading = _FIRST_SENTENCE.split(text.encode(errors="replace"), maxsplit=1)[0]
        self._has_articles = bool(_ARTICLE_START.search(b"\n" + heading))

    def cut(self, data: bytes) -> int:
        return max(_article_ends(data), default=0) if self._has_articles else whole_paragraphs(data)

    def documents(self, data: bytes, first_line: int) -> Iterator[Document]:
        if not self._has_articles:
            yield from super().documents(data, first_line)
            return
        for start, end in pairwise([0, *_article_ends(data), len(data)]):
            group = f"{self.file}:{first_line}"
            for document in super().documents(data[start:end], first_line):
                document.group = group
                yield document
            first_line += data.count(b"\n", start, end)

    def split(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for raw in _SENTENCE.findall(text):
            yield line, raw
            line += raw.count("\n")

    def parse(self, raw: str, line: int) -> Iterable[Document]:
        if "\r" in raw.replace("\r\n", ""):
            raise RecordError("a row here ends with a bare CR. Save the file with LF or CRLF line ends")
        lines, found = split_lines(raw), []
        done = line
        for sentence in sentences(_rows(lines, line), self._layout):
            text, tokens = sentence.laid_out(spelled=self._spelled)
            words = [token for token in tokens if token.form.strip()]
            rows = _Rows(text, tokens=words, file=self.file, line=done)
            rows.token_rows = {
                number - done: token for number, token in zip(sentence.lines, tokens, strict=True)
            }
            rows.lines = lines[done - line : sentence.lines[-1] + 1 - line]
            done = sentence.lines[-1] + 1
            found.append(rows)
        if not found and self.options.format == "conll":  # lines outside any sentence are written too
            found.append(_Rows("", file=self.file, line=line))
        if found:
            found[-1].lines += lines[done - line :]
            found[-1].ends_record = True
        return found


def _pieces(document: Document) -> Iterator[Document]:
    """A long text cut at spaces outside its entities, so that its tokens are never all in memory."""
    text, entities = document.text, document.entities
    start = first = 0
    while start < len(text):
        space = text.find(" ", start + _PIECE_CHARACTERS)
        end = len(text) if space < 0 else space
        last = bisect_left(entities, end, key=lambda entity: entity.start)
        end = max(end, entities[last - 1].end) if last else end
        moved = [
            each._replace(start=each.start - start, end=each.end - start) for each in entities[first:last]
        ]
        yield Document(text[start:end], moved, file=document.file, line=document.line)
        start, first = end, last


class _Writer(Writer):
    """IOB2 between tabs. A comment keeps the text, unless that is the tokens with a space between each."""

    def __init__(self, options: RecordOptions, first: Sequence[Document], **manner: bool) -> None:
        super().__init__(options, first, **manner)
        self._with_pos = any(token.pos for document in first for token in document.tokens or ())

    def write(self, documents: Sequence[Document]) -> bytes:
        pieces: list[str] = []
        for group, article in groupby(
            documents, lambda each: None if isinstance(each, _Rows) else each.group
        ):
            if group is not None:
                pieces.append(
                    f"{DOCUMENT_START}\t-X-\tO\n\n" if self._with_pos else f"{DOCUMENT_START}\tO\n\n"
                )
            for write, run in groupby(article, self._way):
                pieces += write(list(run))
        return "".join(pieces).encode()

    def _way(self, document: Document) -> Callable[[Any], Iterator[str]]:
        if isinstance(document, _Rows):
            return self._appended
        return (
            self._long if len(document.text) > _PIECE_CHARACTERS and not document.tokens else self._sentences
        )

    def _sentences(self, documents: Sequence[Document]) -> Iterator[str]:
        for document, tokens, tags in tagged_words(documents):
            forms = [token.form for token in tokens]
            implied = document.text == " ".join(forms) and not _needs_escapes(document.text)
            if tokens and (not implied or max(map(len, forms)) == 1):  # or they would pass for characters
                yield _comment(document.text)
            yield self._token_rows(document, tokens, tags) + "\n"

    def _long(self, documents: Sequence[Document]) -> Iterator[str]:
        for document in documents:
            yield _comment(document.text)
            yield from (self._token_rows(*next(tagged_words([piece]))) for piece in _pieces(document))
            yield "\n"

    def _token_rows(self, document: Document, tokens: list[Token], tags: list[str]) -> str:
        if self.exact:
            for form in (token.form for token in tokens):
                if form.startswith(DOCUMENT_START) or "\t" in form or "\n" in form:
                    raise cannot_hold(document, "conll", f"the token {quote(form)}")
        pairs = zip(tokens, tags, strict=True)
        if self._with_pos:
            return "".join([f"{token.form}\t{token.pos or '_'}\t{tag}\n" for token, tag in pairs])
        return "".join([f"{token.form}\t{tag}\n" for token, tag in pairs])

    def _appended(self, documents: Sequence[_Rows]) -> Iterator[str]:
        for document in documents:
            rows = document.token_rows
            tags = dict(zip(rows, iob2_tags(list(rows.values()), document.entities), strict=True))
            for index, line in enumerate(document.lines):
                if tag := tags.get(index, "O" if line.startswith(DOCUMENT_START) else None):
                    line = line.rstrip(" ")
                    line += (" " if " " in line.lstrip(" ") and "\t" not in line else "\t") + tag
                yield line + "\n"
            if (
                self.places and document.lines[-1].strip() and document.ends_record
            ):  # keep the next file's first sentence apart
                yield "\n"


def _needs_escapes(text: str) -> bool:
    return text != compose(text).strip() or "\n" in text or "\r" in text


def _comment(text: str) -> str:
    return f"{ESCAPED_TEXT}{json.dumps(text)}\n" if _needs_escapes(text) else f"{GIVEN_TEXT}{text}\n"


CONLL = Format(recognise, read, reader=_Reader, writer=_Writer)
