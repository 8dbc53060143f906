"""Count the names in files or texts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from nertool.counting.aliases import IGNORED, read_aliases
from nertool.counting.mentions import Mention, Mentions, mention_of
from nertool.counting.totals import MOST_PLACES, NameCount, Place, Totals, first_places
from nertool.document import Document, Entity
from nertool.formats.common.rows import Row
from nertool.formats.options import InputOptions
from nertool.labels import canonical
from nertool.streaming.blocks import Blocks
from nertool.streaming.run import Report, Run, Tally
from nertool.tagging.identifiers import LABELS as IDENTIFIERS
from nertool.tagging.tagger import Tagger, TaggerSettings
from nertool.workspace import Workspace

_NO_NAMES = ("DATE", "TIME", "QUANTITY", "MONEY", "PERCENT", *IDENTIFIERS)
_CONTEXT = 60  # characters on each side of a mention

Ranking = list[tuple[NameCount, list[Place]]]
_canonical = cache(canonical)


@dataclass(slots=True)
class _Piece:
    """A document, or as much of it as one batch holds."""

    document: tuple[str | None, str | None]
    """Its file, and its article if the file marks those."""
    mentions: Mentions = field(default_factory=Mentions)
    places: dict[Mention, list[Place]] = field(default_factory=dict)

    def update(self, other: "_Piece") -> None:
        self.mentions.update(other.mentions)
        for mention, places in other.places.items():
            self.places[mention] = first_places(self.places.get(mention, ()), places)


class _Counted(NamedTuple):
    rows: Totals
    pieces: list[_Piece]
    """Of the files that are one document, which may go on in the next batch."""


def _place(record: Document, entity: Entity) -> Place:
    text, start, end = record.text, entity.start, entity.end
    line = (record.line or 1) + (0 if isinstance(record, Row) else text.count("\n", 0, start))
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return Place(record.file or "", line, start, before, entity.text, after)


@dataclass(frozen=True)
class NameCounter:
    tagger: Tagger
    left_out: frozenset[str]
    """Labels."""
    aliases: Mapping[str, str]
    with_places: bool

    @classmethod
    def load(
        cls, settings: TaggerSettings, workspace: Workspace, *, with_places: bool = False
    ) -> "NameCounter":
        tagger = Tagger.load(settings, workspace)
        left_out = frozenset([IGNORED, *(_NO_NAMES if settings.labels is None else ())])
        return cls(
            tagger, left_out, read_aliases(Path(settings.names)) if settings.names else {}, with_places
        )

    def count_texts(self, texts: Iterable[str | None]) -> Ranking:
        """Each text is a document."""
        totals = Totals()
        for document in self.tagger.stream(texts):
            self._add(totals, self._piece([document]))
        return totals.ranked(self.aliases)

    def count_files(
        self, paths: Sequence[Path], options: InputOptions, workers: int | None, report: Report | None = None
    ) -> tuple[Ranking, Tally]:
        """A row of a table is a document, and so is any other file."""
        run, totals = Run(self.tagger, Blocks(paths, options.for_reading()), workers, report), Totals()

        def pieces_of(counted: _Counted) -> list[_Piece]:
            totals.update(counted.rows)
            return counted.pieces

        with closing(run.map(self._count_batch)) as batches:
            for _, pieces in groupby(chain.from_iterable(map(pieces_of, batches)), attrgetter("document")):
                whole = next(pieces)
                for piece in pieces:  # noqa: B031
                    whole.update(piece)
                self._add(totals, whole)
        return totals.ranked(self.aliases), run.tally

    def _count_batch(self, records: list[Document]) -> _Counted:
        self.tagger.annotate(records)
        counted = _Counted(Totals(), [])
        for _, some in groupby((each for each in records if each.entities), attrgetter("file", "group")):
            if isinstance((alike := list(some))[0], Row):
                for row in alike:
                    self._add(counted.rows, self._piece([row]))
            else:
                counted.pieces.append(self._piece(alike))
        return counted

    def _add(self, totals: Totals, whole: _Piece) -> None:
        totals.add(whole.mentions, whole.places, self.aliases)

    def _names_in(self, record: Document) -> Iterator[Entity]:
        for entity in record.entities:
            if (label := _canonical(entity.label)) not in self.left_out:
                yield entity if label == entity.label else entity._replace(label=label)

    def _piece(self, records: list[Document]) -> _Piece:
        piece = _Piece((records[0].file, records[0].group))
        for record in records:
            piece.mentions.add(record.text, self._names_in(record))
            for entity in self._names_in(record) if self.with_places else ():
                if len(places := piece.places.setdefault(mention_of(record.text, entity), [])) < MOST_PLACES:
                    places.append(_place(record, entity))
        return piece
