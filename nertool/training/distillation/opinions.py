"""What teachers make of texts: spans by character offset, each with a probability.

An opinion is cached by the teacher and the paragraph alone, so it outlives changes to nertool's tokeniser.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

import msgspec

from nertool.digests import digest
from nertool.document import Document
from nertool.tagging.recogniser import Recogniser
from nertool.training.validation import predict

Opinion = list[tuple[int, int, str, float]]
"""The start, end, label and probability of each span. They may overlap."""

LEAST_PROBABILITY = 0.02


class Teacher(Protocol):
    identity: str
    """Changes whenever its opinions would."""
    lang: str
    labels: list[str]

    def opinions(self, paragraphs: Sequence[str]) -> list[Opinion]: ...


def opinions_of(recogniser: Recogniser, paragraphs: Sequence[str]) -> list[Opinion]:
    found = predict(recogniser, list(map(Document, paragraphs)), LEAST_PROBABILITY)
    return [[(each.start, each.end, each.label, each.score or 0) for each in some.entities] for some in found]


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
