"""A tagger's F1 from raw text, scored by `nertool.evaluation`."""

import json
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import CONLL_TEST, Bench, read_lines, write_lines
from benchmarks.processes import run
from benchmarks.taggers import NERTOOL, Tool
from nertool.document import Document, Entity, labels_in
from nertool.labels import canonical, match_labels
from nertool.scores import score


class Gold(NamedTuple):
    name: str
    lang: str
    file: str


TEST_SETS = (
    Gold("CoNLL03 test", "en", CONLL_TEST),
    Gold("WikiGold", "en", "en/wikigold/wikigold.conll.txt"),
    Gold("KLUE dev", "ko", "ko/klue/klue-ner-v1.1_dev.tsv"),
)


def _with_usual_labels(document: Document) -> Document:
    return replace(document, entities=[e._replace(label=canonical(e.label)) for e in document.entities])


@cache
def _documents(bench: Bench, gold: Gold) -> list[Document]:
    step = max(1, round(1 / bench.scale))
    return [_with_usual_labels(document) for document in bench.corpus(gold.file)[::step]]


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
    """Micro F1 over PER, LOC and ORG in English; in Korean, KLUE's macro F1 over its six labels."""
    answers = _documents(bench, gold)
    predicted = list(map(_with_usual_labels, _predictions(bench, tool, [each.text for each in answers])))
    if gold.lang == "en":
        return score(answers, predicted, ("PER", "LOC", "ORG")).micro.f1
    folded = match_labels(labels_in(predicted), labels_in(answers))  # KLUE's QT holds MONEY and PERCENT
    return score(answers, [each.relabelled(folded.get) for each in predicted]).macro.f1
