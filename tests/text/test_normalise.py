import random
import unicodedata

import numpy as np
import pytest

from nertool.text.arrays import owners, ranges
from nertool.text.kinds import BLANK, BREAK, JOINED
from nertool.text.normalise import fold, normalise

# Each way to write a visible character, and what it is read as.
VISIBLE = {char: char for char in "aZ7.-부산美ㅋЖ😀\ud83d\udc00"} | {
    "e\u0301": "é",
    "e\u0323\u0302": "ệ",
    "q\u0301": "q",
    "\u1100\u1161": "가",
    "\u1100\u1161\u11a8": "각",
    "가\u11a8": "각",
    "❤\ufe0f": "❤",
    "’": "'",
    "”": '"',
    "‑": "-",
    "Ａ": "A",
    "\uf90a": "金",
}
SPACES = [*" \r\0\x1b\xa0\u2009\u3000\u3164"]
INVISIBLE = [*"\u200b\u200d\u200e\xad\u2060\ufeff¹†®™"]


@pytest.mark.parametrize("plain", [True, False], ids=["single code points", "marks and invisibles"])
def test_characters_gaps_and_offsets_are_those_the_texts_were_built_from(plain):
    rng = random.Random(0)
    pieces = [
        piece for piece in [*VISIBLE, *SPACES, *INVISIBLE * (not plain)] if len(piece) == 1 or not plain
    ]
    for _ in range(300):
        texts, wanted, origins, bounds = [], [], [], [0]
        for _ in range(rng.randrange(5)):
            origins.append(sum(len(text) + 1 for text in texts))
            text, gap = "", BREAK
            for piece in rng.choices(pieces, k=rng.randrange(8)):
                start, text = origins[-1] + len(text), text + piece
                if piece in VISIBLE:
                    wanted.append((VISIBLE[piece], gap, start, start + len(piece)))
                    gap = JOINED
                elif piece in SPACES and gap == JOINED:
                    gap = BLANK
            texts.append(text)
            bounds.append(len(wanted))
        chars = normalise(texts)
        assert (
            list(zip(map(chr, chars.codes), chars.gaps[:-1], chars.starts, chars.ends, strict=True)) == wanted
        )
        assert (chars.origins.tolist(), chars.bounds.tolist(), chars.gaps[-1]) == (origins, bounds, BREAK)


def test_any_code_points_give_ordered_spans_that_do_not_depend_on_the_neighbours():
    rng = random.Random(1)
    blocks = [
        (0, 0x400),
        (0x1100, 0x1200),
        (0x2000, 0x2200),
        (0xD700, 0xE000),
        (0xFB00, 0x10000),
        (0, 0x110000),
    ]
    texts = [
        "".join(chr(rng.randrange(*rng.choice(blocks))) for _ in range(size % 12)) for size in range(400)
    ]
    together = normalise(texts)
    for index, text in enumerate(texts):
        own, alone = together.select(np.array([index])), normalise([text])
        assert (own.codes.tolist(), own.gaps.tolist()) == (alone.codes.tolist(), alone.gaps.tolist())
        offsets = np.column_stack([alone.starts, alone.ends]).ravel().tolist()
        assert (np.column_stack([own.starts, own.ends]).ravel() - own.origins[0]).tolist() == offsets
        assert [0, *offsets, len(text)] == sorted([0, *offsets, len(text)])
        assert (alone.starts < alone.ends).all()


def test_every_hangul_syllable_and_accented_letter_reads_the_same_in_nfd():
    text = "".join(map(chr, [*range(0xAC00, 0xD7A4), *range(0xC0, 0x180), *range(0x1EA0, 0x1EFA)]))
    assert normalise([unicodedata.normalize("NFD", text)]).codes.tolist() == normalise([text]).codes.tolist()


def test_fold():
    texts = ["  O’Neill\u00a0 ＢＯＵＧＨＴ 42 ", "", "\u200b", "Zu\u0308\u200brich\n서울"]
    assert fold(texts) == ["o'neill bought 00", "", "", "zürich 서울"]
    assert fold([]) == []


def test_ranges_and_owners():
    assert ranges(np.array([5, 9, 2]), np.array([2, 0, 3])).tolist() == [5, 6, 2, 3, 4]
    assert ranges(np.empty(0, int), np.empty(0, int)).tolist() == []
    assert owners(np.array([0, 2, 2, 5]), np.arange(5)).tolist() == [0, 0, 2, 2, 2]
