"""Column files: a token a row, and a blank line between sentences."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from nertool.corpus.collector import Collector, cannot_hold, quote
from nertool.corpus.document import Document
from nertool.corpus.schemes import OUTSIDE, parse_tag
from nertool.corpus.sentences import Sentence, add_sentences, tagged_words
from nertool.text.align import compose

ESCAPED_TEXT = "# text_json = "
"""Heads a sentence whose text a plain `# text = ` line would change."""

TOKEN_HEADINGS = (
    "token",
    "tokens",
    "word",
    "words",
    "form",
    "text",
    "char",
    "morpheme",
    "단어",
    "토큰",
    "형태소",
)
TAG_HEADINGS = (
    "ner_tags", "ner_tag", "ne_tag", "ner", "tags", "tag", "labels", "label", "word_labels", "bio", "iob",
    "entity", "태그",
)  # fmt: skip
_SENTENCE_HEADING = re.compile(r"sent(ence)?[ _]?(#|id|idx|no|num|number)?")
_METADATA = re.compile(r"# newdoc\b|# newpar\b|# ?[\w.]+ = |#begin document")
_CONLLU_TAG = re.compile(r"(?:^|\|)(?:NER|ner|NE|name)=([^|]+)")
_NUMBER = re.compile(r"\d+([-.]\d+)?")
_PART_OF_SPEECH = re.compile(r"[A-Z][A-Z$+|_]*")
_CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_DOCUMENT_START = "-DOCSTART-"
_SAMPLE_ROWS = 2000
_MOST_COLUMNS = 100


@dataclass
class _Layout:
    """Which column holds what, counted from 0."""

    width: int
    token: int
    tag: int
    pos: int | None
    sentence: int | None


def split_row(line: str) -> list[str]:
    """The cells between tabs, or else between spaces."""
    if "\t" in line:
        return line.split("\t")
    cells = line.split(" ")
    return [cell for cell in cells if cell] if "" in cells else cells


def split_rows(lines: Sequence[str]) -> list[list[str]]:
    """Each line's cells. CoNLL-U's are cut down to the word, its part of speech and the tag in MISC."""
    rows = [[line] if line.startswith("#") and _METADATA.match(line) else split_row(line) for line in lines]
    if any(len(row) == 10 and _CONLLU_TAG.search(row[9]) for row in rows[:_SAMPLE_ROWS]):
        return [_from_conllu(row) if len(row) == 10 else row for row in rows]
    return rows


def _from_conllu(row: list[str]) -> list[str]:
    if not row[0].isdecimal():
        return ["# a range of words, or an empty node"]
    tag = _CONLLU_TAG.search(row[9])
    return [row[1], row[3], tag[1] if tag else "O"]


def looks_tagged(rows: Sequence[Sequence[str]]) -> bool:
    """Whether most of these rows have a tag in one column."""
    table = _table(rows)
    return (
        1 < len(table) < _MOST_COLUMNS
        and bool(_tag_columns(table))
        and 2 * len(table[0]) >= sum(map(_is_data, rows))
    )


def read(lines: Sequence[str], into: Collector) -> None:
    read_rows(split_rows(lines), range(1, len(lines) + 1), into)


def read_rows(rows: Sequence[Sequence[str]], lines: Sequence[int], into: Collector) -> None:
    """Read rows that are already cut into cells, each with its line number."""
    first, headings = _heading(rows, lines, into)
    rows, lines = rows[first:], lines[first:]
    layout = _layout(rows, lines, headings, into)
    sentences = list(_sentences(rows, lines, layout, into)) if layout else []
    if len({sentence.group for sentence in sentences}) == 1:  # a lone marker only heads the file
        for sentence in sentences:
            sentence.group = None
    add_sentences(sentences, into)


def _is_heading(row: Sequence[str]) -> bool:
    names = {cell.strip().lower() for cell in row}
    return not names.isdisjoint(TAG_HEADINGS) and not names.isdisjoint(TOKEN_HEADINGS)


def report_titles(rows: Sequence[Sequence[str]], lines: Sequence[int], into: Collector) -> None:
    """Note the rows above a heading as skipped."""
    for row, line in zip(rows, lines, strict=False):
        if _is_data(row):
            into.report(line, "skipped a line above the column headings")


def _heading(rows: Sequence[Sequence[str]], lines: Sequence[int], into: Collector) -> tuple[int, list[str]]:
    """The index of the first row under any headings, and those headings."""
    for index, row in enumerate(rows[:10]):
        if _is_data(row) and any(parse_tag(cell) for cell in row[1:] if cell != "-"):
            break
        if _is_heading(row):
            report_titles(rows[:index], lines, into)
            return index + 1, [cell.strip().lower() for cell in row]
    return 0, []


def _is_data(row: Sequence[str]) -> bool:
    return bool("".join(row).strip()) and not row[0].startswith(("#", _DOCUMENT_START))


def _table(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The columns of a sample of those rows that have the usual width."""
    sample = list(islice(filter(_is_data, rows), _SAMPLE_ROWS))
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
    if ranks.keys() > {0}:  # words that look like tags, such as B-52
        del ranks[0]
    best = max(ranks.values(), default=0)
    return [index for index, rank in ranks.items() if rank == best]


