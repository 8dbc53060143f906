import numpy as np
import pytest

from nertool.features.spelling import ALL_CAPITALS, FIRST_CAPITAL, INNER_CAPITAL, NO_CAPITALS, Spelling
from nertool.features.vector_files import Vectors
from nertool.features.vectors import vector_table
from nertool.text.normalise import normalise
from nertool.text.units import syllable_units


def hashes(words):
    return Spelling.of_words(words.split()).lower.tolist()


def looked_up(listed, asked, *, senna=False, limit=None):
    """The listed word whose vector each asked word gets."""
    names = [*listed.split(), "UNKNOWN"]
    matrix = np.eye(len(names), dtype=np.float32)
    table = vector_table(Vectors(names[:-1], matrix[:-1], unknown=matrix[-1], senna=senna), limit=limit)
    rows = table.values()[Spelling.of_words(asked.split()).vector_rows(table)]
    return " ".join(names[index] for index in rows.argmax(axis=1))


@pytest.mark.parametrize(
    ("words", "capitals"),
    [
        ("lima 42 , 서울", NO_CAPITALS),
        ("NATO U.S. A B2B", ALL_CAPITALS),
        ("Lima Émile Mr.", FIRST_CAPITAL),
        ("iPhone McKay O'Neill", INNER_CAPITAL),
    ],
)
def test_the_four_classes_of_capitals(words, capitals):
    assert set(Spelling.of_words(words.split()).capitals.tolist()) == {capitals}


def test_affixes_and_bigrams_hash_as_the_strings_that_they_are():
    spelling = Spelling.of_words(["Lisbon", "to", "A380"])
    assert spelling.lower.tolist() == hashes("lisbon to a000")
    assert spelling.prefix(3).tolist() == hashes("lis to a00")
    assert spelling.suffix(3).tolist() == hashes("bon to 000")
    syllables = Spelling(syllable_units(normalise(["부산 역", "앞"])))
    assert syllables.bigrams(-1).tolist() == hashes("▁부 부산 ▁역 ▁앞")
    assert syllables.bigrams(1).tolist() == hashes("부산 산▁ 역▁ 앞▁")


def test_a_word_is_looked_up_as_written_then_in_lower_case_then_with_a_capital():
    found = looked_up("bush Bush US us Lima 1999 2024", "Bush BUSH US Us lima LIMA 1234 123 Quito")
    assert found == "Bush bush US us Lima Lima 1999 UNKNOWN UNKNOWN"


def test_a_limit_keeps_the_first_distinct_words():
    assert looked_up("11 22 a b", "a b", limit=2) == "a UNKNOWN"


def test_senna_lookup_is_in_lower_case_with_each_number_as_one_zero():
    listed = "lima 0 0s b0 0-0 0:0"
    found = looked_up(listed, "LIMA 7 1,250.75 1990s B52 10:30 Quito", senna=True)
    assert found == "lima 0 0 0s b0 0:0 UNKNOWN"
    assert looked_up(listed, "Lima", senna=True) == "lima"
