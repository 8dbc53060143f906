"""The units that a model tags: words, syllables or morphemes."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Protocol

import numpy as np
from msgspec import Struct

from nertool.text.kinds import BLANK, BREAK, JOINED
from nertool.text.normalise import Characters, normalise
from nertool.text.tokens import Token
from nertool.text.words import word_starts

DEFAULT_UNITS = {"en": "word", "ko": "syllable"}


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Units(Struct):
    """The units of several texts, end to end."""

    chars: Characters
    edges: np.ndarray
    """Unit `i` is spelt by the characters from `edges[i]` up to `edges[i + 1]`."""
    starts: np.ndarray
    ends: np.ndarray
    """Each unit's span in the joined texts."""
    gaps: np.ndarray
    """What stands before each unit, and a last BREAK."""
    origins: np.ndarray
    bounds: np.ndarray
    """Text `i` starts at `origins[i]` and holds the units from `bounds[i]` up to `bounds[i + 1]`."""
    pos: list[str] | None = None

    def __len__(self) -> int:
        return len(self.starts)


def joined_spans(origins: np.ndarray, spans: Sequence[Sequence[Span] | None]) -> np.ndarray:
    """The spans of each text as rows of start and end in the joined texts."""
    offsets = chain.from_iterable((span.start, span.end) for some in spans for span in some or ())
    shifts = np.repeat(origins, [len(some or ()) for some in spans])
    return np.fromiter(offsets, np.int64).reshape(-1, 2) + shifts[:, None]


def units_at(chars: Characters, edges: np.ndarray) -> Units:
    starts, ends = chars.starts.take(edges[:-1]), chars.ends.take(edges[1:] - 1)
    bounds = edges.searchsorted(chars.bounds)
    return Units(chars, edges, starts, ends, chars.gaps.take(edges), chars.origins, bounds)


def syllable_units(chars: Characters) -> Units:
    edges = np.arange(len(chars.codes) + 1)
    return Units(chars, edges, chars.starts, chars.ends, chars.gaps, chars.origins, chars.bounds)


def word_units(chars: Characters, cuts: np.ndarray | None = None, whole: np.ndarray | None = None) -> Units:
    """Words, also cut at the offsets `cuts`. The spans `whole` are cut nowhere else."""
    starts = word_starts(chars)
    if whole is not None:
        depth = np.zeros(len(starts) + 1, np.int64)
        first, last = chars.starts.searchsorted(whole.T)
        np.add.at(depth, first[last > first] + 1, 1)
        np.add.at(depth, last[last > first], -1)
        starts &= depth.cumsum()[:-1] == 0
    if cuts is not None:
        starts[chars.starts.searchsorted(cuts.ravel())] = True
    return units_at(chars, starts.nonzero()[0])


def token_units(origins: np.ndarray, tokens: Sequence[Sequence[Token]]) -> Units:
    """One unit a token, spelt by its form and not by the text, as morphemes must be."""
    flat = list(chain.from_iterable(tokens))
    chars = normalise([token.form for token in flat])
    if not np.diff(chars.bounds).all():
        sizes = np.diff(chars.bounds).tolist()
        chars = normalise([token.form if size else "\ufffd" for token, size in zip(flat, sizes, strict=True)])
    starts, ends = joined_spans(origins, tokens).T
    bounds = np.cumsum([0, *map(len, tokens)])
    gaps = np.full(len(flat) + 1, JOINED, np.uint8)
    gaps[1:-1][starts[1:] > ends[:-1]] = BLANK
    gaps[bounds] = BREAK
    chars.gaps[chars.bounds] = gaps
    pos = [token.pos or "" for token in flat]
    return Units(chars, chars.bounds, starts, ends, gaps, origins, bounds, pos)


def unit_spans(units: Units) -> Iterable[list[tuple[int, int]]]:
    """For each text, the start and end of its units."""
    shifts = np.repeat(units.origins, np.diff(units.bounds))
    spans = list(zip((units.starts - shifts).tolist(), (units.ends - shifts).tolist(), strict=True))
    return (spans[first:last] for first, last in pairwise(units.bounds.tolist()))


def word_tokens(texts: Sequence[str], entities: Sequence[Sequence[Span]] | None = None) -> list[list[Token]]:
    """The words and punctuation of each text, also cut where an entity starts or ends."""
    chars = normalise(texts)
    units = word_units(chars, joined_spans(chars.origins, entities) if entities else None)
    return [
        [Token(text[start:end], start, end) for start, end in spans]
        for text, spans in zip(texts, unit_spans(units), strict=True)
    ]
