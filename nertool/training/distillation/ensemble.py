"""Several teachers' opinions as one, in the student's labels."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from nertool.document import EITHER, Entity
from nertool.training.conventions import Translator
from nertool.training.distillation.distill_settings import TeacherSource
from nertool.training.distillation.opinions import Teacher, cached_opinions

_PARAGRAPH = re.compile(r"\S[^\n]*")


class Voice:
    """A teacher with its conventions and its weight."""

    def __init__(self, teacher: Teacher, source: TeacherSource, labels: Sequence[str], cache: Path) -> None:
        self._teacher, self._cache, self.name, self.weight = teacher, cache, source.name, source.weight
        self._translate = Translator(source, teacher.labels, labels, source.name)
        self.labels = self._translate.known

    def spans(self, texts: Sequence[str]) -> Iterator[tuple[int, Entity]]:
        """Each with the index of its text. A span that may have several labels is shared among them."""
        paragraphs = [(at, found) for at, text in enumerate(texts) for found in _PARAGRAPH.finditer(text)]
        opinions = cached_opinions(self._teacher, [found[0] for _, found in paragraphs], self._cache)
        for (at, found), opinion in zip(paragraphs, opinions, strict=True):
            for start, end, label, probability in opinion:
                own = Entity(found[0][start:end], label, found.start() + start, found.start() + end)
                if span := self._translate(texts[at], own):
                    options = span.label.split(EITHER)
                    for option in options:
                        yield at, span._replace(label=option, score=probability / len(options))


def _at_most_certain(text: str, spans: dict[tuple[int, int, str], float]) -> list[Entity]:
    """Teachers that know different labels may together claim a character more than wholly."""
    claimed = np.zeros(len(text))
    for (start, end, _), probability in spans.items():
        claimed[start:end] += probability
    return [
        Entity(text[start:end], label, start, end, probability / max(1, float(claimed[start:end].max())))
        for (start, end, label), probability in sorted(spans.items())
    ]


def mean_opinion(voices: Sequence[Voice], texts: Sequence[str]) -> list[list[Entity]]:
    """Each text's candidate entities, scored by the weighted mean of the teachers that know their label."""
    weights: dict[str, float] = defaultdict(float)
    for voice in voices:
        for label in voice.labels:
            weights[label] += voice.weight
    totals: list[dict[tuple[int, int, str], float]] = [defaultdict(float) for _ in texts]
    for voice in voices:
        for at, (_, label, start, end, score) in voice.spans(texts):
            totals[at][start, end, label] += (score or 0) * voice.weight / weights[label]
    return list(map(_at_most_certain, texts, totals))
