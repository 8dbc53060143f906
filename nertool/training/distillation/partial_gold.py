"""Corpora that annotate only some of the student's labels. The teachers decide whatever they leave open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nertool.corpus.document import Document, Entity
from nertool.corpus.labels import canonical
from nertool.corpus.reading import ReadOptions, read_file
from nertool.errors import NertoolError
from nertool.tagging.scheme import Scheme
from nertool.text.arrays import ranges
from nertool.training.distillation.labelling import SHARD, Ensemble, legal_marginals
from nertool.training.distillation.settings import GoldSource
from nertool.training.examples import Tagged, entity_units
from nertool.training.validation import HeldOut

_DOUBT = 1e-4  # what a teacher's "never" is worth against an annotation


def _without_article(entity: Entity) -> Entity:
    """Corpora disagree on `the United States`."""
    if not entity.text.startswith("the "):
        return entity
    return entity._replace(text=entity.text[4:], start=entity.start + 4)


class PartialGold:
    def __init__(self, source: GoldSource, labels: Sequence[str]) -> None:
        documents = read_file(Path(source.path), ReadOptions(overlaps="longest")).documents
        self.documents = [
            replace(each, entities=list(map(_without_article, each.entities)))
            for each in documents
            if each.text.strip()
        ]
        own = {canonical(label): label for label in labels}
        used = {entity.label for each in documents for entity in each.entities}
        named = source.labels or {label: own[canonical(label)] for label in used if canonical(label) in own}
        self.options = {label: choice.split("|") for label, choice in named.items()}
        """The student's labels that each of the corpus's may be. The first counts as annotated throughout."""
        if strange := {label for some in self.options.values() for label in some} - set(labels):
            raise NertoolError(
                f"{source.path}: the student has no label {min(strange)}, only {', '.join(labels)}."
            )

    def held_out(self) -> HeldOut:
        def renamed(document: Document) -> Document:
            known = [each for each in document.entities if each.label in self.options]
            return replace(
                document, entities=[each._replace(label=self.options[each.label][0]) for each in known]
            )

        return HeldOut(list(map(renamed, self.documents)), {some[0] for some in self.options.values()})

    def _allowed(self, documents: Sequence[Document], tagged: Tagged, scheme: Scheme) -> np.ndarray:
        """[unit, tag]. Outside entities only the labels that the corpus ignores are possible."""
        annotated = [scheme.labels.index(some[0]) for some in self.options.values()]
        allowed = np.tile(~np.isin(scheme.label_of, annotated), (len(tagged.units), 1))
        first, last, names = entity_units(documents, tagged.units)
        for name in set(names):
            own = names == name
            inside = ranges(first[own], last[own] - first[own])
            allowed[inside] = name not in self.options
            for label in self.options.get(name, ()):
                numbers = np.full(own.sum(), scheme.labels.index(label))
                allowed[inside, scheme.encode(len(allowed), first[own], last[own], numbers)[inside]] = True
        return allowed

    def label(self, ensemble: Ensemble) -> Iterator[Tagged]:
        documents = self.documents
        for shard, tagged in enumerate(ensemble.label([each.text for each in documents])):
            allowed = self._allowed(documents[shard * SHARD : (shard + 1) * SHARD], tagged, ensemble.scheme)
            weights = (tagged.targets.astype(np.float32) + _DOUBT) * allowed
            yield tagged._replace(targets=legal_marginals(weights, tagged.units.bounds, ensemble.scheme))
