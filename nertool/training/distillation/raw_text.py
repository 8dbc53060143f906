"""Choosing the raw sentences that are worth a teacher's time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from nertool.tagging.batches import LONGEST_WINDOW
from nertool.text.arrays import owners
from nertool.text.files import read_lines
from nertool.text.language import LANGUAGES, languages
from nertool.text.normalise import UPPER, normalise
from nertool.text.sentences import sentence_starts
from nertool.text.units import word_units

_SHORTEST = 3  # words
_CHUNK = 5000  # lines


def sentences(lines: Iterable[str], lang: str) -> Iterator[tuple[str, int, list[str]]]:
    """Each sentence in the language, with its length in words and its capitalised words but the first."""
    reading = iter(lines)
    while batch := list(islice(reading, _CHUNK)):
        joined, chars = "\n".join(batch), normalise(batch)
        words = word_units(chars.select((languages(chars) == LANGUAGES.index(lang)).nonzero()[0]))
        starts = sentence_starts(words, korean=lang == "ko")
        edges = starts.nonzero()[0]
        capitals = ((words.chars.kinds.take(words.edges[:-1]) == UPPER) & ~starts[:-1]).nonzero()[0]
        names: list[list[str]] = [[] for _ in edges]
        for owner, start, end in zip(
            owners(edges, capitals), words.starts[capitals], words.ends[capitals], strict=True
        ):
            names[owner].append(joined[start:end])
        for start, end, length, found in zip(
            words.starts[edges[:-1]], words.ends[edges[1:] - 1], np.diff(edges), names, strict=False
        ):
            if _SHORTEST <= length <= LONGEST_WINDOW // 2:
                yield joined[start:end], int(length), found


def pick_sentences(path: Path, lang: str, words: int | None = None, lines: int | None = None) -> list[str]:
    """The distinct sentences of a file's first `lines`, best first, up to `words` words.

    The best are rich in capitalised words that earlier sentences did not have. Korean has few capitals, so
    there the order is a seeded shuffle.
    """
    distinct = list({found[0]: found for found in sentences(islice(read_lines(path), lines), lang)}.values())
    generator = np.random.default_rng(0)
    worth = generator.random(len(distinct)) * 0.03
    seen: dict[str, int] = {}
    if lang == "en":
        for index in generator.permutation(len(distinct)).tolist():
            _, length, names = distinct[index]
            for name in names:
                seen[name] = seen.get(name, 0) + 1
            worth[index] += min(sum(seen[name] ** -0.5 for name in names), 4) / (length + 10)
    order = np.argsort(-worth, kind="stable")
    if words is not None:
        order = order[np.cumsum([distinct[index][1] for index in order]) <= words]
    return [distinct[index][0] for index in order]
