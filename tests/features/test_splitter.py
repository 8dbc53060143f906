import unicodedata

import pytest

from nertool.document import Document
from nertool.features.splitter import Splitter
from nertool.text.batch import Batch
from nertool.text.tokens import Token
from nertool.text.units import unit_spans

TEXTS = ["Lima-based. Yes", "Lima-based. Yes"]
TOKENS = [[Token("Lima-based", 0, 10), Token(".", 10, 11), Token("Yes", 12, 15)], None]
BATCH = Batch.of([Document(text, tokens=tokens) for text, tokens in zip(TEXTS, TOKENS, strict=True)])


def words(units):
    return [" ".join(TEXTS[0][start:end] for start, end in spans) for spans in unit_spans(units)]


def test_given_tokens_are_cut_as_raw_text_is_but_stay_one_sentence():
    splitter = Splitter("en", "word")
    units = splitter.units(BATCH)
    assert words(units) == ["Lima - based . Yes"] * 2
    assert splitter.inside_tokens(BATCH, units).nonzero()[0].tolist() == [1, 2]
    assert splitter.sentence_starts(BATCH, units).nonzero()[0].tolist() == [0, 5, 9, 10]


def test_whole_tokens_are_the_words():
    units = Splitter("en", "word", whole_tokens=True).units(BATCH)
    assert words(units) == ["Lima-based . Yes", "Lima - based . Yes"]


def test_morphemes_are_spelt_by_their_forms_and_placed_by_their_spans():
    tokens = [[Token("속하", 0, 2, "VV"), Token("ㄴ", 2, 2, "ETM"), Token("곳", 3, 4, "NNG")]]
    units = Splitter("ko", "morpheme", whole_tokens=True).units(
        Batch.of([Document("속한 곳", tokens=tokens[0])])
    )
    assert "".join(map(chr, units.chars.codes)) == "속하ㄴ곳"
    assert list(unit_spans(units)) == [[(0, 2), (2, 2), (3, 4)]]
    assert units.pos == ["VV", "ETM", "NNG"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_an_analysers_guesses_are_spelt_out(form):
    text = unicodedata.normalize(form, "로마 교황청KT는 간")
    size = len(text) - len(unicodedata.normalize(form, "는 간"))
    particle = size + len(unicodedata.normalize(form, "는"))
    tokens = [Token("로마 교황청KT", 0, size, "NNP"), Token("는", size, particle, "JX")]
    tokens.append(Token("가", particle + 1, len(text), "NNP"))
    batch = Batch.of([Document(text, tokens=tokens)])
    (spans,) = unit_spans(Splitter("ko", "morpheme", whole_tokens=True, spells_names=True).units(batch))
    pieces = [unicodedata.normalize("NFC", text[start:end]) for start, end in spans]
    assert pieces == ["로", "마", "교", "황", "청", "KT", "는", "간"]
