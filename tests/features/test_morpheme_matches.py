import random

import numpy as np
import pytest

from nertool.features.hashing import UNKNOWN
from nertool.features.morpheme_matches import match_morphemes
from nertool.features.spelling import Spelling
from nertool.features.vector_files import Vectors
from nertool.features.vectors import vector_table
from nertool.text.normalise import normalise
from nertool.text.units import syllable_units


@pytest.mark.parametrize("seed", range(5))
def test_each_syllable_gets_the_longest_morphemes_of_its_word(seed):
    rng = random.Random(seed)
    known = sorted({"".join(rng.choices("부산시", k=rng.randint(1, 4))) for _ in range(20)})
    table = vector_table(Vectors(known, np.ones((len(known), 2), np.float32)))
    row_of = dict(zip(known, Spelling.of_words(known).vector_rows(table).tolist(), strict=True))
    texts = ["".join(rng.choices("부산시부산시 ", k=rng.randrange(14))) for _ in range(40)]

    wanted = []
    for word in " ".join(texts).split():
        spans = [(i, j) for i in range(len(word)) for j in range(i + 1, len(word) + 1) if word[i:j] in row_of]
        spans.sort(key=lambda span: span[0] - span[1])
        for at in range(len(word)):
            starting = next((word[i:j] for i, j in spans if i == at), "")
            ending = next((word[i:j] for i, j in spans if j == at + 1), "")
            covering, place = next(((word[i:j], at - i) for i, j in spans if i <= at < j), ("", 0))
            rows = [row_of.get(each, UNKNOWN) for each in (starting, ending, covering)]
            wanted.append([*rows, len(starting) * 8 + len(ending), len(covering) * 8 + place])
    found = match_morphemes(table, Spelling(syllable_units(normalise(texts))))
    assert np.column_stack(found).tolist() == wanted
