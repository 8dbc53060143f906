"""From units to the rows that a network reads."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nertool.features.gazetteer import gazetteer_marks, kind_marks
from nertool.features.gazetteer_files import TYPES
from nertool.features.hashing import PADDING, column_hashes, salted
from nertool.features.morpheme_matches import MorphemeMatches, match_morphemes
from nertool.features.spelling import Spelling
from nertool.features.tables import Table
from nertool.text.kinds import NEWLINE, WIDE
from nertool.text.units import Units

GAZETTEER, KINDS, VECTORS = "gazetteer", "kinds", "vectors"
_FEW_UNITS = 200


class Column(NamedTuple):
    """One feature of each unit, and the table that it is looked up in."""

    feature: str
    table: str


class Features:
    """The features of some units, each worked out at most once."""

    def __init__(self, units: Units, tables: Mapping[str, Table], lang: str) -> None:
        self.spelling, self._tables, self._lang = Spelling(units), tables, lang
        self._marked: dict[str, np.ndarray] = {}

    def _marks(self, table: str) -> np.ndarray:
        if table not in self._marked:
            self._marked[table] = gazetteer_marks(self._tables[table], self.spelling, self._lang)
        return self._marked[table]

    @cached_property
    def _morphemes(self) -> MorphemeMatches:
        return match_morphemes(self._tables[VECTORS], self.spelling)

    def _numbers(self, feature: str) -> np.ndarray | None:
        """For a feature that has only a few values."""
        spelling = self.spelling
        match feature.split("-"):
            case ["capitals"]:
                return spelling.capitals
            case ["shape"]:
                return spelling.shape()
            case ["spacing"]:
                return spelling.spacing * 16 + spelling.units.chars.kinds.take(spelling.first)
            case ["gap"]:
                gaps = spelling.units.gaps[:-1]
                return gaps * ((gaps == WIDE) | (gaps == NEWLINE))
            case ["listed", kind]:
                return self._marks(GAZETTEER)[:, TYPES.index(kind)]
            case ["listed", number, slot]:
                return self._marks(f"{GAZETTEER}-{number}")[:, int(slot)]
            case ["kind"]:
                return kind_marks(self._tables[KINDS], spelling)
            case ["morpheme", part]:
                return getattr(self._morphemes, part)
        return None

    def hashes(self, feature: str) -> np.ndarray:
        if (numbers := self._numbers(feature)) is not None:
            return salted(0, numbers)
        spelling = self.spelling
        match feature.split("-"):
            case ["lower"]:
                return spelling.lower
            case ["prefix", size]:
                return spelling.prefix(int(size))
            case ["suffix", size]:
                return spelling.suffix(int(size))
            case ["bigram", side]:
                return spelling.bigrams(1 if side == "right" else -1)
            case ["pos"] | ["pos", "common"]:
                return spelling.pos(proper=feature == "pos")
        raise ValueError(feature)

    def rows(self, column: Column) -> np.ndarray:
        table = self._tables[column.table]
        match column.feature.split("-"):
            case ["word"]:
                return self.spelling.vector_rows(table)
            case ["morpheme", "starting" | "ending" | "covering" as part]:
                return getattr(self._morphemes, part)
        if (numbers := self._numbers(column.feature)) is not None:
            return table.index.of_numbers.take(numbers)
        return table.index.find(self.hashes(column.feature))


class Featuriser(NamedTuple):
    lang: str
    columns: Sequence[Column]
    tables: dict[str, Table]

    def ids(self, units: Units) -> np.ndarray:
        """[column, unit]: each feature's row in its table, and a last unit of padding."""
        features = Features(units, self.tables, self.lang)
        ids = np.full((len(self.columns), len(units) + 1), PADDING, np.int32)
        for row, column in zip(ids, self.columns, strict=True):
            row[:-1] = features.rows(column)
        return ids

    def inputs(self, ids: np.ndarray) -> np.ndarray:
        """The rows that `ids` names, joined as bytes. It is [column, ...], for all columns or the first."""
        tables = (self.tables[column.table] for column in self.columns)
        parts = [part for table, rows in zip(tables, ids, strict=False) for part in table.unpack(rows)]
        return np.concatenate(parts, axis=-1)

    def distinct_ids(self, units: Units) -> tuple[np.ndarray, np.ndarray]:
        """The different columns of `ids`, and which of them each unit has. Most words are alike."""
        ids = self.ids(units)
        if len(units) < _FEW_UNITS:
            return ids, np.arange(ids.shape[1])
        hashes, kinds = np.unique(column_hashes(ids), return_inverse=True)
        examples = np.empty(len(hashes), np.intp)
        examples[kinds] = np.arange(len(kinds))
        return ids.take(examples, axis=1), kinds

    def scaling(self, columns: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The scale and offset that turn `inputs` into numbers."""
        tables = [self.tables[column.table] for column in self.columns[:columns]]
        return np.hstack([table.scale for table in tables]), np.hstack([table.offset for table in tables])
