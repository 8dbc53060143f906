"""PubTator: `ID|t|title` and `ID|a|abstract`, then rows of id, start, end, mention and type."""

import re
from collections.abc import Iterable
from itertools import groupby

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.base import Format, Sample
from nertool.formats.common.collector import Collector
from nertool.formats.common.marks import Mark, Marked
from nertool.formats.common.standoff import add_standoff
from nertool.text.source import Source

_PASSAGE = re.compile(r"[^|\t]+\|([ta])\|(.*?)\t*")
_MENTION = re.compile(r"[^\t]+\t(\d{1,9})\t(\d{1,9})\t([^\t]*)\t([^\t]+).*")
_RELATION = re.compile(r"[^\t]+\t[^\d\t][^\t]*\t[^\t]*\t.*")


def recognise(sample: Sample) -> bool:
    lines = [line for line in sample.lines if line.strip()]
    known = [line for line in lines if any(row.fullmatch(line) for row in (_PASSAGE, _MENTION, _RELATION))]
    return any(map(_PASSAGE.fullmatch, lines[:3])) and 2 * len(known) > len(lines)


def read(source: Source, into: Collector) -> None:
    found = []
    lines = ((number, line) for number, line in source.lines() if line.strip())
    for name, article in groupby(lines, lambda item: re.split(r"[|\t]", item[1], maxsplit=1)[0]):
        with into.skippable():
            found.append(_article(name, article, into))
    add_standoff(found, into)


def _article(name: str, lines: Iterable[tuple[int, str]], into: Collector) -> Marked:
    passages, marks, first = [], [], 0
    for number, line in lines:
        first = first or number
        if passage := _PASSAGE.fullmatch(line):
            passages.append(passage[2])
        elif mention := _MENTION.fullmatch(line):
            marks.append(Mark(int(mention[1]), int(mention[2]), mention[4], mention[3]))
        elif not _RELATION.fullmatch(line):
            raise into.error(number, f"{quote(line)} is no title, abstract, mention or relation. Mend it.")
    if not passages:
        raise into.error(first, f"no title stands above the rows of {quote(name)}. Add it, or delete them.")
    return Marked(Document(" ".join(filter(None, passages)), line=first, extra={"id": name}), marks)


PUBTATOR = Format(recognise, read)
