"""What the output formats share."""

from abc import ABC, abstractmethod
from itertools import pairwise
from typing import Any

from nertool.corpus.document import Entity
from nertool.tagging.found import Found
from nertool.tagging.streaming.records import Record
from nertool.tagging.streaming.settings import Settings


def entity_lists(records: list[Record], found: Found) -> list[list[Entity]]:
    return [document.entities for document in found.documents([record.text for record in records])]


def entity_objects(found: Found) -> list[list[dict[str, Any]]]:
    columns = zip(found.texts, found.labels, found.starts, found.ends, found.scores, strict=True)
    objects = [
        {"text": text, "label": label, "start": start, "end": end, "score": score}
        for text, label, start, end, score in columns
    ]
    return [objects[first:last] for first, last in pairwise(found.bounds)]


class Writer(ABC):
    """One output format. With `places`, a record says which file and line it came from."""

    head = b""
    tail = b""

    def __init__(self, settings: Settings, places: bool) -> None:
        self.settings, self.places = settings, places

    def refusal(self, record: Record) -> str | None:
        """Why the record can't be written, if it can't."""
        return None

    @abstractmethod
    def write(self, records: list[Record], found: Found) -> bytes: ...
