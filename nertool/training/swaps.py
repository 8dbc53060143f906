"""More training sentences, made by putting other names of the same label in a sentence's slots."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

import numpy as np

from nertool.document import Document, Entity, rewrite


def _slot(entity: Entity) -> tuple[str, bool, bool]:
    """Names fit a slot if they agree in capitals and in the final consonant, which picks a particle."""
    code = ord(entity.text[-1]) - ord("가")
    return entity.label, entity.text.isupper(), 0 <= code < 11172 and code % 28 > 0


def _likeliest(document: Document) -> Document:
    """Without a teacher's spans that are unlikely. No two of the others can overlap."""
    if all(each.score is None for each in document.entities):
        return document
    return replace(document, entities=[each for each in document.entities if (each.score or 1) > 0.5])


class NameSwapper:
    def __init__(self, documents: Sequence[Document], share: float) -> None:
        """Each distinct name of the documents is drawn as often as any other."""
        documents = list(map(_likeliest, documents))
        self._documents, self._share = (
            [each for each in documents if each.entities and not each.unknown],
            share,
        )
        self._pools = defaultdict(list)
        for entity in {each[:2]: each for document in documents for each in document.entities}.values():
            self._pools[_slot(entity)].append(entity.text)

    def swap(self, document: Document, random: Random) -> Document:
        pieces = rewrite(document.text, document.entities, lambda old: random.choice(self._pools[_slot(old)]))
        ends = list(accumulate(map(len, pieces)))
        names = zip(pieces[1::2], document.entities, ends[::2], ends[1::2], strict=False)
        return Document(
            "".join(pieces), [Entity(name, old.label, start, end) for name, old, start, end in names]
        )

    def copies(self, generator: np.random.Generator) -> list[Document]:
        """Swapped copies of about the share of the documents that have entities."""
        random = Random(int(generator.integers(2**62)))
        return [self.swap(each, random) for each in self._documents if random.random() < self._share]
