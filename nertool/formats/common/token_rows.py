"""Sentences from rows of one token each."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from sys import intern

from nertool.errors import RecordError, quote
from nertool.formats.common.collector import Collector, stop
from nertool.formats.common.layout import (
    DOCUMENT_START,
    Layout,
    NumberedRow,
    conllu_row,
    find_layout,
    report_titles,
)
from nertool.formats.common.sentences import Sentence, add_sentences
from nertool.formats.common.tags import parse_tag
from nertool.text.align import compose

GIVEN_TEXT = "# text = "
ESCAPED_TEXT = "# text_json = "
"""Heads a sentence whose text a plain `# text = ` line would change."""
ARTICLE_MARKERS = (DOCUMENT_START, "# newdoc", "#begin document")
_SAMPLE_ROWS = 2500


def read_token_rows(rows: Iterable[NumberedRow], into: Collector) -> None:
    rows = map(_with_whole_label, rows)
    sample = list(islice(rows, _SAMPLE_ROWS))
    layout = find_layout(sample, into.options, tagged=True)
    report_titles([(line, row) for line, row in sample if line < layout.heading], into)
    found = list(sentences(chain(sample, rows), layout, into.refuse))
    if len({sentence.group for sentence in found}) == 1:  # a lone marker only heads the file
        for sentence in found:
            sentence.group = None
    add_sentences(found, into)


def _with_whole_label(numbered: NumberedRow) -> NumberedRow:
    """Label Studio writes `chef -X- _ B-Job Title`, with spaces between the columns and in the label."""
    line, row = numbered
    return (line, [*row[:3], " ".join(row[3:])]) if len(row) > 4 and row[1:3] == ["-X-", "_"] else numbered


def sentences(
    rows: Iterable[NumberedRow], layout: Layout, refuse: Callable[[RecordError], None] = stop
) -> Iterator[Sentence]:
    """An article's marker ends one. So does a new number in a column of sentences, or else a blank row.

    If `refuse` returns, the sentence that has a broken row is left out.
    """
    taken: list[NumberedRow] = []
    group = sentence_id = text = None
    exact = broken = False
    if layout.sentence is not None:
        rows = (numbered for numbered in rows if "".join(numbered[1]).strip())
    for line, row in chain(rows, [(0, [""])]):
        if 0 < line <= layout.heading:
            continue
        head = row[0] if row else ""
        if len(row) != layout.width or head[:1] in "#- " or (layout.numbered and not head.isdecimal()):
            if head.startswith(ARTICLE_MARKERS) or not "".join(row).strip():
                if taken and not broken:
                    yield _sentence(taken, layout, text, exact, group)
                if taken or broken:
                    taken, text, exact, broken = [], None, False, False
                group = str(line) if head.strip() else group
                continue
            if _is_comment(row, layout, opening=not taken):
                if head.startswith((GIVEN_TEXT, ESCAPED_TEXT + '"')):
                    text, exact = _given_text(head, line), head.startswith(ESCAPED_TEXT)
                continue
            try:
                row = _fit(row, line, layout)
            except RecordError as error:
                refuse(error)
                broken = True
                continue
        if layout.sentence is not None and row[layout.sentence] not in ("", sentence_id):
            sentence_id = row[layout.sentence]
            if taken:
                if not broken:
                    yield _sentence(taken, layout, text, exact, group)
                taken, text, exact, broken = [], None, False, False
        taken.append((line, conllu_row(row) if layout.conllu else row))


def _sentence(
    rows: list[NumberedRow], layout: Layout, text: str | None, exact: bool, group: str | None
) -> Sentence:
    """Unless its text is given `exact`, it is composed."""
    lines, cells = zip(*rows, strict=True)
    columns = list(zip(*cells, strict=True))
    forms = list(columns[layout.token])
    if not exact and not "".join(forms).isascii():
        forms, text = list(map(compose, forms)), text and compose(text)
    if text is None and layout.morphemes:
        gaps = ["" if one == other else " " for one, other in pairwise(columns[0])]
        text = "".join(form + gap for form, gap in zip(forms, [*gaps, ""], strict=True))
    tags = [list(map(intern, map(str.strip, columns[index]))) for index in layout.tags]
    if any(rival != tags[0] for rival in tags[1:]):
        listed = " and ".join(str(index + 1) for index in layout.tags)
        raise RecordError(f"columns {listed} each hold tags. Choose one with --tag-column", line=lines[0])
    pos = None if layout.pos is None else list(map(intern, map(str.strip, columns[layout.pos])))
    return Sentence.of(lines, list(map(intern, forms)), tags[0] if tags else [], pos, text, group)


def _is_comment(row: list[str], layout: Layout, *, opening: bool) -> bool:
    """`#Lima B-LOC` and `# O` are tokens. In a numbered file, ranges and ETRI's headings are not."""
    head = row[0]
    if layout.numbered:
        return head.startswith(("#", ";", "$")) or bool(re.fullmatch(r"\d+[-.]\d+", head))
    if not head.startswith("#"):
        return False
    cells = row if len(row) == layout.width else [cell for cell in row if cell.strip()]
    if len(cells) == layout.width:
        tag = cells[layout.tags[0] if layout.tags else -1].strip()
        if parse_tag(tag) or (tag and (tag.isupper() or not opening or head.strip("#")) and " " not in head):
            return False
    return opening or not head.strip("#") or " " in head


def _given_text(comment: str, line: int) -> str:
    if comment.startswith(GIVEN_TEXT):
        return comment.removeprefix(GIVEN_TEXT).strip()
    try:
        return json.loads(comment.removeprefix(ESCAPED_TEXT))
    except ValueError as error:
        raise RecordError("text_json is not a JSON string. Mend or delete the line", line=line) from error


def _fit(row: list[str], line: int, layout: Layout) -> list[str]:
    """The row without its padding, which must leave the usual number of cells."""
    cells = row if len(row) == layout.width else [cell for cell in row if cell.strip()]
    if len(cells) != layout.width:
        cells = " ".join(row).split()
    if len(cells) == layout.width:
        return cells
    if not layout.tags and len(row) > layout.token:  # only the token is wanted
        return (row + [""] * layout.width)[: layout.width]
    raise RecordError(
        f"{quote(' '.join(row))} does not have the {layout.width} columns of the other rows. "
        "Mend it or, if it is a title or a note, begin it with `# `",
        line=line,
    )
