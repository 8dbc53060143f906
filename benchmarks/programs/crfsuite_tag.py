"""Tag lines with CRFsuite: `crfsuite_tag LANG MODEL`.

English has words, affixes and shapes; Korean has the syllable 1- to 3-grams within two places. Features are
lists of strings, the quickest form that python-crfsuite takes. A score is the least marginal in the span.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache

import pycrfsuite

from benchmarks.programs.records import Span, input_lines, write_record

# As CoNLL03 is tokenised: initials, titles, numbers and compounds are whole, and a possessive is apart.
_TOKEN = re.compile(
    r"(?:[A-Za-z]\.){2,}|(?:[A-Z]|Mrs?|Ms|Dr|St|Co|Corp|Inc|Ltd)\.|\d+(?:[.,:/]\d+)+"
    r"|['’]s\b|\w+(?:(?:[-&]|['’](?!s\b))\w+)*|\S"
)


@lru_cache(maxsize=100_000)
def _shape(word: str) -> str:
    kinds = "".join("X" if c.isupper() else "x" if c.islower() else "d" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1\1", kinds)


def english_features(words: Sequence[str]) -> list[list[str]]:
    lower = ["<s>", "<s>", *map(str.lower, words), "</s>", "</s>"]
    shapes = ["<s>", *map(_shape, words), "</s>"]
    return [
        [
            "bias",
            "w=" + word,
            "p3=" + word[:3],
            "s3=" + word[-3:],
            "s2=" + word[-2:],
            "w-2=" + lower[i],
            "w-1=" + lower[i + 1],
            "w+1=" + lower[i + 3],
            "w+2=" + lower[i + 4],
            "h-1=" + shapes[i],
            "h=" + shapes[i + 1],
            "h+1=" + shapes[i + 2],
        ]
        for i, word in enumerate(lower[2:-2])
    ]


def korean_features(text: str) -> list[list[str]]:
    s = f"^^{text}$$"
    return [
        [
            "a" + s[i],
            "b" + s[i + 1],
            "c" + s[i + 2],
            "d" + s[i + 3],
            "e" + s[i + 4],
            "f" + s[i : i + 2],
            "g" + s[i + 1 : i + 3],
            "h" + s[i + 2 : i + 4],
            "i" + s[i + 3 : i + 5],
            "j" + s[i : i + 3],
            "k" + s[i + 1 : i + 4],
            "l" + s[i + 2 : i + 5],
        ]
        for i in range(len(text))
    ]


def _spans(tagger: pycrfsuite.Tagger, features: list[list[str]]) -> list[Span]:
    """Counted in units."""
    spans: list[Span] = []
    for index, tag in enumerate(tagger.tag(features)):
        if tag == "O":
            continue
        score = round(tagger.marginal(tag, index), 3)
        if tag[0] == "I" and spans and spans[-1][1:3] == (index, tag[2:]):
            first, _, label, least = spans[-1]
            spans[-1] = (first, index + 1, label, min(least or 0, score))
        else:
            spans.append((index, index + 1, tag[2:], score))
    return spans


def _english_spans(tagger: pycrfsuite.Tagger, text: str) -> Iterator[Span]:
    tokens = list(_TOKEN.finditer(text))
    for first, end, label, score in _spans(tagger, english_features([token[0] for token in tokens])):
        yield tokens[first].start(), tokens[end - 1].end(), label, score


def main(lang: str, model: str) -> None:
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    for text in input_lines():
        spans = _english_spans(tagger, text) if lang == "en" else _spans(tagger, korean_features(text))
        write_record(text, lang, spans)


if __name__ == "__main__":
    main(*sys.argv[1:])
