"""What teachers make of texts: spans by character offset, each with a probability.

An opinion is cached by the teacher and the paragraph alone, so it outlives changes to nertool's tokeniser.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

import msgspec

from nertool.digests import digest
from nertool.document import Entity
from nertool.labels import match_labels
from nertool.tagging.found import Found
from nertool.tagging.recogniser import Recogniser
from nertool.text.batch import Batch

Opinion = list[tuple[int, int, str, float]]
"""The start, end, label and probability of each span. They may overlap."""

LEAST_PROBABILITY = 0.02
_PARAGRAPH = re.compile(r"\S[^\n]*")


class Teacher(Protocol):
    identity: str
    """Changes whenever its opinions would."""
    labels: list[str]

    def opinions(self, paragraphs: Sequence[str]) -> list[Opinion]: ...


def opinions_of(recogniser: Recogniser, paragraphs: Sequence[str]) -> list[Opinion]:
    batch, found = Batch.of_texts(paragraphs), Found.empty()
    found.add(paragraphs, batch.chars.origins, [], recogniser.candidates(batch, LEAST_PROBABILITY))
    return [
        [(each.start, each.end, each.label, each.score or 0) for each in some] for some in found.entities()
    ]


def cached_opinions(teacher: Teacher, paragraphs: Sequence[str], cache: Path) -> list[Opinion]:
    cache.parent.mkdir(parents=True, exist_ok=True)
    keys = [digest(teacher.identity, paragraph) for paragraph in paragraphs]
    with closing(sqlite3.connect(cache, timeout=60)) as database, database:
        database.execute(
            "CREATE TABLE IF NOT EXISTS opinions (key TEXT PRIMARY KEY, spans BLOB) WITHOUT ROWID"
        )
        query = "SELECT key, spans FROM opinions WHERE key = ?"
        known = dict(row for key in keys for row in database.execute(query, [key]))
        if new := {
            key: paragraph for key, paragraph in zip(keys, paragraphs, strict=True) if key not in known
        }:
            rows = dict(zip(new, map(msgspec.json.encode, teacher.opinions(list(new.values()))), strict=True))
            database.executemany("INSERT OR REPLACE INTO opinions VALUES (?, ?)", rows.items())
            known |= rows
    return [msgspec.json.decode(known[key], type=Opinion) for key in keys]


class Ensemble:
    """The mean opinion of teachers, in the student's labels. Those that know a label share the say on it."""

    def __init__(self, teachers: Sequence[Teacher], labels: Sequence[str], cache: Path) -> None:
        self._teachers, self._cache = teachers, cache
        self._maps = [match_labels(teacher.labels, labels) for teacher in teachers]
        self.voices = {label: sum(label in each.values() for each in self._maps) for label in labels}
        """How many teachers know each label."""

    def label(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Each text's candidate entities, with their probabilities as scores."""
        paragraphs = [
            (index, found) for index, text in enumerate(texts) for found in _PARAGRAPH.finditer(text)
        ]
        totals: list[dict[tuple[int, int, str], float]] = [defaultdict(float) for _ in texts]
        for teacher, meant in zip(self._teachers, self._maps, strict=True):
            opinions = cached_opinions(teacher, [found[0] for _, found in paragraphs], self._cache)
            for (index, found), opinion in zip(paragraphs, opinions, strict=True):
                for start, end, own, probability in opinion:
                    if label := meant.get(own):
                        span = found.start() + start, found.start() + end, label
                        totals[index][span] += probability / self.voices[label]
        return [
            [
                Entity(text[start:end], label, start, end, p)
                for (start, end, label), p in sorted(spans.items())
            ]
            for text, spans in zip(texts, totals, strict=True)
        ]
