"""Which plain text is read by paragraph."""

import os
import random
import textwrap
import warnings

import pytest

from nertool.formats.options import RecordOptions
from nertool.streaming.blocks import Blocks
from nertool.text import source

ENGLISH = "the a ferry harbour left before dawn with Maria Lopez and two crates of maps for northern Oslo"
KOREAN = "박지수는 지난 겨울에 오래 다니던 회사를 떠나 가족과 함께 바다가 보이는 남쪽의 큰 도시 부산으로"


def sentences(words, count, least=6, most=22):
    chance = random.Random(count)
    made = (" ".join(chance.choices(words.split(), k=chance.randint(least, most))) for _ in range(count))
    return [f"{each[0].upper()}{each[1:]}." for each in made]


def paragraphs(words):
    return [" ".join(sentences(words, 3 + number % 7)) for number in range(24)]


def fill(text, width, indent=""):
    """As an editor wraps, with two columns for a syllable."""
    padded = "".join(char + "_" * ("가" <= char <= "힣") for char in text)
    return textwrap.fill(padded, width, initial_indent=indent).replace("_", "")


@pytest.fixture
def read(tmp_path):
    def read(text, copies=1, **options):
        (tmp_path / "a.txt").write_text(text)
        with warnings.catch_warnings(record=True, action="always") as read.said:
            batches = list(Blocks([tmp_path / "a.txt"] * copies, RecordOptions(**options)))
        return [each.text for batch in batches for block in batch for each in block.documents()]

    return read


@pytest.mark.parametrize("words", [ENGLISH, KOREAN], ids=["en", "ko"])
@pytest.mark.parametrize("width", [60, 72, 100])
@pytest.mark.parametrize(("between", "indent"), [("\n\n", ""), ("\n", "    ")])
def test_wrapped_prose_is_read_by_paragraph_and_said_once(read, monkeypatch, words, width, between, indent):
    monkeypatch.setattr(source, "BLOCK_BYTES", 50)
    wrapped = [fill(each, width, indent) for each in paragraphs(words)] * 8
    assert read(between.join(wrapped), copies=2) == wrapped * 2
    assert len(read.said) == 1 and "--input text" in str(read.said[0].message)
    assert read(between.join(wrapped), input="text") == between.join(wrapped).split("\n")


def test_with_no_other_mark_a_short_line_ends_a_paragraph(read):
    wrapped = [fill(each, 72) for each in paragraphs(ENGLISH)]
    wrapped = [each for each in wrapped if len(each.rpartition("\n")[2]) < 55]
    assert read("\n".join(wrapped)) == wrapped


@pytest.mark.parametrize("words", [ENGLISH, KOREAN], ids=["en", "ko"])
@pytest.mark.parametrize("grouped", [False, True])
def test_a_record_a_line_is_never_taken_for_wrapped(read, words, grouped):
    short, long = sentences(words, 300, 9, 12), sentences(words, 300, 20, 30)
    kinds = {
        "sentences": short,
        "headlines": [each[:-1] for each in short],
        "cut at a column": [each[:50] for each in long],
        "cut at a word": [fill(each, 80).partition("\n")[0] for each in long],
        "log": [fill(f"12:{n % 60:02} info {each}", 80).partition("\n")[0] for n, each in enumerate(long)],
    }
    for kind, lines in kinds.items():
        text = "\n".join(line + "\n" * (grouped and n % 6 == 0) for n, line in enumerate(lines))
        assert read(text) == text.split("\n"), kind
        assert not read.said


def test_a_pipe_that_stays_open_is_answered_by_line(tmp_path):
    text = "\n\n".join(fill(each, 72) for each in paragraphs(ENGLISH))
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDWR), "w") as pipe:
        print(text, file=pipe, flush=True)
        (block,) = next(iter(Blocks([tmp_path / "pipe"], RecordOptions())))
    assert [each.text for each in block.documents()] == text.split("\n")
