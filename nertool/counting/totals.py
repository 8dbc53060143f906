"""The counts of many documents, which come to the same in whatever pieces they are added."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from nertool.counting.mentions import Mention, Mentions, Name, fuller_companies, titled
from nertool.counting.spellings import key_of

MOST_PLACES = 5


class NameCount(NamedTuple):
    """A row of `nertool count`."""

    name: str
    label: str
    mentions: int
    documents: int
    variants: list[str]
    """The other ways in which it is written, the commonest first."""


class Place(NamedTuple):
    """A mention, with the words around it."""

    file: str
    line: int
    start: int
    before: str
    text: str
    after: str


def first_places(*groups: Iterable[Place]) -> list[Place]:
    return sorted(place for group in groups for place in group)[:MOST_PLACES]


@dataclass(slots=True)
class _Total:
    documents: int = 0
    mentions: dict[Mention, int] = field(default_factory=dict)
    places: list[Place] = field(default_factory=list)

    def update(self, other: "_Total") -> None:
        self.documents += other.documents
        for mention, count in other.mentions.items():
            self.mentions[mention] = self.mentions.get(mention, 0) + count
        if other.places:
            self.places = first_places(self.places, other.places)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


class Totals:
    def __init__(self) -> None:
        self._totals: dict[Name, _Total] = {}

    def add(
        self, document: Mentions, places: Mapping[Mention, list[Place]], aliases: Mapping[str, str]
    ) -> None:
        """`aliases` has the user's own name for some keys, which wins over what the document shows."""
        seen = set()
        for mention, name in document.names().items():
            if aliases and (chosen := aliases.get(key_of(mention[0])) or aliases.get(name[0])):
                name = key_of(chosen), name[1]
            total = self._totals.get(name) or self._totals.setdefault(name, _Total())
            total.mentions[mention] = total.mentions.get(mention, 0) + document.counts[mention]
            if name not in seen:
                seen.add(name)
                total.documents += 1
            if places:
                total.places = first_places(total.places, places[mention])

    def update(self, other: "Totals") -> None:
        for name, total in other._totals.items():
            if (own := self._totals.setdefault(name, total)) is not total:
                own.update(total)

    def ranked(self, aliases: Mapping[str, str]) -> list[tuple[NameCount, list[Place]]]:
        """The most mentioned first. A company's bare name joins its full one here too, if it has only one."""
        companies = fuller_companies(key for key, label in self._totals if label == "ORG")
        for bare, full in sorted(companies.items()):
            if bare not in aliases and (total := self._totals.pop((bare, "ORG"), None)):
                self._totals[full, "ORG"].update(total)
        rows = [(_row(name, total, aliases), total.places) for name, total in self._totals.items()]
        return sorted(rows, key=lambda row: (-row[0].mentions, -row[0].documents, row[0]))


def _row(name: Name, total: _Total, aliases: Mapping[str, str]) -> NameCount:
    key, label = name
    counts = Counter[str]()
    for mention, count in total.mentions.items():
        text = mention[0]
        needs_title = mention[2] and (len(text) == 1 or key_of(titled(mention)) == key)
        counts[_tidy(titled(mention) if needs_title else text)] += count
    written = sorted(counts, key=lambda text: (-counts[text], text))
    shown = aliases.get(key) or next((text for text in written if key_of(text) == key), written[0])
    return NameCount(
        shown, label, counts.total(), total.documents, [text for text in written if text != shown]
    )
