"""WebAnno TSV 3, which INCEpTION writes too: layers in the header, then `#Text=` and a token a row.

Tokens are looked for in the text. The file's offsets count UTF-16 units through a whole document.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.base import Format, Sample
from nertool.formats.common.collector import Collector, Span
from nertool.text.align import compose
from nertool.text.source import Source
from nertool.text.tokens import Token

_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,9})-\d+\t")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_VALUE = re.compile(r"^(.+?)(?:(?<!\\)\[(\d+)\])?$")  # rows with the same number are one span
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}


def recognise(sample: Sample) -> bool:
    return any("#FORMAT=WebAnno TSV 3" in line for line in sample.lines[:10])


def read(source: Source, into: Collector) -> None:
    lines = [(number, line.rstrip("\t")) for number, line in source.lines()]
    column = _label_column([line for _, line in lines if line.startswith("#T_SP=")], into)
    for filled, sentence in groupby(lines, lambda item: bool(item[1].strip())):
        if filled:
            with into.skippable():
                _add_sentence(list(sentence), column, into)


def _label_column(layers: Sequence[str], into: Collector) -> int:
    """That of `--label-field`, else of the built-in layer's value, else of the only custom feature."""
    columns, custom = [], []
    for layer in layers:
        kind, *features = layer.removeprefix("#T_SP=").split("|")
        names = [f"{kind.rpartition('.')[2]}.{feature}" for feature in features or [""]]
        columns += names
        custom += names if ".dkpro." not in kind else []
    usual = "NamedEntity.value" if "NamedEntity.value" in columns or len(custom) != 1 else custom[0]
    if (wanted := into.options.label_field or usual) not in columns:
        remedy = f"Choose with --label-field: {', '.join(columns)}" if columns else "It has no span layer"
        raise into.error(1, f"it is not clear which layer holds the entities. {remedy}.")
    if others := [name for name in custom if name != wanted]:
        into.report(1, f"read the labels from {wanted}; --label-field could choose {', '.join(others)}")
    return 3 + columns.index(wanted)


def _add_sentence(lines: Sequence[tuple[int, str]], column: int, into: Collector) -> None:
    text = "\n".join(_unescaped(line[6:]) for _, line in lines if line.startswith("#Text="))
    tokens: list[Token] = []
    spans: dict[object, Span] = {}
    token_offset = 0
    for number, line in lines:
        if line.startswith("#"):
            continue
        row, cells = _ROW.match(line), line.split("\t")
        if not row or len(cells) <= column or (row[1] and not tokens):
            raise into.error(number, f"{quote(line)} is not a token's row. Export the file again.")
        form = _unescaped(cells[2])
        if row[1]:  # a part of the token above, in which each emoji before it counts twice
            units = tokens[-1].form.encode("utf-16-le")[: 2 * (int(row[2]) - token_offset)]
            start = text.find(form, tokens[-1].start + len(units.decode("utf-16-le", "ignore")))
        else:
            start, token_offset = text.find(form, tokens[-1].end if tokens else 0), int(row[2])
            tokens.append(Token(form, start, start + len(form)))
        if start < 0:
            raise into.error(number, f"{quote(form)} is not in the #Text line above. Export the file again.")
        for place, value in enumerate(_STACKED.findall(cells[column]) if cells[column] != "_" else ()):
            label, link = _VALUE.findall(value)[0]
            key = link or (number, place)
            first = min(start, spans[key].start) if key in spans else start
            spans[key] = Span(first, start + len(form), label)
    if not tokens:
        return
    document = Document(text, tokens=tokens, line=lines[0][0])
    document.unknown = [(span.start, span.end) for span in spans.values() if span.label == "*"]
    for start, end in document.unknown:
        into.report(document.line, f"the span {quote(text[start:end])} has no label; left it out, as unknown")
    named = [span._replace(label=_unescaped(span.label)) for span in spans.values() if span.label != "*"]
    into.add(document, named)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([][\\|_;*tnrfb-])", lambda escape: _CONTROLS.get(escape[1], escape[1]), compose(text))


WEBANNO = Format(recognise, read)