def _layout(
    rows: Sequence[Sequence[str]], lines: Sequence[int], headings: list[str], into: Collector
) -> _Layout | None:
    table = _table(rows)
    if not table:
        return None
    width = len(table)
    line = next(line for row, line in zip(rows, lines, strict=True) if len(row) == width)

    options = into.options
    for column in (options.tag_column, options.token_column):
        if column is not None and not 1 <= abs(column) <= width:
            raise into.error(line, f"there is no column {column}: the rows have {width}, counted from 1.")
    if options.tag_column:
        candidates = [_index(options.tag_column, width)]
    else:
        headed = _headed(headings[:width], [options.label_field] if options.label_field else TAG_HEADINGS)
        candidates = _tag_columns(table)
        candidates = [index for index in candidates if index in headed] or candidates or headed
    if not candidates:
        raise into.error(line, "no column holds tags such as O and B-PER. Name one with --tag-column.")
    tag, *rivals = candidates
    if any(row[rival] != row[tag] for rival in rivals for row in rows if len(row) == width):
        listed = " and ".join(str(index + 1) for index in candidates)
        raise into.error(line, f"columns {listed} each hold tags. Choose one with --tag-column.")
    if options.token_column:
        token = _index(options.token_column, width)
    else:
        choices = _headed(headings[:width], TOKEN_HEADINGS) or [
            index for index in range(width) if index != tag
        ]
        token = min(choices, key=lambda index: _unlike_words(table[index]), default=tag)
    if token == tag:
        raise into.error(line, "a row needs a token and a tag, in two columns with a tab or space between.")
    others = [index for index in range(token + 1, width) if index != tag]
    pos = next((i for i in others if _share([_is_part_of_speech(cell) for cell in table[i]]) > 0.5), None)
    sentence = next((i for i, name in enumerate(headings[:width]) if _SENTENCE_HEADING.fullmatch(name)), None)
    return _Layout(width, token, tag, pos, sentence)


def _index(column: int, width: int) -> int:
    return column - 1 if column > 0 else width + column


def _headed(headings: Sequence[str], names: Sequence[str]) -> list[int]:
    return [index for index, heading in enumerate(headings) if heading in names]


def _is_part_of_speech(cell: str) -> bool:
    return bool(_PART_OF_SPEECH.fullmatch(cell)) and not parse_tag(cell)


def _unlike_words(column: list[str]) -> bool:
    """Whether a column is of numbers, or of ids that repeat down a sentence."""
    repeats = [first == second for first, second in pairwise(column)]
    return all(_NUMBER.fullmatch(cell) or not cell for cell in column) or (
        len(column) > 3 and _share(repeats) > 0.6
    )


