"""The same lines in other shapes and input formats."""

import csv
import io
import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator


def short_lines(lines: list[str]) -> list[str]:
    """Distinct lines of four words."""
    words = " ".join(lines).split()
    return list(dict.fromkeys(" ".join(words[start : start + 4]) for start in range(0, len(words), 4)))


def articles(lines: list[str]) -> list[str]:
    return [" ".join(lines[start : start + 30]) for start in range(0, len(lines), 30)]


def one_unpunctuated_line(lines: list[str]) -> list[str]:
    return [" ".join(re.findall(r"\w+", " ".join(lines)))]


def nfd(lines: list[str]) -> Iterator[str]:
    return (unicodedata.normalize("NFD", line) for line in lines)


def paragraphs(lines: list[str]) -> Iterator[str]:
    return (textwrap.fill(line, break_long_words=False, break_on_hyphens=False) + "\n" for line in lines)


def jsonl(lines: list[str]) -> Iterator[str]:
    return (json.dumps({"id": number, "text": line}, ensure_ascii=False) for number, line in enumerate(lines))


def csv_rows(lines: list[str]) -> list[str]:
    content = io.StringIO()
    csv.writer(content).writerows([("id", "text"), *enumerate(lines)])
    return content.getvalue().splitlines()


def conll(lines: list[str]) -> Iterator[str]:
    """A token and a tag on each row, and a blank row after each sentence."""
    for line in lines:
        for sentence in re.split(r"(?<=[.?!]) ", line):
            yield "".join(f"{token}\tO\n" for token in re.findall(r"\w+|\S", sentence))
