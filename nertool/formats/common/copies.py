"""Making one document of the several records that annotators, or questions, leave for one text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from nertool.document import Document, Entity
from nertool.errors import quote
from nertool.formats.common.collector import Copy, Problem, Reading, either, unknown_outside


def merge_copies(readings: Sequence[Reading]) -> None:
    """Leave each text in the place of its first copy, and report what the copies dispute."""
    homes = {id(copy.document): reading for reading in readings for copy in reading.copies}
    merged: dict[int, Copy | None] = {}  # what takes the place of each copy
    for copies in _groups([copy for reading in readings for copy in reading.copies]):
        judges = [copy for copy in copies if copy.annotated] or copies[:1]
        document, disputed = _vote([copy.document for copy in judges])
        if disputed:
            names = ", ".join(quote(document.text[start:end]) for start, end in disputed[:3])
            message = f"{len(judges)} annotations of this text disagree on {names}; merged them"
            homes[id(document)].problems.append(Problem(document.file or "", document.line or 1, message))
        for copy in copies:
            merged[id(copy.document)] = None
            homes[id(copy.document)].unannotated -= not copy.annotated and copy is not judges[0]
        merged[id(copies[0].document)] = judges[0]
    for reading in readings if merged else ():
        documents = []
        for document in reading.documents:
            if id(document) not in merged:
                documents.append(document)
            elif whole := merged[id(document)]:
                documents.append(whole.document)
        reading.merged += len(reading.documents) - len(documents)
        reading.documents = documents
        reading.copies = list(filter(None, (merged.get(id(each.document), each) for each in reading.copies)))


def _groups(copies: Sequence[Copy]) -> Iterator[list[Copy]]:
    """A corpus may simply repeat a sentence, so the same text is not enough to make records copies."""
    signed = {copy.document.text for copy in copies if copy.signed}
    groups = defaultdict(list)
    for copy in copies:
        groups[copy.document.text, None if copy.document.text in signed else copy.task].append(copy)
    for (text, _), group in groups.items():
        versions = {(copy.document.file, *copy.document.entities) for copy in group}
        if len(group if text in signed else versions) > 1:
            yield group


def _vote(documents: Sequence[Document]) -> tuple[Document, list[tuple[int, int]]]:
    """The first document, changed to hold what most of those who judged a stretch made of it.

    A span that no more than half of them marked is unknown. Labels that tie are alternatives.
    """
    first = documents[0]
    judges = np.zeros(len(first.text), np.int32)
    votes: dict[tuple[int, int], list[Entity]] = defaultdict(list)
    for document in documents:
        judges += 1
        for start, end in document.unknown or ():
            judges[start:end] -= 1
        for entity in document.entities:
            votes[entity.start, entity.end].append(entity)
    entities, disputed, unknown = [], [], []
    for (start, end), marked in sorted(votes.items()):
        labels, most = Counter(entity.label for entity in marked), judges[start:end].max()
        if len(marked) < most or len(labels) > 1:
            disputed.append((start, end))
        if 2 * len(marked) > most:
            winners = [label for label, count in labels.items() if count == max(labels.values())]
            entities.append(marked[0]._replace(label=either(winners)))
        else:
            unknown.append((start, end))
    edges = np.flatnonzero(np.diff(judges == 0, prepend=False, append=False)).tolist()
    unknown += zip(edges[::2], edges[1::2], strict=True)
    first.entities, first.unknown = entities, unknown_outside(first.text, unknown, entities)
    first.extra = {
        name: value
        for name, value in (first.extra or {}).items()
        if all((document.extra or {}).get(name) == value for document in documents)
    } or None
    return first, disputed
