import random

import pytest

from nertool.features.gazetteer import gazetteer_marks, gazetteer_table
from nertool.features.gazetteer_files import TYPES
from nertool.features.spelling import Spelling
from nertool.text.normalise import normalise
from nertool.text.units import syllable_units, word_units


def brute_force(words, may_start, names, short):
    """The marks of one type for one text. Names are lists of words or syllables."""
    marks = [0] * len(words)
    for first in may_start:
        for name in names:
            if len(name) >= short and words[first : first + len(name)] == name:
                marks[first] |= 1 if len(name) == short else 4
                marks[first + len(name) - 1] |= 2 if len(name) == short else 16
                for inside in range(1, len(name) - 1):
                    marks[first + inside] |= 8
    return marks


@pytest.mark.parametrize("seed", range(5))
def test_english_names_match_word_by_word_in_any_case(seed):
    rng, words = random.Random(seed), ["new", "san", "bay", "-"]
    names = {kind: [rng.choices(words, k=rng.randint(1, 4)) for _ in range(5)] for kind in TYPES}
    table = gazetteer_table({kind: [" ".join(name).title() for name in names[kind]] for kind in TYPES}, "en")
    texts = [rng.choices(words, k=rng.randrange(9)) for _ in range(60)]
    units = word_units(normalise([rng.choice([str.upper, str.lower])(" ".join(text)) for text in texts]))
    for kind, marks in zip(TYPES, gazetteer_marks(table, Spelling(units), "en").T, strict=True):
        wanted = [mark for text in texts for mark in brute_force(text, range(len(text)), names[kind], 1)]
        assert marks.tolist() == wanted


@pytest.mark.parametrize("seed", range(5))
def test_korean_names_start_at_a_word_and_end_anywhere_whatever_the_spacing(seed):
    rng = random.Random(seed)
    names = {kind: [rng.choices("부산시", k=rng.randint(1, 4)) for _ in range(5)] for kind in TYPES}
    table = gazetteer_table({kind: list(map("".join, names[kind])) for kind in TYPES}, "ko")
    texts = ["".join(rng.choices("부산시 ", k=rng.randrange(12))) for _ in range(60)]
    marks = gazetteer_marks(table, Spelling(syllable_units(normalise(texts))), "ko")
    for kind, found in zip(TYPES, marks.T, strict=True):
        wanted = []
        for words in map(str.split, texts):
            starts = [len("".join(words[:count])) for count in range(len(words))]
            wanted += brute_force(list("".join(words)), starts, names[kind], 2)
        assert found.tolist() == wanted
