"""Corpora of the size that a user annotates in a day, drawn from the data folder by a seed."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from benchmarks.bench import KLUE_DEV, Bench
from benchmarks.spacy_training import DOMAINS, SPLITS, crossner_file
from nertool.document import EITHER, Document, Entity
from nertool.formats.reading import read_file

_SENTENCES = 200
_JOBS = re.compile(
    "(?<![가-힣])(?:부?회장|부?사장|대표|대통령|총리|장관|의원|교수|감독|배우|가수|작가|기자|변호사|대변인|위원장)"
)
_KOREAN_LABELS = {"PER": "인물", "ORG": "기관", "LOC": "장소"}


class Splits(NamedTuple):
    train: Sequence[Document]
    valid: Sequence[Document] = ()
    """With none, `prepare` cuts it from the training sentences, and a test split too."""
    test: Sequence[Document] = ()


def _crossner(domain: str, bench: Bench, seed: int) -> Splits:
    return Splits(*(read_file(crossner_file(bench, domain, split)).documents for split in SPLITS))


def _sample(name: str, bench: Bench, seed: int) -> Splits:
    train, valid, test = (bench.corpus(f"en/{name}/{split}.conll.xz") for split in SPLITS)
    sample = random.Random(seed).sample
    return Splits(sample(train, _SENTENCES), sample(valid, _SENTENCES), test)


def _with_jobs(document: Document) -> Document:
    jobs = [Entity(found[0], "JOB", *found.span()) for found in _JOBS.finditer(document.text)]
    return replace(document, entities=[job for job in jobs if not any(map(job.overlaps, document.entities))])


def _jobs(bench: Bench, seed: int) -> Splits:
    """Korean job titles, marked by a list of words. Half the training sentences have one."""
    documents = list(map(_with_jobs, bench.corpus("ko/klue/klue-ner-v1.1_train.tsv")))
    random.Random(seed).shuffle(documents)
    marked, plain = (
        [each for each in documents if bool(each.entities) == has][:_SENTENCES] for has in (True, False)
    )
    return Splits(
        marked[::2] + plain[::2], marked[1::2] + plain[1::2], list(map(_with_jobs, bench.corpus(KLUE_DEV)))
    )


def _people(bench: Bench, seed: int) -> Splits:
    documents = bench.corpus("en/uner_ewt/en_ewt-ud-dev.iob2")
    people = [each.relabelled({"PER": "PER"}.get) for each in documents]
    return Splits(
        [
            replace(each, group=None)
            for each in random.Random(seed).sample([e for e in people if e.entities], 60)
        ]
    )


def _headlines(bench: Bench, seed: int) -> Splits:
    lines = [
        each for each in bench.corpus("ko/names/valid.jsonl") if (each.extra or {})["genre"] == "headlines"
    ]
    chosen = random.Random(seed).sample(lines, 120)
    firsts = [
        [entity._replace(label=entity.label.split(EITHER)[0]) for entity in each.entities] for each in chosen
    ]
    return Splits(
        [
            Document(each.text, entities).relabelled(_KOREAN_LABELS.get)
            for each, entities in zip(chosen, firsts, strict=True)
        ]
    )


CORPORA: dict[str, Callable[[Bench, int], Splits]] = {
    **{domain: partial(_crossner, domain) for domain in DOMAINS},
    "BC5CDR": partial(_sample, "bc5cdr"),
    "MIT Restaurant": partial(_sample, "mit_restaurant"),
    "Korean jobs": _jobs,
    "People": _people,
    "Korean headlines": _headlines,
}
