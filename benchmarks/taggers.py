"""The taggers that are compared. Each reads lines on standard input and writes nertool's JSONL records."""

from typing import NamedTuple

from benchmarks.bench import Bench
from benchmarks.crfsuite_models import crfsuite_model
from benchmarks.processes import nertool, program

NERTOOL = "nertool"


class Tool(NamedTuple):
    name: str
    command: list[str]
    characters: int
    """How much text it is timed on: several seconds' worth."""


def tag_command(*options: object, workers: int = 1) -> list[str]:
    return nertool("tag", "--model", "builtin", "--workers", workers, *options)


SPACY_SMALL = Tool("spaCy small", program("spacy_tag", "en_core_web_sm"), 400_000)


def tools(bench: Bench, lang: str) -> list[Tool]:
    """nertool, and then the peers that have the language."""
    characters = 10_000_000 if lang == "en" else 2_500_000
    both_languages = [
        Tool(NERTOOL, tag_command(), characters),
        Tool("CRFsuite", program("crfsuite_tag", lang, crfsuite_model(bench, lang)), characters),
    ]
    english_only = [
        SPACY_SMALL,
        Tool("spaCy large", program("spacy_tag", "en_core_web_lg"), 300_000),
        Tool("spaCy transformer", program("spacy_tag", "en_core_web_trf"), 20_000),
        Tool("bert-base-NER", program("bert_tag"), 25_000),
    ]
    korean_only = [Tool("spaCy large", program("spacy_tag", "ko_core_news_lg"), 100_000)]
    return both_languages + (english_only if lang == "en" else korean_only)
