"""How long one line takes.

From start to exit: the median wall time of several processes that each tag one short line, with nertool and
spaCy's small model taking turns, after a run that warms the file cache. On a slow pipe: one `nertool tag` is
sent a paragraph, and the next only 20 ms after its answer; the first few are not counted. spaCy is kept from
importing torch, as if it were installed alone.
"""

import subprocess
import time
from statistics import median

import numpy as np

from benchmarks.bench import Bench
from benchmarks.processes import environment, nertool, run
from benchmarks.results import Row, Table
from benchmarks.taggers import SPACY_SMALL
from benchmarks.texts import LANGUAGES, ONE_LINE, one_line_file, sample

_COMMAND = nertool("tag", "--model", "builtin")
_RUNS = 5
_PIPED_CHARACTERS = {"en": 30_000, "ko": 15_000}
_WARM_UP_LINES = 3
_PAUSE = 0.02


def _start_to_exit(bench: Bench) -> list[Row]:
    cases = {f"nertool, {name}": (_COMMAND, one_line_file(bench, lang)) for lang, name in LANGUAGES.items()}
    cases[SPACY_SMALL.name] = (SPACY_SMALL.command, one_line_file(bench, "en"))
    rounds = [[run(*case).wall for case in cases.values()] for _ in range(1 + bench.scaled(_RUNS))]
    medians = [median(times) for times in zip(*rounds[1:], strict=True)]
    return [
        {"Tool": name, "Median, ms": 1000 * seconds, "Share of spaCy's time": seconds / medians[-1]}
        for name, seconds in zip(cases, medians, strict=True)
    ]


def _slow_pipe(bench: Bench, lang: str) -> Row:
    waits, pipe = [], subprocess.PIPE
    with subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, stderr=pipe, env=environment()) as process:
        assert process.stdin and process.stdout and process.stderr
        for line in [ONE_LINE[lang]] * _WARM_UP_LINES + sample(bench, lang, _PIPED_CHARACTERS[lang]):
            time.sleep(_PAUSE)
            began = time.perf_counter()
            process.stdin.write(f"{line}\n".encode())
            process.stdin.flush()
            if not process.stdout.readline():
                raise RuntimeError(f"nertool tag gave no answer:\n{process.stderr.read().decode()}")
            waits.append(1000 * (time.perf_counter() - began))
        process.communicate()
    counted = waits[_WARM_UP_LINES:]
    return {
        "Language": LANGUAGES[lang],
        "Lines": len(counted),
        "Median, ms": median(counted),
        "95th percentile, ms": float(np.percentile(counted, 95)),
        "Slowest, ms": max(counted),
    }


def measure(bench: Bench) -> list[Table]:
    return [
        Table("One line, from start to exit", _start_to_exit(bench)),
        Table("A line on a slow pipe", [_slow_pipe(bench, lang) for lang in LANGUAGES]),
    ]
