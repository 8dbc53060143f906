"""brat's standoff format: a `.ann` file of spans, beside the `.txt` file that holds their text."""

import re
from itertools import pairwise
from pathlib import Path

from nertool.document import Document
from nertool.errors import NertoolError, quote
from nertool.formats.common.base import Format, Sample
from nertool.formats.common.collector import Collector
from nertool.formats.common.marks import Mark, Marked
from nertool.formats.common.standoff import add_standoff
from nertool.text.source import Source

_TEXT_BOUND = re.compile(r"(T\S*)\s(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_EVENT = re.compile(r"E\S*\s\S+:(T\S*)")
_OTHER = re.compile(r"(?:[REAMN#]\S*|\*)\s")  # relations, events, attributes, normalisations and notes


def annotations_of(path: Path) -> Path:
    """The `.ann` file of a text that has one; any other path as it is."""
    return path.with_suffix(".ann") if path.suffix == ".txt" and path.with_suffix(".ann").is_file() else path


def recognise(sample: Sample) -> bool:
    spans = sum(bool(_TEXT_BOUND.fullmatch(line)) for line in sample.lines)
    return 2 * spans > sum(bool(line.strip()) and not _OTHER.match(line) for line in sample.lines)


def read(source: Source, into: Collector) -> None:
    path = source.path.with_suffix(".txt")
    if path == source.path or not path.is_file():
        raise NertoolError(f"{source.name}: brat needs NAME.ann and its text, NAME.txt, in one folder.")
    with Source(path, source.encoding) as text_source:
        text = "".join(block for _, block in text_source.texts())
    lines = [(number, line) for number, line in source.lines() if line.strip()]
    triggers = {event[1] for _, line in lines if (event := _EVENT.match(line))}
    versions, marks = (text, text.replace("\r\n", "\n")), []
    with into.skippable():
        for number, line in lines:
            if not (span := _TEXT_BOUND.fullmatch(line)):
                if not _OTHER.match(line):
                    raise into.error(number, f"{quote(line)} is not a brat annotation. Mend or delete it.")
            elif span[1] in triggers:
                into.report(number, f"left out {quote(span[4])}, the trigger of an event")
            else:
                marks += _marks(span, versions, number, into)
        add_standoff([Marked(Document(text, line=1), marks, annotated=bool(lines))], into)


def _marks(span: re.Match[str], versions: tuple[str, str], line: int, into: Collector) -> list[Mark]:
    """brat cuts a name into fragments at each line break. Fragments with words between can't be learnt."""
    fragments = sorted((int(start), int(end)) for start, end in map(str.split, span[3].split(";")))
    gaps = [slice(one[1], other[0]) for one, other in pairwise(fragments)]
    if any(all(not text[gap].strip() for gap in gaps) for text in versions):
        return [Mark(fragments[0][0], fragments[-1][1], span[2], span[4])]
    into.report(line, f"{quote(span[4])} is discontinuous; left it out, as unknown")
    return [Mark(start, end, None) for start, end in fragments]


BRAT = Format(recognise, read)
