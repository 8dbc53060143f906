"""Raw text to tag: distinct lines of news and Wikipedia, in a seeded random order."""

import lzma
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.bench import Bench

LANGUAGES = {"en": "English", "ko": "Korean"}
ONE_LINE = {"en": "Ana Ruiz flew to Lima on Monday.", "ko": "박지수가 부산에서 일한다"}
_SOURCES = {"en": ("en/raw/news.txt.xz", "en/raw/wiki.txt.xz"), "ko": ("ko/raw/kowiki.txt.xz",)}
_MOST_FROM_A_FILE = 30_000_000


def first(lines: Iterable[str], characters: int) -> Iterator[str]:
    """Whole lines, until they add up to `characters`."""
    for line in lines:
        yield line
        if (characters := characters - len(line)) <= 0:
            return


def _shuffled(bench: Bench, lang: str) -> list[str]:
    distinct: dict[str, None] = {}
    for source in _SOURCES[lang]:
        with lzma.open(bench.data / source, "rt", encoding="utf-8") as file:
            distinct |= dict.fromkeys(" ".join(line.split()) for line in first(file, _MOST_FROM_A_FILE))
    lines = list(filter(None, distinct))
    random.Random(0).shuffle(lines)
    return lines


def sample(bench: Bench, lang: str, characters: float) -> list[str]:
    """About `characters` times the scale. A smaller sample is the start of a larger one."""
    with bench.cached_lines(f"raw-{lang}.txt", lambda: _shuffled(bench, lang)).open(encoding="utf-8") as file:
        return list(first((line.rstrip("\n") for line in file), bench.scaled(characters)))


def sample_file(bench: Bench, lang: str, characters: float) -> Path:
    name = f"raw-{lang}-{bench.scaled(characters)}.txt"
    return bench.cached_lines(name, lambda: sample(bench, lang, characters))


def one_line_file(bench: Bench, *langs: str) -> Path:
    """A short line in each of `langs`, which costs a tool its start-up and little else."""
    return bench.cached_lines(f"line-{'-'.join(langs)}.txt", lambda: [ONE_LINE[lang] for lang in langs])
