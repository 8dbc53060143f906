"""The speed and memory of `count` and `redact`, beside `tag` and Presidio.

Speed is characters per CPU second, net of start-up, with one worker. Each line of news and Wikipedia is a
JSONL record, and so a document; or else all are one text file, which is one document. Presidio reads the
start of the same records. The last column is the peak memory on the same records four times over, against
once: it has no new names.
"""

import json
from pathlib import Path

from benchmarks.bench import Bench, write_lines
from benchmarks.processes import Command, nertool, net_seconds, run
from benchmarks.results import Row, Table
from benchmarks.sections.hiding import PRESIDIO
from benchmarks.texts import LANGUAGES, ONE_LINE, sample

_CHARACTERS = {"en": 6_000_000, "ko": 1_500_000}
_PRESIDIO_CHARACTERS = 200_000


def _used(command: Command, lines: list[str], form: str, folder: str) -> tuple[float, float]:
    written = (json.dumps({"text": line}, ensure_ascii=False) if form == "jsonl" else line for line in lines)
    usage = run(command, write_lines(Path(folder, "input"), written))
    return usage.cpu, usage.megabytes


def _speed(command: Command, lang: str, lines: list[str], form: str, folder: str) -> tuple[float, float]:
    """With the peak memory."""
    (start_up, _), (seconds, megabytes) = (
        _used(command, each, form, folder) for each in ([ONE_LINE[lang]], lines)
    )
    return sum(map(len, lines)) / net_seconds(seconds, start_up), megabytes


def _rows(bench: Bench, lang: str, form: str, folder: str) -> list[Row]:
    lines, rows, speeds = sample(bench, lang, _CHARACTERS[lang]), [], {}
    for name in ("tag", "count", "redact"):
        command = nertool(name, "--model", "builtin", "--workers", 1, "--input", form)
        speeds[name], megabytes = _speed(command, lang, lines, form, folder)
        row: Row = {
            "Language": LANGUAGES[lang],
            "Input": form,
            "Tool": f"`{name}`",
            "Characters/s": speeds[name],
        }
        row |= {"Share of `tag`'s": speeds[name] / speeds["tag"], "Peak MB": megabytes}
        if name != "tag" and lang == "en" and form == "jsonl":
            row["Growth"] = _used(command, 4 * lines, form, folder)[1] / megabytes
        rows.append(row)
    if lang == "en" and form == "jsonl":
        speed, megabytes = _speed(PRESIDIO, lang, sample(bench, lang, _PRESIDIO_CHARACTERS), form, folder)
        rows[-1]["Against Presidio"] = speeds["redact"] / speed
        rows.append(
            {
                "Language": "English",
                "Input": form,
                "Tool": "Presidio",
                "Characters/s": speed,
                "Peak MB": megabytes,
            }
        )
    return rows


def measure(bench: Bench) -> list[Table]:
    with bench.scratch() as folder:
        rows = [
            row
            for lang in LANGUAGES
            for form in ("jsonl", "text")
            for row in _rows(bench, lang, form, folder)
        ]
    return [Table("Counting and redacting", rows)]
