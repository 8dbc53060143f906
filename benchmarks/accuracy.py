"""A tagger's F1 from raw text, scored by `nertool.evaluation`."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import KLUE_DEV, Bench, read_lines, write_lines
from benchmarks.processes import run
from benchmarks.taggers import NERTOOL, Tool
from nertool.document import Document, Entity, labels_in
from nertool.labels import canonical, match_labels
from nertool.scores import score, settled


class Gold(NamedTuple):
    name: str
    lang: str
    file: str


WORLDWIDE = "en/worldwide/test.jsonl.xz"
TEST_SETS = (
    Gold("Worldwide news", "en", WORLDWIDE),
    Gold("Recent news and headlines", "ko", "ko/names/test.jsonl"),
    Gold("KLUE dev", "ko", KLUE_DEV),
)
_CORE = re.compile(r"""(?is)(?:the |["“‘'])*(.+?)["”’']*""")


def trimmed(entity: Entity) -> Entity:
    """Worldwide has FAC for our LOC, and is uneven about a leading "the" and quotation marks."""
    start, end = core.span(1) if (core := _CORE.fullmatch(entity.text)) else (0, len(entity.text))
    label = "LOC" if entity.label == "FAC" else entity.label
    return Entity(entity.text[start:end], label, entity.start + start, entity.start + end, entity.score)


def _as_scored(document: Document, gold: Gold) -> Document:
    document = document.relabelled(canonical)
    return (
        replace(document, entities=list(map(trimmed, document.entities))) if gold.lang == "en" else document
    )


def _lines(document: Document) -> Iterator[Document]:
    for line in re.finditer(r"\S[^\r\n]*", document.text):
        inside = (each for each in document.entities if line.start() <= each.start and each.end <= line.end())
        shift = line.start()
        yield Document(
            line[0], [each._replace(start=each.start - shift, end=each.end - shift) for each in inside]
        )


@cache
def _documents(bench: Bench, gold: Gold) -> list[Document]:
    documents = bench.corpus(gold.file)[:: max(1, round(1 / bench.scale))]
    return [_as_scored(line, gold) for document in documents for line in _lines(document)]


def _predictions(bench: Bench, tool: Tool, texts: list[str]) -> list[Document]:
    """A peer's are cached, and nertool's never."""

    def tag(path: Path) -> Path:
        run(tool.command, write_lines(path.with_suffix(".txt"), texts), path)
        return path

    if tool.name == NERTOOL:
        with bench.scratch() as folder:
            lines = read_lines(tag(Path(folder, "tagged.jsonl")))
    else:
        digest = sha256(repr((tool.name, texts)).encode()).hexdigest()[:16]
        lines = read_lines(bench.cached(f"tagged-{digest}.jsonl", tag))
    records = map(json.loads, lines)
    return [Document(each["text"], [Entity(**entity) for entity in each["entities"]]) for each in records]


def f1(bench: Bench, tool: Tool, gold: Gold) -> float:
    """Micro F1 over PER, LOC and ORG; on KLUE, its macro F1 over its six labels."""
    answers = _documents(bench, gold)
    predicted = [
        _as_scored(each, gold) for each in _predictions(bench, tool, [each.text for each in answers])
    ]
    if gold.file != KLUE_DEV:
        return score(*settled(answers, predicted), ("PER", "LOC", "ORG")).micro.f1
    folded = match_labels(labels_in(predicted), labels_in(answers))  # KLUE's QT holds MONEY and PERCENT
    return score(answers, [each.relabelled(folded.get) for each in predicted]).macro.f1
