"""The peers' input and output: lines in, and nertool's records out, through the JSON library that it uses."""

import sys
from collections.abc import Iterable, Iterator

from msgspec.json import encode

Span = tuple[int, int, str, float | None]
"""Start, end, label and score."""


def input_lines() -> Iterator[str]:
    return (line.rstrip("\n") for line in sys.stdin)


def write_record(text: str, lang: str, spans: Iterable[Span]) -> None:
    entities = [
        {"text": text[start:end], "label": label, "start": start, "end": end, "score": score}
        for start, end, label, score in spans
    ]
    sys.stdout.buffer.write(encode({"text": text, "lang": lang, "entities": entities}) + b"\n")