def _sentences(
    rows: Sequence[Sequence[str]], lines: Sequence[int], layout: _Layout, into: Collector
) -> Iterator[Sentence]:
    sentence, group, sentence_id = Sentence(), None, None
    for row, line in zip(rows, lines, strict=True):
        head = row[0] if row else ""
        if len(row) != layout.width or head[:1] in "#- ":  # all but plain rows
            blank = not "".join(row).strip()
            opens = head.startswith((_DOCUMENT_START, "# newdoc", "#begin document"))
            if (blank or opens) and sentence.forms:
                yield sentence
                sentence = Sentence()
            if opens:
                group = str(line)
            if blank or opens or _take_comment(row, line, sentence, layout, into):
                continue
            row = _fit(row, line, layout, into)
        if layout.sentence is not None and row[layout.sentence] not in ("", sentence_id):
            sentence_id = row[layout.sentence]
            if sentence.forms:
                yield sentence
                sentence = Sentence()
        if not sentence.forms:
            sentence.group, sentence.pos = group, None if layout.pos is None else []
        sentence.lines.append(line)
        sentence.forms.append(row[layout.token])
        sentence.tags.append(row[layout.tag].strip())
        if layout.pos is not None and sentence.pos is not None:
            sentence.pos.append(row[layout.pos].strip())
    if sentence.forms:
        yield sentence


def _take_comment(
    row: Sequence[str], line: int, sentence: Sentence, layout: _Layout, into: Collector
) -> bool:
    """Whether the row is a comment, rather than a token such as `#Lima`. Keeps the text that one gives."""
    head = row[0]
    if not head.startswith("#"):
        return False
    cells = row if len(row) == layout.width else [cell for cell in row if cell.strip()]
    if len(cells) == layout.width:
        tag = cells[layout.tag].strip()
        if parse_tag(tag) or (
            tag and (tag.isupper() or sentence.forms or head.strip("#")) and " " not in head
        ):
            return False
    if head.startswith("# text = "):
        sentence.text = head.removeprefix("# text = ").strip()
    elif head.startswith(ESCAPED_TEXT + '"'):
        try:
            sentence.text = json.loads(head.removeprefix(ESCAPED_TEXT))
        except ValueError as error:
            raise into.error(line, "text_json is not a JSON string. Mend or delete the line.") from error
    return not sentence.forms or not head.strip("#") or " " in head


def _fit(row: Sequence[str], line: int, layout: _Layout, into: Collector) -> Sequence[str]:
    """The row without its padding, which must leave the usual number of cells."""
    cells = row if len(row) == layout.width else [cell for cell in row if cell.strip()]
    if len(cells) != layout.width:
        cells = " ".join(row).split()
    if len(cells) != layout.width:
        raise into.error(
            line,
            f"{quote(' '.join(row))} does not have the {layout.width} columns of the other rows. "
            "Mend it or, if it is a title or a note, begin it with `# `.",
        )
    return cells


def write(documents: Sequence[Document]) -> Iterator[str]:
    """IOB2 between tabs. A comment keeps the text, unless that is the tokens with a space between each."""
    group = None
    with_pos = any(token.pos for document in documents for token in document.tokens or ())
    for document, tokens, tags in tagged_words(documents):
        if not tokens:
            continue
        if document.group != group:
            group = document.group
            yield f"{_DOCUMENT_START}\t-X-\tO\n\n" if with_pos else f"{_DOCUMENT_START}\tO\n\n"
        text = document.text
        if text != compose(text).strip() or "\n" in text or "\r" in text:
            yield f"{ESCAPED_TEXT}{json.dumps(text)}\n"
        elif text != " ".join(token.form for token in tokens):
            yield f"# text = {text}\n"
        for token, tag in zip(tokens, tags, strict=True):
            if token.form.startswith(_DOCUMENT_START) or "\t" in token.form or "\n" in token.form:
                raise cannot_hold(document, "conll", f"the token {quote(token.form)}")
            yield f"{token.form}\t{token.pos or '_'}\t{tag}\n" if with_pos else f"{token.form}\t{tag}\n"
        yield "\n"
