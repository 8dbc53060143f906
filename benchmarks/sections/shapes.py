"""Every shape of input, format and interface, against the headline: lines of raw text to JSONL.

All rows of a language hold the same text, but for ten times the input, a call a line (a tenth) and Spark
(four times). Each is a process of its own on one thread, timed in CPU seconds. The ratio is to the headline's
characters per second, both net of start-up, which is the time on one line. Only the text's characters count,
not a format's markup, and a Hangul syllable is one character in NFD too. Mixed languages are set against the
time that their two parts take apart.

The API and the spaCy component (in a blank pipeline, so with spaCy's tokeniser) build their documents and
write nothing. Spark runs on `local[1]`, reads the file and sums the entities; its time includes the JVM's,
and its start-up is the session and a first job on a little other text. It is left out where there is no Java.
"""

import gzip
import json
import random
import shutil
from pathlib import Path
from typing import NamedTuple

from benchmarks import reshaping
from benchmarks.bench import Bench, write_lines
from benchmarks.processes import net_seconds, output_of, program, run
from benchmarks.results import Row, Table
from benchmarks.taggers import tag_command
from benchmarks.texts import LANGUAGES, one_line_file, sample, sample_file

_CHARACTERS = {"en": 2_000_000, "ko": 500_000}
_SHAPES = {
    "Short lines, of four words": reshaping.short_lines,
    "Articles, of 30 paragraphs a line": reshaping.articles,
    "One line with no punctuation": reshaping.one_unpunctuated_line,
}
_INPUTS = {
    "paragraphs": reshaping.paragraphs,
    "jsonl": reshaping.jsonl,
    "csv": reshaping.csv_rows,
    "conll": reshaping.conll,
}
_FORMATS = ("conll", "inline", "csv", "html")
_INTERFACES = (
    ("API, `stream`", "stream", 1),
    ("API, a call a line", "call", 0.1),
    ("spaCy component", "spacy", 1),
)
_SPARK_SHARE = 4  # a job has a fixed cost of its own


class Timing(NamedTuple):
    name: str
    characters: int
    whole: float
    net: float

    @classmethod
    def of(cls, name: str, lines: list[str], command: list[str], source: Path, start_up: float) -> "Timing":
        seconds = run(command, source).cpu
        return cls(name, sum(map(len, lines)), seconds, net_seconds(seconds, start_up))

    def row(self, headline: float) -> Row:
        return {
            "Case": self.name,
            "Characters read": self.characters,
            "Characters/s": self.characters / self.whole,
            "Characters/s, net": self.characters / self.net,
            "To the headline": self.characters / self.net / headline,
        }


def _command_timings(bench: Bench, lang: str, folder: Path) -> list[Timing]:
    """The headline comes first."""
    lines, plain = sample(bench, lang, _CHARACTERS[lang]), sample_file(bench, lang, _CHARACTERS[lang])
    start_up = min(run(tag_command(), one_line_file(bench, lang)).cpu for _ in range(2))
    reshaped, compressed = folder / "input.txt", folder / "input.txt.gz"

    def timed(name: str, text: list[str], source: Path, *options: object) -> Timing:
        return Timing.of(name, text, tag_command(*options), source, start_up)

    timings = [timed("Headline", lines, plain)]
    shapes = {name: reshape(lines) for name, reshape in _SHAPES.items()}
    shapes["Ten times the input"] = sample(bench, lang, 10 * _CHARACTERS[lang])
    timings += [timed(name, text, write_lines(reshaped, text)) for name, text in shapes.items()]
    if lang == "ko":
        timings.append(timed("NFD", lines, write_lines(reshaped, reshaping.nfd(lines))))
    compressed.write_bytes(gzip.compress(plain.read_bytes()))
    timings.append(timed("A gzip file", lines, plain, compressed))
    for name, rewrite in _INPUTS.items():
        timings.append(
            timed(f"`--input {name}`", lines, write_lines(reshaped, rewrite(lines)), "--input", name)
        )
    return timings + [timed(f"`--format {name}`", lines, plain, "--format", name) for name in _FORMATS]


def _interface_timings(bench: Bench, lang: str) -> list[Timing]:
    timings = []
    for name, interface, share in _INTERFACES:
        command, size = program("api_tag", interface), share * _CHARACTERS[lang]
        start_up = run(command, one_line_file(bench, lang)).cpu
        timings.append(
            Timing.of(name, sample(bench, lang, size), command, sample_file(bench, lang, size), start_up)
        )
    return timings


def _spark_timings(bench: Bench, folder: Path) -> dict[str, Timing]:
    timed, files, warm_up = {}, [], []
    for lang, size in _CHARACTERS.items():
        timed[lang] = sample(bench, lang, _SPARK_SHARE * size)
        files.append(sample_file(bench, lang, _SPARK_SHARE * size))
        warm_up += sample(bench, lang, (_SPARK_SHARE + 0.1) * size)[len(timed[lang]) - 1 :]
    command = program("spark_tag", write_lines(folder / "warm-up.txt", warm_up), *files)
    start_up, *seconds = json.loads(output_of(command))
    return {
        lang: Timing("Spark", sum(map(len, lines)), start_up + net, net)
        for (lang, lines), net in zip(timed.items(), seconds, strict=True)
    }


def _mixed_row(bench: Bench, headlines: list[Timing], folder: Path) -> Row:
    lines = [line for lang, size in _CHARACTERS.items() for line in sample(bench, lang, size)]
    random.Random(0).shuffle(lines)
    start_up = run(tag_command(), one_line_file(bench, *LANGUAGES)).cpu
    file = write_lines(folder / "input.txt", lines)
    mixed = Timing.of("English and Korean lines, shuffled", lines, tag_command(), file, start_up)
    return mixed.row(mixed.characters / sum(headline.net for headline in headlines))


def measure(bench: Bench) -> list[Table]:
    with bench.scratch() as name:
        folder = Path(name)
        timings = {
            lang: _command_timings(bench, lang, folder) + _interface_timings(bench, lang)
            for lang in LANGUAGES
        }
        mixed = _mixed_row(bench, [each[0] for each in timings.values()], folder)
        if shutil.which("java"):
            for lang, timing in _spark_timings(bench, folder).items():
                timings[lang].append(timing)
    tables = [
        Table(f"{LANGUAGES[lang]}, per CPU second", [t.row(each[0].characters / each[0].net) for t in each])
        for lang, each in timings.items()
    ]
    return [*tables, Table("Mixed languages, per CPU second", [mixed])]
