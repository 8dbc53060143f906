"""How a model cuts text into units and sentences, in training and in tagging alike."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nertool.text.align import compose
from nertool.text.arrays import ranges
from nertool.text.batch import Batch
from nertool.text.kinds import PARTING
from nertool.text.sentences import sentence_starts
from nertool.text.tokens import Token
from nertool.text.units import Units, joined_spans, syllable_units, token_units, word_units

_GUESSED = ("NNP", "NA")  # a proper noun, and a word that could not be analysed
_SYLLABLE_OR_RUN = re.compile(r"[가-힣]|[ᄀ-ᅞ][ᅡ-ᇿ]+|[^가-힣ᄀ-ᅞ\s]+")


class Splitter(NamedTuple):
    lang: str
    unit: str
    whole_tokens: bool = False
    """Whether a corpus's tokens are the units. Otherwise its text is cut and analysed as raw text is."""
    spells_names: bool = False
    """Whether the morphemes that an analyser only guesses at are cut into syllables."""

    def units(self, batch: Batch, cuts: np.ndarray | None = None) -> Units:
        """Words are also cut at the offsets `cuts`, so that an annotation is never lost inside one."""
        chars, tokens = batch.chars, batch.tokens
        if self.unit == "syllable":
            return syllable_units(chars)
        if self.unit == "morpheme":
            morphemes = _morphemes(batch.texts, tokens if self.whole_tokens else None)
            if self.spells_names:
                morphemes = list(map(_with_names_spelt, batch.texts, morphemes))
            units = token_units(chars.origins, morphemes)
            parted = units.starts.searchsorted(chars.starts[chars.gaps[:-1] == PARTING])
            np.maximum.at(units.gaps, parted, PARTING)
            return units
        if not tokens:
            return word_units(chars, cuts)
        given = joined_spans(chars.origins, tokens)
        cuts = given if cuts is None else np.concatenate([given, cuts])
        return word_units(chars, cuts, given if self.whole_tokens else None)

    def sentence_starts(self, batch: Batch, units: Units) -> np.ndarray:
        """A text that comes in tokens is one sentence already."""
        starts = sentence_starts(units, korean=self.lang == "ko")
        if batch.tokens and self.unit != "syllable":
            given = np.array([bool(some) for some in batch.tokens])
            inside = ranges(units.bounds[:-1][given], np.diff(units.bounds)[given])
            starts[inside] = units.gaps[inside] >= PARTING
        return starts

    def inside_tokens(self, batch: Batch, units: Units) -> np.ndarray | None:
        """True for each unit that goes on with a given token, where no entity may start or end."""
        if not batch.tokens or self.unit != "word":
            return None
        first, last = units.starts.searchsorted(joined_spans(units.origins, batch.tokens).T)
        inside = np.zeros(len(units) + 1, bool)
        inside[ranges(first + 1, (last - first - 1).clip(min=0))] = True
        return inside


def _with_names_spelt(text: str, morphemes: Sequence[Token]) -> Sequence[Token]:
    """An analyser reads `서울로` or `로마 교황청` as one proper noun, though an entity ends inside it."""
    units = []
    for each in morphemes:
        written = text[each.start : each.end]
        if each.pos in _GUESSED and compose(written) == each.form:
            units += [
                Token(compose(part[0]), each.start + part.start(), each.start + part.end(), each.pos)
                for part in _SYLLABLE_OR_RUN.finditer(written)
            ]
        else:
            units.append(each)
    return units


def _morphemes(
    texts: Sequence[str], tokens: Sequence[Sequence[Token] | None] | None
) -> list[Sequence[Token]]:
    """The given morphemes, and an analyser's for the texts that have none."""
    given = [some if some and some[0].pos else None for some in tokens or [None] * len(texts)]
    if all(given):
        return [some or () for some in given]
    from nertool.text.morphemes import analyse

    analysed = iter(analyse([text for text, some in zip(texts, given, strict=True) if not some]))
    return [some or next(analysed) for some in given]
