"""Two workers against one: the wall time of the whole process, and the output's SHA-256."""

from hashlib import file_digest
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.processes import run
from benchmarks.results import Row, Table
from benchmarks.taggers import tag_command
from benchmarks.texts import LANGUAGES, sample_file

_CHARACTERS = {"en": 20_000_000, "ko": 5_000_000}


def _row(bench: Bench, lang: str) -> Row:
    source, seconds, digests = sample_file(bench, lang, _CHARACTERS[lang]), [], set()
    with bench.scratch() as folder:
        for workers in (1, 2):
            target = Path(folder, f"{workers}.jsonl")
            seconds.append(run(tag_command(workers=workers), source, target).wall)
            with target.open("rb") as file:
                digests.add(file_digest(file, "sha256").digest())
    return {
        "Language": LANGUAGES[lang],
        "Input, MB": source.stat().st_size / 1e6,
        "One worker, s": seconds[0],
        "Two workers, s": seconds[1],
        "Speed-up": seconds[0] / seconds[1],
        "Same bytes": "yes" if len(digests) == 1 else "NO",
    }


def measure(bench: Bench) -> list[Table]:
    return [Table("Two workers against one", [_row(bench, lang) for lang in LANGUAGES])]
