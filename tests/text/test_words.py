import random
from itertools import pairwise

import pytest

from nertool.document import Entity
from nertool.text.units import word_tokens

CASES = {
    "Mr. Okafor joined AT&T Inc. in Jan. 2019.": "Mr. Okafor joined AT&T Inc. in Jan. 2019 .",
    "The U.S. and the U.K. agreed.": "The U.S. and the U.K. agreed .",
    "She left for the U.S.": "She left for the U.S.",
    "J. R. Whitlow won't run.": "J. R. Whitlow won't run .",
    "O’Neill’s firm, Lima-based, grew.": "O’Neill ’s firm , Lima - based , grew .",
    "They're the players' agents.": "They 're the players ' agents .",
    "It is Ana's.": "It is Ana 's .",
    "Sales rose 3.5% to $1,200 at 10:30.": "Sales rose 3.5 % to $ 1,200 at 10:30 .",
    '"Wait...no!" (she said)': '" Wait ... no ! " ( she said )',
    "See example.com/news today": "See example.com / news today",
    "He left Paris.Then it rained": "He left Paris . Then it rained",
    "Leeds--a city—won": "Leeds -- a city — won",
    "Haas2,4 tried H2O, B12 and iPhone15": "Haas 2,4 tried H2O , B12 and iPhone 15",
    "Quito³ and Ghent† use Velcro®, Lycra™.": "Quito and Ghent use Velcro , Lycra .",
    "It covers 40 km² or so": "It covers 40 km² or so",
    "<i>Ghent</i>&nbsp;and M&amp;S": "Ghent and M&amp;S",
    "We chose plan B.": "We chose plan B .",
    "Google이 東京에😀": "Google 이 東京 에 😀",
    "Zu\u0308\u200brich\x00Bern": "Zu\u0308\u200brich Bern",
}


@pytest.mark.parametrize(("text", "words"), CASES.items())
def test_news_prose(text, words):
    assert [token.form for token in word_tokens([text])[0]] == words.split(" ")


def test_an_entity_that_ends_inside_a_word_cuts_it():
    (tokens,) = word_tokens(["a Limabased firm"], [[Entity("Lima", "LOC", 2, 6)]])
    assert [token.form for token in tokens] == ["a", "Lima", "based", "firm"]


def test_words_cover_all_but_spaces_whatever_the_neighbouring_texts():
    rng = random.Random(0)
    pieces = [*"aAs1...'',:&-  ", "Mr", "re", "서", "😀", "e\u0301"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(1500)]
    for text, tokens in zip(texts, word_tokens(texts), strict=True):
        assert "".join(token.form for token in tokens) == text.replace(" ", "")
        assert all(left.end <= right.start for left, right in pairwise(tokens))
        assert tokens == word_tokens([text])[0], text
