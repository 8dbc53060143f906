"""More training sentences, made by putting other names of the same label in a sentence's slots."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from nertool.corpus.document import Document, Entity


def _slot(name: str, label: str) -> tuple[str, bool, bool]:
    """Names fit the same slots if they agree in capitals and in the final consonant, which picks a particle."""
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
