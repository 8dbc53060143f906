"""More training sentences, made by putting other names of the same label in a sentence's slots."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random

import numpy as np

from nertool.corpus.document import Document, Entity
from nertool.features.featuriser import Featuriser
from nertool.features.splitter import Splitter
from nertool.tagging.scheme import Scheme
from nertool.training.examples import Examples, chunks, tag_documents


def _slot(name: str, label: str) -> tuple[str, bool, bool]:
    """Names fit a slot if they agree in capitals and in the final consonant, which picks a particle."""
    code = ord(name[-1]) - ord("가")
    return label, name.isupper(), 0 <= code < 11172 and code % 28 > 0


class NameSwapper:
    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        """`names` holds pairs of a name and its label. Each distinct one is drawn as often as any other."""
        self._pools = defaultdict(list)
        for name, label in dict.fromkeys(names):
            self._pools[_slot(name, label)].append(name)

    def swap(self, document: Document, random: Random) -> Document:
        text, entities, done = "", [], 0
        for old in document.entities:
            name = random.choice(self._pools.get(_slot(old.text, old.label)) or [old.text])
            text += document.text[done : old.start]
            entities.append(Entity(name, old.label, len(text), len(text) + len(name)))
            text, done = text + name, old.end
        return Document(text + document.text[done:], entities)

    def copies(self, documents: Sequence[Document], share: float, seed: int) -> list[Document]:
        """Swapped copies of about `share` of the documents that have entities."""
        random = Random(seed)
        return [self.swap(each, random) for each in documents if each.entities and random.random() < share]


def swapped_examples(
    documents: Sequence[Document], share: float, splitter: Splitter, scheme: Scheme, featuriser: Featuriser
) -> Callable[[np.random.Generator], list[Examples]]:
    """Draws copies of `share` of the documents with other names in them. Morphemes can't be swapped."""
    swapper = NameSwapper((entity.text, entity.label) for each in documents for entity in each.entities)

    def draw(generator: np.random.Generator) -> list[Examples]:
        copies = swapper.copies(documents, share, int(generator.integers(2**62)))
        return [Examples.of(tag_documents(some, splitter, scheme), featuriser) for some in chunks(copies)]

    return draw if share and splitter.unit != "morpheme" else lambda _: []
