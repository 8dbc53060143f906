"""Fine-tuning on CrossNER's five domains: 100 or 200 training sentences each, with new labels.

nertool runs `prepare`, `train --from builtin` and `evaluate` with no other settings; the seconds are the wall
time of those processes, on all cores. spaCy trains on the same files, from `spacy init config --optimize
accuracy`, which uses the vectors of `en_core_web_lg`, for 1,200 steps on one thread. Both keep the model that
is best on the dev file, read the corpus's own tokens, and are scored by micro F1 on the test file, with one
seed. spaCy's result is cached in the work folder. A scale under 1 takes fewer domains.
"""

import json
import os
from statistics import fmean

from benchmarks.bench import Bench
from benchmarks.processes import nertool, output_of, run
from benchmarks.results import Row, Table
from benchmarks.spacy_training import DOMAINS, SPLITS, crossner_file, spacy_outcome


def _figures(bench: Bench, domain: str) -> dict[str, float]:
    train, dev, test = (crossner_file(bench, domain, split) for split in SPLITS)
    threads = os.cpu_count() or 1
    with bench.scratch() as folder:
        preparing = run(nertool("prepare", train, "--valid", dev, "--test", test, "--workdir", folder))
        training = run(nertool("train", "--from", "builtin", "--workdir", folder), threads=threads)
        ours = json.loads(output_of(nertool("evaluate", "--json", "--workdir", folder)))["micro"]["f1"]
    spacy = spacy_outcome(bench, domain)
    return {
        "`prepare`, s": preparing.wall,
        "`train`, s": training.wall,
        "F1": ours,
        "spaCy's training, CPU s": spacy["cpu_seconds"],
        "spaCy's F1": spacy["f1"],
        "Difference": ours - spacy["f1"],
    }


def measure(bench: Bench) -> list[Table]:
    domains = {domain: _figures(bench, domain) for domain in DOMAINS[: bench.scaled(len(DOMAINS))]}
    mean = {column: fmean(each[column] for each in domains.values()) for column in domains[DOMAINS[0]]}
    rows: list[Row] = [{"Domain": name, **figures} for name, figures in (domains | {"mean": mean}).items()]
    return [Table("CrossNER test F1", rows)]
