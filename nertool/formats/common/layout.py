"""Telling apart the columns of a file that has a token a row."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nertool.errors import RecordError
from nertool.formats.common.collector import Collector
from nertool.formats.common.tags import OUTSIDE, OUTSIDE_WORDS, parse_tag
from nertool.formats.options import ReadOptions

NumberedRow = tuple[int, list[str]]
"""A row's cells, after its line number."""

DOCUMENT_START = "-DOCSTART-"
TOKEN_HEADINGS = (
    "token", "tokens", "word", "words", "form", "text", "char", "morpheme", "단어", "토큰", "형태소",
)  # fmt: skip
TAG_HEADINGS = (
    "ner_tags", "ner_tag", "ne_tag", "ner", "tags", "tag", "labels", "label", "word_labels", "bio", "iob",
    "entity", "태그",
)  # fmt: skip
_SENTENCE_HEADING = re.compile(r"sent(ence)?[ _]?(#|id|idx|no|num|number)?")
_CONLLU_TAG = re.compile(r"(?:^|\|)(?:NER|ner|NE|name)=([^|]+)")
_NUMBER = re.compile(r"\d+([-.]\d+)?")
_PART_OF_SPEECH = re.compile(r"[A-Z][A-Z$+|_]*")
_CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_MOST_COLUMNS = 100


class Layout(NamedTuple):
    """Which column holds what, counted from 0."""

    width: int
    token: int
    tags: Sequence[int] = ()
    """Any after the first must agree with it."""
    pos: int | None = None
    sentence: int | None = None
    heading: int = 0
    """The line of the headings. The rows down to it are no tokens."""
    numbered: bool = False
    """The first column numbers the words."""
    morphemes: bool = False
    """Rows with the same number are the morphemes of one word."""
    conllu: bool = False
    """The tag stands among the last column's attributes."""


def conllu_row(row: list[str]) -> list[str]:
    """The row with only its tag in the last column."""
    if len(row) != 10:
        return row
    tag = _CONLLU_TAG.search(row[9])
    return [*row[:9], tag[1] if tag else "O"]


def _is_conllu(rows: Sequence[list[str]]) -> bool:
    return any(len(row) == 10 and _CONLLU_TAG.search(row[9]) for row in rows)


def looks_tagged(rows: Sequence[list[str]]) -> bool:
    """Whether most of these rows have a tag in one column."""
    table = _columns(rows)
    if not 1 < len(table) < _MOST_COLUMNS or 2 * len(table[0]) < sum(map(_is_data, rows)):
        return False
    return bool(_tag_columns(table)) or _is_conllu(rows)


def report_titles(rows: Sequence[NumberedRow], into: Collector) -> None:
    """Note the rows above a heading as skipped."""
    for line, row in rows:
        if _is_data(row):
            into.report(line, "skipped a line above the column headings")


def find_layout(sample: Sequence[NumberedRow], options: ReadOptions, *, tagged: bool) -> Layout:
    """The layout that a file's first rows show. Unless it must be `tagged`, it may have no tags."""
    heading, headings = _headings(sample)
    rows = [row for line, row in sample if line > heading]
    if conllu := _is_conllu(rows):
        rows = list(map(conllu_row, rows))
    if not (table := _columns(rows)):
        return Layout(1, 0, heading=heading)
    width, headings = len(table), headings[: len(table)]
    line = next(line for line, row in sample if line > heading and len(row) == width)
    for column in (options.tag_column, options.token_column):
        if column is not None and not 1 <= abs(column) <= width:
            raise RecordError(
                f"there is no column {column}: the rows have {width}, counted from 1", line=line
            )

    if options.tag_column:
        tags = [_index(options.tag_column, width)]
    else:
        headed = _headed(headings, [options.label_field] if options.label_field else TAG_HEADINGS)
        tags = _tag_columns(table)
        tags = [index for index in tags if index in headed] or tags or headed
    if tagged and not tags:
        raise RecordError("no column holds tags such as O and B-PER. Name one with --tag-column", line=line)
    if options.token_column:
        token = _index(options.token_column, width)
    else:
        choices = _headed(headings, TOKEN_HEADINGS) or [
            index for index in range(width) if index not in tags[:1]
        ]
        token = min(choices, key=lambda index: _unlike_words(table[index]), default=0)
    if tagged and token == tags[0]:
        raise RecordError("a row needs a token and a tag, with a tab or space between", line=line)

    others = [index for index in range(token + 1, width) if index not in tags[:1]]
    pos = next((i for i in others if _share([_is_part_of_speech(cell) for cell in table[i]]) > 0.5), None)
    sentence = next((i for i, name in enumerate(headings) if _SENTENCE_HEADING.fullmatch(name)), None)
    numbered = token > 0 and sentence is None and _share(list(map(_NUMBER.fullmatch, table[0]))) > 0.5
    steps = {one[0] == other[0] for one, other in pairwise(rows) if len(one) == len(other) == width}
    morphemes = numbered and steps == {True, False} and not "".join(table[token]).isascii()
    return Layout(width, token, tags if tagged else (), pos, sentence, heading, numbered, morphemes, conllu)


