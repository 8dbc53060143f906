"""Training spaCy on a CrossNER domain, through its own commands."""

import json
import re
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench
from benchmarks.processes import ROOT, python, run

DOMAINS = ("ai", "literature", "music", "politics", "science")
SPLITS = ("train", "dev", "test")
STEPS = 1200
_STEPS_BETWEEN_SCORES = 200


def crossner_file(bench: Bench, domain: str, split: str) -> Path:
    return bench.data / f"en/crossner/{domain}.{split}.txt"


def _train(bench: Bench, domain: str, result: Path) -> None:
    folder = result.parent
    for split in SPLITS:
        run(python("spacy", "convert", crossner_file(bench, domain, split), folder, "-c", "ner", "-n", 1))
    train, dev, test = (folder / f"{domain}.{split}.spacy" for split in SPLITS)
    config, log, scores = folder / "config.cfg", folder / "log.txt", folder / "scores.json"
    run(python("spacy", "init", "config", config, "--lang=en", "--pipeline=ner", "--optimize=accuracy"))
    settings = {
        "code": ROOT / "benchmarks/programs/spacy_blas.py",
        "paths.train": train,
        "paths.dev": dev,
        "corpora.train.gold_preproc": "true",
        "corpora.dev.gold_preproc": "true",
        "training.max_steps": STEPS,
        "training.eval_frequency": _STEPS_BETWEEN_SCORES,
    }
    overrides = [f"--{name}={value}" for name, value in settings.items()]
    usage = run(python("spacy", "train", config, "--output", folder, *overrides), target=log)
    run(python("spacy", "evaluate", folder / "model-best", test, "--gold-preproc", "--output", scores))
    steps = [line.split() for line in log.read_text().splitlines() if re.match(r"\s*\d+\s+\d+\s", line)]
    outcome = {
        "f1": 100 * json.loads(scores.read_text())["ents_f"],
        "cpu_seconds": usage.cpu,
        "dev_f1_by_step": {step[1]: float(step[4]) for step in steps},
    }
    result.write_text(json.dumps(outcome))


def spacy_outcome(bench: Bench, domain: str) -> dict[str, Any]:
    """Test F1, the CPU seconds of `spacy train`, and the learning curve."""
    path = bench.cached(f"spacy-{domain}-{STEPS}.json", lambda path: _train(bench, domain, path))
    return json.loads(path.read_text())
