"""`prepare`, `train --from builtin` and `evaluate` with no other settings, on the corpora of `small_corpora`.

Scores are micro F1, as the mean of three seeds, which also draw the sentences. The seconds are the wall time
of the first seed's `train`, which runs alone. What a model keeps is its F1 less its base's, over the labels
that it shares with the base among PER, LOC and ORG, on WikiGold or KLUE dev.

spaCy trains on CrossNER's files, from `spacy init config --optimize accuracy`, which uses the vectors of
`en_core_web_lg`, for 1,200 steps on one thread, with one seed. Its result is cached in the work folder. Both
tools keep the model that the dev file chooses. A scale under 1 takes fewer cases.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.bench import KLUE_DEV, WIKIGOLD, Bench
from benchmarks.processes import nertool, output_of, run
from benchmarks.results import Row, Table
from benchmarks.small_corpora import CORPORA
from benchmarks.spacy_training import DOMAINS, spacy_outcome
from nertool.formats.writing import write_documents

_SEEDS = (1, 2, 3)
_NAMES = "PER,LOC,ORG"


class Case(NamedTuple):
    corpus: str
    flags: str = ""
    general: str = ""
    shared: str = _NAMES
    """The file and the labels on which to see what it keeps."""


_CASES = (
    *map(Case, DOMAINS),
    Case("MIT Restaurant"),
    Case("BC5CDR"),
    Case("BC5CDR", "--keep-labels", WIKIGOLD),
    Case("Korean jobs"),
    Case("Korean jobs", "--keep-labels", KLUE_DEV),
    Case("People", general=WIKIGOLD, shared="PER"),
    Case("Korean headlines", general=KLUE_DEV),
)


@cache
def _f1(gold: Path, model: str | Path, labels: str) -> float:
    return json.loads(output_of(nertool("evaluate", gold, "--model", model, "--labels", labels, "--json")))[
        "micro"
    ]["f1"]


def _figures(bench: Bench, case: Case, seed: int) -> dict[str, float]:
    splits = CORPORA[case.corpus](bench, seed)
    with bench.scratch() as folder:
        files, model = {name: Path(folder, f"{name}.data") for name in splits._fields}, Path(folder, "model")
        for file, documents in zip(files.values(), splits, strict=True):
            file.write_bytes(write_documents(documents, "conll" if splits.train[0].tokens else "jsonl"))
        held_out = ["--valid", files["valid"], "--test", files["test"]] if splits.test else []
        run(nertool("prepare", files["train"], *held_out, "--workdir", folder))
        command = nertool("train", "--from", "builtin", *case.flags.split(), "--seed", seed, "--out", model)
        figures = {"`train`, s": run([*command, "--workdir", folder], threads=os.cpu_count() or 1).wall}
        if splits.test:
            labels = {entity.label for each in splits.test for entity in each.entities}
            figures["F1"] = _f1(files["test"], model, ",".join(sorted(labels)))
        if case.general:
            new, old = (_f1(bench.data / case.general, each, case.shared) for each in (model, "builtin"))
            figures["Kept"] = new - old
    return figures


def measure(bench: Bench) -> list[Table]:
    cases = _CASES[: bench.scaled(len(_CASES))]
    timed = [_figures(bench, case, _SEEDS[0]) for case in cases]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        others = [[pool.submit(_figures, bench, case, seed) for seed in _SEEDS[1:]] for case in cases]
    rows: list[Row] = []
    for case, first, later in zip(cases, timed, others, strict=True):
        runs = [first, *(each.result() for each in later)]
        row: Row = {"Corpus": f"{case.corpus} {case.flags}".strip()}
        row |= {name: fmean(each[name] for each in runs) for name in first} | {
            "`train`, s": first["`train`, s"]
        }
        if case.corpus in DOMAINS:
            spacy = spacy_outcome(bench, case.corpus)
            row |= {"spaCy's training, CPU s": spacy["cpu_seconds"], "spaCy's F1": spacy["f1"]}
        rows.append(row)
    return [Table("Fine-tuning", rows)]
