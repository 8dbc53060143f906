"""Each process's memory while two workers tag 1 GB from a pipe.

The input is made as it is sent, and no line repeats: each is a paragraph of English or Korean raw text with a
serial number as a new word, so the vocabulary never stops growing. Resident memory, pages shared between the
processes included, is sampled after every 256 KB. The table gives its peak in the second tenth of the input,
in the last tenth, and over the whole run. The records are counted against the lines.
"""

import random
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle

import psutil

from benchmarks.bench import Bench
from benchmarks.processes import environment
from benchmarks.results import Row, Table
from benchmarks.taggers import tag_command
from benchmarks.texts import sample

_BYTES = 10**9
_BLOCK = 256_000
_CHARACTERS = {"en": 30_000_000, "ko": 1_000_000}


def _blocks(bench: Bench) -> Iterator[bytes]:
    lines = [line.encode() for lang, size in _CHARACTERS.items() for line in sample(bench, lang, size)]
    random.Random(0).shuffle(lines)
    block = bytearray()
    for number, line in enumerate(cycle(lines)):
        block += b"%s id%x\n" % (line, number)
        if len(block) >= _BLOCK:
            yield bytes(block)
            block.clear()


def _row(name: str, peaks: dict[int, float]) -> Row:
    early, late = peaks.get(1), peaks[max(peaks)]
    return {
        "Process": name,
        "Second tenth, MB": early,
        "Last tenth, MB": late,
        "Growth": early and late / early,
        "Peak, MB": max(peaks.values()),
    }


def measure(bench: Bench) -> list[Table]:
    peaks: dict[int, dict[int, float]] = defaultdict(dict)  # by process, by tenth
    total, sent, lines, pipe = bench.scaled(_BYTES), 0, 0, subprocess.PIPE
    with (
        subprocess.Popen(tag_command(workers=2), stdin=pipe, stdout=pipe, env=environment()) as tagger,
        subprocess.Popen(["wc", "-l"], stdin=tagger.stdout, stdout=pipe) as counter,
    ):
        assert tagger.stdin
        main, blocks = psutil.Process(tagger.pid), _blocks(bench)
        with tagger.stdin:
            while sent < total:
                tagger.stdin.write(block := next(blocks))
                tenth = 10 * sent // total
                for process in (main, *main.children()):
                    seen = peaks[process.pid]
                    seen[tenth] = max(seen.get(tenth, 0), process.memory_info().rss / 1e6)
                sent, lines = sent + len(block), lines + block.count(b"\n")
        records = int(counter.communicate()[0])
    if tagger.returncode or records != lines:
        raise RuntimeError(
            f"nertool tag wrote {records} of {lines} records and exited with {tagger.returncode}."
        )
    rows = [_row(f"Worker {n}" if n else "Main", seen) for n, seen in enumerate(peaks.values())]
    return [Table(f"Resident memory over {sent / 1e6:,.0f} MB in {lines:,} lines", rows)]
