"""Column files, in and out: a token a row, and a blank line after each sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, repeat

from nertool.corpus.document import Entity
from nertool.corpus.formats.columns import split_row
from nertool.corpus.schemes import iob2_tags, parse_tag
from nertool.errors import NertoolError
from nertool.tagging.found import Found
from nertool.tagging.streaming.plain import Paragraphs, split_lines
from nertool.tagging.streaming.records import Record, Unreadable
from nertool.tagging.streaming.settings import Settings
from nertool.tagging.streaming.source import Source
from nertool.tagging.streaming.writer import Writer, entity_lists
from nertool.text.align import locate
from nertool.text.tokens import Token
from nertool.text.units import word_tokens

_PIECE_CHARACTERS = 100_000
_DOCUMENT_START = "-DOCSTART-"
_GIVEN_TEXT = "# text = "
_BLANK_LINE = rb"\n[ \t\r]*\n"
_FIRST_ROW = re.compile(rb"(?m)^(?!#|-DOCSTART-)[ \t]*\S")
_SENTENCE = re.compile(r"(?s)[ \t\r]*\n|.*?\n[ \t\r]*\n|.+")


@dataclass(frozen=True)
class Columns(Paragraphs):
    width: int
    token: int
    pos: int | None
    numbered: bool
    """The first column numbers the words. A row with no number there is no token."""
    spelled: bool
    """Tokens are single characters, spaces too."""
    verbatim: bool
    """Lines outside any sentence are wanted as well."""

    def split(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for raw in _SENTENCE.findall(text):
            yield line, raw
            line += raw.count("\n")

    def parse(self, raw: str) -> Record | None:
        if "\r" in raw.replace("\r\n", ""):
            raise Unreadable("a row here ends with a bare CR. Save the file with LF or CRLF line ends")
        pieces: list[str | None] = []
        rows: list[list[str]] = []
        given = None
        for line in split_lines(raw):
            cells = split_row(line)
            separator = " " if len(cells) > 1 and "\t" not in line else "\t"
            if line.startswith(_DOCUMENT_START):
                pieces.append(f"{line.rstrip(' ')}{separator}O\n")
            elif not line.strip() or self._is_comment(line, cells, opening=not rows):
                pieces.append(line + "\n")
                given = line.removeprefix(_GIVEN_TEXT) if line.startswith(_GIVEN_TEXT) else given
            elif len(cells) <= self.token:
                raise Unreadable(f"the row {line[:60]!r} of this sentence has no column {self.token + 1}")
            else:
                rows.append(cells)
                pieces += line.rstrip(" ") + separator, None, "\n"
        text, tokens = self._tokens(rows, given)
        return Record(text, tokens=tokens, rows=pieces) if rows or self.verbatim else None

    def _is_comment(self, line: str, cells: list[str], opening: bool) -> bool:
        if self.numbered:
            return not cells[0].isdecimal()
        if line[0] != "#":
            return False
        # `#Lima B-LOC` and `# O` are tokens.
        return len(cells) != self.width or (opening and " " in line and not parse_tag(cells[-1]))

    def _tokens(self, rows: list[list[str]], given: str | None) -> tuple[str, list[Token]]:
        forms = [cells[self.token] for cells in rows]
        starts = locate(given, forms) if given else None
        if given is None or starts is None:
            spaced = forms if self.spelled else [form + " " for form in forms]
            if self.numbered:  # morphemes of one word share its number
                for index in range(len(rows) - 1):
                    if rows[index][0] == rows[index + 1][0]:
                        spaced[index] = forms[index]
            given, starts = "".join(spaced).removesuffix(" "), [0, *accumulate(map(len, spaced))]
        ends = [start + len(form) for start, form in zip(starts, forms, strict=False)]
        column = self.pos
        tags = repeat(None) if column is None else ["".join(cells[column : column + 1]) for cells in rows]
        fields = zip(forms, starts, ends, tags, strict=False)
        return given, list(map(tuple.__new__, repeat(Token), fields))  # `Token(*each)`, but in C


def _cut_first_sentence(data: bytes) -> int:
    row = _FIRST_ROW.search(data)
    end = row and re.compile(_BLANK_LINE).search(data, row.start())
    return end.end() if end else 0


def read_layout(source: Source, settings: Settings) -> Columns:
    """Tell the columns apart by the first sentence, so that a pipe need not be waited for."""
    lines = split_lines(source.peek(_cut_first_sentence).decode(errors="replace"))
    filled = [line for line in lines if line.strip()]
    data = [line for line in filled if not line.startswith(("#", _DOCUMENT_START))]
    rows = [split_row(line) for line in data or filled or ["token"]]
    width = len(rows[-1])
    rows = [cells for cells in rows if len(cells) == width]
    numbers = [cells[0] for cells in rows if cells[0].isdecimal()]
    numbered = (
        width > 1
        and 2 * len(numbers) > len(rows)
        and numbers[0] in ("0", "1")
        and not all(parse_tag(cells[1]) for cells in rows)
    )
    token = int(settings.field) - 1 if settings.field.isdecimal() else int(numbered)
    if filled and not 0 <= token < width:
        raise NertoolError(f"{source.name} has no column {token + 1}: --field counts its {width} from 1.")
    after = ["".join(cells[token + 1 : token + 2]) for cells in rows]
    has_pos = (
        2 * sum(cell.isupper() and not parse_tag(cell) for cell in after) > len(rows) and width > token + 2
    )
    forms = ["".join(cells[token : token + 1]) for cells in rows]
    spelled = {*map(len, forms)} == {1} and (" " in forms or not "".join(forms).isascii())
    pos = token + 1 if has_pos else None
    return Columns(width, token, pos, numbered and token > 0, spelled, settings.format == "conll")


def _pieces(text: str, entities: list[Entity]) -> Iterator[tuple[str, list[Entity]]]:
    """A long text cut at spaces outside its entities, so that its tokens are never all in memory."""
    start = first = 0
    while start < len(text):
        space = text.find(" ", start + _PIECE_CHARACTERS)
        end = len(text) if space < 0 else space
        last = bisect_left(entities, end, key=lambda entity: entity.start)
        end = max(end, entities[last - 1].end) if last else end
        moved = [
            each._replace(start=each.start - start, end=each.end - start) for each in entities[first:last]
        ]
        yield text[start:end], moved
        start, first = end, last


def _word_rows(texts: list[tuple[str, list[Entity]]]) -> Iterator[str]:
    """For each text, a row for each of its words."""
    strings, entities = zip(*texts, strict=True)
    for tokens, some in zip(word_tokens(strings, entities), entities, strict=True):
        tags = iob2_tags(tokens, some)
        yield "".join([f"{token[0]}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True)])


class ColumnsWriter(Writer):
    def write(self, records: list[Record], found: Found) -> bytes:
        rows = self._appended if self.settings.input == "conll" else self._words
        return b"".join(map(str.encode, rows(records, entity_lists(records, found))))

    def _words(self, records: list[Record], entities: list[list[Entity]]) -> Iterator[str]:
        texts = zip([record.text for record in records], entities, strict=True)
        for long, run in groupby(texts, lambda pair: len(pair[0]) > _PIECE_CHARACTERS):
            if not long:
                yield "\n".join(_word_rows(list(run))) + "\n"
                continue
            for text, some in run:
                for piece in _pieces(text, some):
                    yield from _word_rows([piece])
                yield "\n"

    def _appended(self, records: list[Record], entities: list[list[Entity]]) -> Iterator[str]:
        for record, some in zip(records, entities, strict=True):
            tags = iter(iob2_tags(record.tokens or (), some))
            rows = record.rows or ["\n"]
            yield "".join([piece or next(tags) for piece in rows])
            if self.places and rows[-2:] == [None, "\n"]:  # keep the next file's first sentence apart
                yield "\n"
