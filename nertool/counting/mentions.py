"""The names in one document, and which of them it shows to be one."""

import re
from collections import defaultdict
from collections.abc import Iterable

from nertool.counting.spellings import (
    ANONYMOUS,
    abbreviates,
    key_of,
    shorter_names,
    title_of,
    without_legal_form,
)
from nertool.document import Entity

Mention = tuple[str, str, str]
"""A name as it is written, its label, and the title that goes with it if it is a person's."""
Name = tuple[str, str]
"""The key of the fullest form, and the label."""

_IN_BRACKETS = re.compile(
    r"\s?[(（](?P<defined>이하 |hereinafter |the (?=[\"“]))?[\"'“‘]?(?P<name>[^()\"“”‘’,\n]{2,80}?)[\"'”’]?"
    r"(?:(?:이?라고?|으?로) (?:한다|함))?[)）]"
)
_ACRONYM = re.compile("[A-Z][A-Z&]{1,7}")


def mention_of(text: str, entity: Entity) -> Mention:
    name, label, start, end, _ = entity
    return name, label, title_of(text, start, end) if label == "PER" else ""


def fuller_companies(keys: Iterable[str]) -> dict[str, str]:
    """For each bare name that is written with just one legal form, the name with it."""
    forms = defaultdict(set)
    for key in keys:
        if (bare := without_legal_form(key)) != key:
            forms[bare].add(key)
    return {bare: min(full) for bare, full in forms.items() if len(full) == 1}


def _fuller_people(titles: dict[str, set[str]]) -> dict[tuple[str, str], str]:
    """`titles` has those of each person's key. A key and title that fit just one full name are given it."""
    longer = defaultdict(list)
    for key in titles:
        for short in shorter_names(key):
            if short in titles:
                longer[short].append(key)
    fuller = {}
    for short, keys in longer.items():
        full = [key for key in keys if key not in longer] or keys
        is_shared = len(titles[short] - {""}) > 1 or ANONYMOUS in titles[short]
        for title in titles[short]:
            fitting = [key for key in full if title in titles[key]] if title else []
            if not fitting and not is_shared:
                fitting = [key for key in full if not title or titles[key] == {""}]
                fitting = fitting if len(full) == 1 else []
            if len(fitting) == 1:
                fuller[short, title] = fitting[0]
    return fuller


class Mentions:
    """It grows with the distinct names only, so a document may be added in any number of pieces."""

    __slots__ = ("counts", "short_forms")

    def __init__(self) -> None:
        self.counts: dict[Mention, int] = {}
        self.short_forms: set[tuple[str, str, str]] = set()
        """The key of each short form that stands in brackets, and the key and label of its long one."""

    def add(self, text: str, entities: Iterable[Entity]) -> None:
        counts, has_brackets = self.counts, "(" in text or "（" in text
        for entity in entities:
            mention = mention_of(text, entity)
            counts[mention] = counts.get(mention, 0) + 1
            if has_brackets and entity.label != "PER" and (gloss := _IN_BRACKETS.match(text, entity.end)):
                self._add_gloss(entity, gloss)

    def _add_gloss(self, entity: Entity, gloss: re.Match[str]) -> None:
        outer, inner = key_of(entity.text), key_of(gloss["name"])
        is_translated = (
            entity.label == "ORG" and "가" <= outer[-1:] <= "힣" and _ACRONYM.fullmatch(gloss["name"])
        )
        if gloss["defined"] or is_translated or abbreviates(gloss["name"], entity.text):
            self.short_forms.add((inner, outer, entity.label))
        elif _ACRONYM.fullmatch(entity.text) and abbreviates(entity.text, gloss["name"]):
            self.short_forms.add((outer, inner, entity.label))

    def update(self, other: "Mentions") -> None:
        for mention, count in other.counts.items():
            self.counts[mention] = self.counts.get(mention, 0) + count
        self.short_forms |= other.short_forms

    def names(self) -> dict[Mention, Name]:
        """The name that each mention stands for. One that could stand for two stands for itself."""
        titles: dict[str, set[str]] = {}
        companies = []
        for text, label, title in self.counts:
            if label == "PER":
                titles.setdefault(key_of(text), set()).add(title)
            elif label == "ORG":
                companies.append(key_of(text))
        people = _fuller_people(titles) if len(titles) > 1 else {}
        with_form = fuller_companies(companies) if len(companies) > 1 else {}
        spelt_out = self._spelt_out() if self.short_forms else {}
        names = {}
        for mention in self.counts:
            text, label, title = mention
            key = key_of(text)
            if label != "PER":
                key, label = spelt_out.get(key, (key, label))
                key = with_form.get(key, key) if label == "ORG" else key
            elif (key, title) in people:
                key = people[key, title]
            elif title and (len(key) == 1 or (" " not in key and len(titles[key] - {""}) > 1)):
                key = key_of(titled(mention))
            names[mention] = key, label
        return names

    def _spelt_out(self) -> dict[str, Name]:
        longs = defaultdict(list)
        for short, long, label in sorted(self.short_forms):
            longs[short].append((long, label))
        return {short: names[0] for short, names in longs.items() if names[0][0] == names[-1][0]}


def titled(mention: Mention) -> str:
    """`Mr Ruiz`, or `이 회장`."""
    text, _, title = mention
    return f"{title} {text}".lstrip() if title.isascii() else f"{text} {title}"
