"""KMOU's files: three `##` lines, then surface form, morphemes, parts of speech and tag. `_` is a space."""

from nertool.document import Document
from nertool.formats.common.base import Format, Sample
from nertool.formats.common.collector import Collector
from nertool.formats.common.sentences import mend_tags, token_spans
from nertool.formats.etri import add_marked, blocks
from nertool.text.align import align
from nertool.text.source import Source
from nertool.text.tokens import Token

_SPACE_ROW = ["_", "_", "_"]


def recognise(sample: Sample) -> bool:
    rows = [line.split() for line in sample.lines]
    return any(row[:1] == ["##"] for row in rows) and any(
        len(row) == 4 and row[:3] == _SPACE_ROW for row in rows
    )


def read(source: Source, into: Collector) -> None:
    found = list(blocks(source, ("## ",), into))
    mend_tags([sentence for _, _, sentence in found], into)
    for headings, rows, sentence in found:
        if not sentence.tags:
            continue
        surfaces, morphemes, end = [], [], 0
        for row in rows:
            surface = " " if row[:3] == _SPACE_ROW else row[0]
            surfaces.append(Token(surface, end, end + len(surface)))
            if surface != " ":
                forms, pos = row[1].split("+"), row[2].split("+")
                if len(forms) != len(pos) or not all(forms):  # a plus sign of the text's own
                    forms, pos = [row[1]], [row[2]]
                morphemes += align(surface, list(zip(forms, pos, strict=True)), end)
            end += len(surface)
        document = Document(
            "".join(token.form for token in surfaces), tokens=morphemes, line=sentence.lines[0]
        )
        marked = headings[-1][3:].strip() if headings else ""
        add_marked(document, marked, token_spans(surfaces, sentence.tags), into)


KMOU = Format(recognise, read)
