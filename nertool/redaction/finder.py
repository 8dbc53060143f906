"""Finding what to hide in the cells of records."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Self

from nertool.counting.aliases import IGNORED
from nertool.document import Entity
from nertool.errors import NertoolError, NertoolWarning
from nertool.labels import canonical, choose_labels, match_labels
from nertool.redaction.forms import Cell
from nertool.redaction.headings import NO_VALUE
from nertool.redaction.settings import DEFAULT_LABELS, NAMES, RedactSettings
from nertool.redaction.suspects import UNREAD, Suspects
from nertool.tagging.found import Found
from nertool.tagging.identifiers import LABELS as IDENTIFIERS
from nertool.tagging.model import Model
from nertool.tagging.tagger import BATCH_CHARACTERS, Tagger, TaggerSettings
from nertool.text.batch import Batch
from nertool.text.language import LANGUAGE_NAMES
from nertool.workspace import Workspace

_WORTH_READING = re.compile(r"[^\W\d_]|(?:\d\D{0,3}){7}")
_TAG = re.compile(r"<[A-Za-z!][^<>\n]*+>")
_IN_TAG = re.compile(r"""="([^"]+)"|='([^']+)'|=([^\s"'>]+)|<!--(.+)>""")
_OVERLAP = 1000  # characters that the pieces of a long text share
_IN_HEADING = 0.8  # the least score there, since a heading has no context and is seldom a name


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """The pieces to read. The tagger skips HTML tags, so what they quote is read apart."""
    for start in range(0, len(text), BATCH_CHARACTERS):
        yield start, start + BATCH_CHARACTERS + _OVERLAP
    for tag in _TAG.finditer(text) if "<" in text else ():
        yield from (value.span(value.lastindex or 0) for value in _IN_TAG.finditer(text, *tag.span()))


def _batches(texts: list[str]) -> Iterator[Batch]:
    ends = accumulate(len(text) + 8 for text in texts)
    for _, some in groupby(zip(ends, texts, strict=True), lambda pair: pair[0] // BATCH_CHARACTERS):
        yield Batch.of_texts([text for _, text in some])


def _check(model: Model, wanted: Sequence[str]) -> None:
    """A model that was trained on other labels would let every name through."""
    lacking = [label for label in wanted if label not in match_labels(model.labels, wanted).values()]
    language = LANGUAGE_NAMES[model.lang]
    message = f"The {language} model, {model.name}, has no {' or '.join(lacking)}, so it can't hide them."
    if set(lacking) & set(NAMES):
        raise NertoolError(f"{message} Add --model builtin, or choose from its own with --labels.")
    if lacking:
        warnings.warn(message, NertoolWarning, stacklevel=1)


@dataclass(frozen=True)
class Finder:
    tagger: Tagger
    """As `tag --min-score 0` would have it."""
    suspects: Suspects
    hides_unread: bool

    @classmethod
    def load(cls, settings: RedactSettings, workspace: Workspace) -> Self:
        unfiltered = TaggerSettings(
            model=settings.model,
            lang=settings.lang,
            min_score=0,
            names=settings.names,
            patterns=settings.patterns,
        )
        tagger = Tagger.load(unfiltered, workspace)
        listed = {label for step in tagger.passes for label in getattr(step, "labels", ())} - {IGNORED}
        wanted = list(DEFAULT_LABELS)
        if settings.labels is not None:
            known = [*(model.labels for model in tagger.models.values()), IDENTIFIERS, listed]
            *modelled, identifiers, listed = choose_labels(settings.labels, known, children=True)
            wanted = sorted(map(canonical, identifiers.union(*modelled)))
        for model in tagger.models.values():
            _check(model, [label for label in dict.fromkeys(wanted) if label not in IDENTIFIERS])
        meanings = {lang: match_labels(model.labels, wanted) for lang, model in tagger.models.items()}
        labels = frozenset([*wanted, *listed])
        suspects = Suspects(tagger.models, meanings, labels, settings.min_score, tagger.passes)
        return cls(tagger, suspects, settings.foreign == "hide")

    def fill(self, cells: Sequence[Cell]) -> int:
        """Give each cell its entities. Returns how many passages no model could read."""
        pieces = [
            (cell, *span)
            for cell in cells
            if _WORTH_READING.search(cell.text) and not NO_VALUE.fullmatch(cell.text)
            for span in _spans(cell.text)
        ]
        texts = [cell.text[start:end] for cell, start, end in pieces]
        found = Found.empty()
        for batch in _batches(texts):
            found.add(batch.texts, batch.chars.origins, [], self.suspects(batch))
        for (cell, start, _), entities in zip(pieces, found.entities(), strict=True):
            if start:
                shifted = (each._replace(start=each.start + start, end=each.end + start) for each in entities)
                entities = [*cell.entities, *shifted]
            cell.entities = entities
        unread = found.labels.count(UNREAD)
        for cell in cells:
            if cell.hint or cell.role != "value" or (unread and not self.hides_unread):
                cell.entities = list(self._reviewed(cell))
        return unread

    def _reviewed(self, cell: Cell) -> Iterator[Entity]:
        whole = cell.text.strip()
        start = cell.text.find(whole)
        entities = [each for each in cell.entities if self.hides_unread or each.label != UNREAD]
        if cell.role != "value" and all(
            each.label != UNREAD and (each.score or 0) < _IN_HEADING for each in entities
        ):
            return
        is_known = any(each.text == whole and (each.score or 0) >= _IN_HEADING for each in entities)
        if cell.hint in self.suspects.labels and not is_known:
            yield Entity(whole, cell.hint, start, start + len(whole), 1.0)
        yield from entities