def _headings(sample: Sequence[NumberedRow]) -> tuple[int, list[str]]:
    """The line of the headings, or 0, and those headings."""
    for line, row in sample[:10]:
        if _is_data(row) and any(parse_tag(cell) for cell in row[1:] if cell != "-"):
            break
        names = [cell.strip().lower() for cell in row]
        if _headed(names, TAG_HEADINGS) and _headed(names, TOKEN_HEADINGS):
            return line, names
    return 0, []


def _is_data(row: Sequence[str]) -> bool:
    return bool("".join(row).strip()) and not row[0].startswith(("#", DOCUMENT_START))


def _columns(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The columns of those rows that have the usual width."""
    sample = list(filter(_is_data, rows))
    sample = sample or [row for row in rows if len(row) > 1 and row[0] and parse_tag(row[-1])]
    # Where widths are as common as each other, a title or a broken row is the one with no tag.
    widths = Counter(len(row) for row in sample) + Counter(len(row) for row in sample if parse_tag(row[-1]))
    width = max(widths, key=widths.__getitem__, default=0)
    return [[row[index].strip() for row in sample if len(row) == width] for index in range(width)]


def _share(values: Sequence[object]) -> float:
    return sum(map(bool, values)) / max(len(values), 1)


def _tag_columns(table: list[list[str]]) -> list[int]:
    """The columns that may hold the entity tags. Chunk tags and unused columns yield to any other."""
    ranks: dict[int, int] = {}
    for index, column in enumerate(table):
        tags = [parse_tag(cell) for cell in column]
        labels = {tag[1] for tag in tags if tag and tag[0] != "O"}
        if _share(tags) >= 0.5 and labels:
            ranks[index] = 1 if labels <= _CHUNKS else 2 if labels == {""} else 3
        elif _share([cell == "O" for cell in column]) >= 0.25:
            ranks[index] = 2 if set(column) <= set(OUTSIDE) else 3
        elif _share([cell.lower() in OUTSIDE_WORDS and cell != "0" for cell in column]) >= 0.4:
            ranks[index] = 2
    if ranks.keys() > {0}:  # words that look like tags, such as B-52
        del ranks[0]
    best = max(ranks.values(), default=0)
    return [index for index, rank in ranks.items() if rank == best]


def _index(column: int, width: int) -> int:
    return column - 1 if column > 0 else width + column


def _headed(headings: Sequence[str], names: Sequence[str]) -> list[int]:
    return [index for index, heading in enumerate(headings) if heading in names]


def _is_part_of_speech(cell: str) -> bool:
    return bool(_PART_OF_SPEECH.fullmatch(cell)) and not parse_tag(cell)


def _unlike_words(column: list[str]) -> bool:
    """Whether a column is of numbers, or of ids that repeat down a sentence."""
    repeats = [first == second for first, second in pairwise(column)]
    return all(_NUMBER.fullmatch(cell) or not cell for cell in column) or _share(repeats) > 0.6
