"""All that a student learns from, kept on disk and drawn anew each epoch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import BinaryIO

import msgspec
import numpy as np

from nertool.digests import digest
from nertool.document import Document
from nertool.features.featuriser import Featuriser
from nertool.features.splitter import Splitter
from nertool.text.kinds import BLANK, LOWER, NEWLINE, UPPER
from nertool.training.examples import Annotated, Examples, annotate
from nertool.training.swaps import NameSwapper

_CHUNK_CHARACTERS = 1_000_000
_AS_WRITTEN = 0
_BROKEN_LINES = 0.005  # of the spaces, so that a line break alone does not end a name
_DECODER = msgspec.msgpack.Decoder(list[Document])


class TargetStore:
    """Articles with their weighted spans, in a file. Only an index of them is in memory."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._offsets = file, [0]
        self.shares: list[float] = []
        self.sizes: list[int] = []
        """How often each article is shown in an epoch, and its characters."""
        self.digest = ""

    def add(self, documents: Sequence[Document], share: float, plain: float = 1) -> None:
        """`plain` is a further factor on the share of an article that has no likely entity."""
        records, known = [], len(self.shares)
        for _, sentences in groupby(documents, lambda document: document.group or object()):
            article = [replace(each, file=None, extra=None) for each in sentences]
            is_plain = all((entity.score or 1) < 0.2 for each in article for entity in each.entities)
            records.append(msgspec.msgpack.encode(article))
            self._offsets.append(self._offsets[-1] + len(records[-1]))
            self.shares.append(share * plain if is_plain else share)
            self.sizes.append(sum(len(each.text) for each in article))
        self._file.writelines(records)
        self.digest = digest(self.digest, records, self.shares[known:])

    def article(self, index: int) -> list[Document]:
        self._file.seek(self._offsets[index])
        return _DECODER.decode(self._file.read(self._offsets[index + 1] - self._offsets[index]))

    def chunks(self) -> Iterator[list[Document]]:
        """Everything that is ever shown, once."""
        shown = np.flatnonzero(self.shares)
        for some in np.array_split(shown, sum(self.sizes) // _CHUNK_CHARACTERS + 1):
            yield [document for index in some.tolist() for document in self.article(index)]


def _recased(annotated: Annotated, kinds_by_text: np.ndarray) -> Annotated:
    """Some texts all in lower case or capitals. Features tell case by the kinds of character alone."""
    chars = annotated.units.chars
    wanted = np.repeat(kinds_by_text, np.diff(chars.bounds))
    changes = ((chars.kinds == LOWER) | (chars.kinds == UPPER)) & (wanted != _AS_WRITTEN)
    chars = msgspec.structs.replace(chars, kinds=np.where(changes, wanted, chars.kinds).astype(np.uint8))
    return annotated._replace(units=msgspec.structs.replace(annotated.units, chars=chars))


def _with_line_breaks(annotated: Annotated, generator: np.random.Generator) -> Annotated:
    gaps = annotated.units.gaps
    gaps[(gaps == BLANK) & (generator.random(len(gaps)) < _BROKEN_LINES)] = NEWLINE
    return annotated


@dataclass
class StudentData:
    store: TargetStore
    splitter: Splitter
    labels: Sequence[str]
    featuriser: Featuriser
    swapper: NameSwapper
    lower_share: float
    upper_share: float

    def __post_init__(self) -> None:
        self.chunk_count = int(np.dot(self.store.shares, self.store.sizes) // _CHUNK_CHARACTERS) + 1

    def draw(self, generator: np.random.Generator) -> Iterator[Examples]:
        shares = np.outer([1, self.lower_share, self.upper_share], self.store.shares)
        repeats = (shares + generator.random(shares.shape)).astype(np.int64)
        drawn = generator.permutation(np.repeat(np.arange(shares.size), repeats.ravel()))
        copies = self.swapper.copies(generator)
        for number, some in enumerate(np.array_split(drawn, self.chunk_count)):
            documents = copies[number :: self.chunk_count]
            kinds = [_AS_WRITTEN] * len(documents)
            for case, index in zip(*np.divmod(some, shares.shape[1]), strict=True):
                documents += self.store.article(int(index))
                kinds += [(_AS_WRITTEN, LOWER, UPPER)[case]] * (len(documents) - len(kinds))
            if documents:
                annotated = _recased(annotate(documents, self.splitter, self.labels), np.array(kinds))
                yield Examples.of(_with_line_breaks(annotated, generator), self.featuriser)
