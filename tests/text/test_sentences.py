import random
from itertools import pairwise

import pytest

from nertool.text.normalise import normalise
from nertool.text.sentences import sentence_starts
from nertool.text.units import syllable_units, word_units

ENGLISH = [
    "Rain fell on Leeds. | Roads closed! | Will they open? | Nobody knows.",
    "Dr. Amos Reed of St. Louis met Gov. Hale. | They spoke for 2.5 hours.",
    "The U.S. Senate heard J. K. Amadi of Norvik Corp. on Monday.",
    "“We are done.” | The coach left (in a hurry.) | Fans stayed.",
    '"Why now?" she asked. | "It is late."',
    "Yahoo! said that profit fell.",
    "ana flew to lima. | she came back.",
]
KOREAN = [
    "비가 왔다. | 길이 막혔나? | 그렇다!",
    "2014. 3. 5. 서울에서 J. K. 롤링을 만났다. | 3.5% 올랐다.",
    '그는 "끝났다."고 말했다. | "정말이다." | 모두 놀랐다.',
]


def split(texts, korean):
    units = (syllable_units if korean else word_units)(normalise(texts))
    edges, joined = sentence_starts(units, korean=korean).nonzero()[0], "\n".join(texts)
    return [joined[units.starts[first] : units.ends[last - 1]] for first, last in pairwise(edges)]


@pytest.mark.parametrize("marked", ENGLISH + KOREAN)
def test_news_prose(marked):
    assert split([marked.replace("| ", "")], marked in KOREAN) == marked.split(" | ")


@pytest.mark.parametrize("korean", [False, True])
@pytest.mark.parametrize("gap", ["\t", "\n\n", "<br>"])
def test_what_parts_names_ends_a_sentence(gap, korean):
    assert split([f"it rained{gap}we left"], korean) == ["it rained", "we left"]


@pytest.mark.parametrize("korean", [False, True])
def test_neighbouring_texts_change_nothing(korean):
    rng = random.Random(0)
    texts = ["".join(rng.choices([*'..?")  다', "No", "go"], k=rng.randrange(1, 7))) for _ in range(500)]
    assert split(texts, korean) == [sentence for text in texts for sentence in split([text], korean)]
