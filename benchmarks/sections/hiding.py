"""What `nertool redact` and Presidio hide, with their default settings.

Both write a `*` for each character, so offsets stay. A span is wholly hidden if none of its letters or digits
is left. A title such as `Mr` is no part of a name. ko-pii lists strings, and one is hidden if all its
occurrences are. An ordinary word is a run of letters and digits in no entity of Worldwide's. Its articles
quote URLs, which it does not mark and which are meant to be hidden, so the share is given without and with
their pieces.
"""

import json
import lzma
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.bench import Bench, write_lines
from benchmarks.processes import Command, nertool, output_of, program
from benchmarks.results import Row, Table

REDACT = nertool("redact", "--model", "builtin", "--workers", 1, "--input", "jsonl", "--style", "mask")
PRESIDIO = program("presidio_redact")
_TITLE = re.compile(r"(?:(?:Mr|Mrs|Ms|Miss|Dr|Prof|Professor|Sir|Judge|Lord|Lady)\.?\s+)*")
_URL = re.compile(r"(?:https?://|www\.)\S+")
Verdicts = Iterator[tuple[str, bool]]
"""A kind, and whether one of them was treated as it should be."""


def _is_hidden(piece: str) -> bool:
    return not any(map(str.isalnum, piece))


def _by_offsets(record: dict[str, Any], masked: str) -> Verdicts:
    for each in record["entities"]:
        title = (
            _TITLE.match(record["text"], each["start"], each["end"]) if each["label"] == "PERSON" else None
        )
        yield each["label"], _is_hidden(masked[title.end() if title else each["start"] : each["end"]])


def _by_strings(record: dict[str, Any], masked: str) -> Verdicts:
    for each in record["pii"]:
        if places := [found.span() for found in re.finditer(re.escape(each["text"]), record["text"])]:
            yield each["type"], all(_is_hidden(masked[start:end]) for start, end in places)


def _ordinary_words(record: dict[str, Any], masked: str) -> Verdicts:
    marked = {at for each in record["entities"] for at in range(each["start"], each["end"])}
    in_urls = {at for url in _URL.finditer(record["text"]) for at in range(*url.span())}
    for word in re.finditer(r"\w+", record["text"]):
        if marked.isdisjoint(range(*word.span())):
            is_kept = masked[word.start() : word.end()] == word[0]
            yield "ordinary words kept, with URLs", is_kept
            if word.start() not in in_urls:
                yield "ordinary words kept", is_kept


_SETS = {
    "en/presidio": (
        _by_offsets,
        "PERSON ORGANIZATION STREET_ADDRESS PHONE_NUMBER EMAIL_ADDRESS CREDIT_CARD US_SSN",
    ),
    "en/tab": (_by_offsets, "PERSON ORG LOC"),
    "ko/pii": (_by_strings, "PERSON ADDRESS PHONE EMAIL CARD RRN"),
    "en/worldwide": (_ordinary_words, ""),
}


def _shares(bench: Bench, name: str, command: Command) -> dict[str, float]:
    with lzma.open(bench.data / name / "test.jsonl.xz") as file:
        records = [json.loads(line) for line in file]
    records = records[: bench.scaled(len(records))]
    with bench.scratch() as folder:
        source = write_lines(
            Path(folder, "texts.jsonl"), (json.dumps({"text": each["text"]}) for each in records)
        )
        lines = output_of(command, source).split("\n")[:-1]
    (judge, kinds), verdicts = _SETS[name], defaultdict(list)
    for record, line in zip(records, lines, strict=True):
        if len(masked := json.loads(line)["text"]) != len(record["text"]):
            raise RuntimeError(f"Masking changed the length of a text of {name}.")
        for kind, is_right in judge(record, masked):
            verdicts[kind].append(is_right)
    return {kind: 100 * fmean(verdicts[kind]) for kind in kinds.split() or verdicts if verdicts[kind]}


def measure(bench: Bench) -> list[Table]:
    rows: list[Row] = []
    for name in _SETS:
        theirs = _shares(bench, name, PRESIDIO) if name.startswith("en") else {}
        for kind, share in _shares(bench, name, REDACT).items():
            rows.append(
                {"Test set": name, "Kind": kind, "nertool, %": share, "Presidio, %": theirs.get(kind)}
            )
    return [Table("Wholly hidden, or kept", rows)]
