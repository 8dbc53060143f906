"""Speed, memory and F1 of nertool beside CRFsuite, spaCy and BERT.

Speed is that of the whole process, from raw text on standard input to JSONL with scores, on one thread, per
second of user and system CPU time. The text is distinct lines of news and Wikipedia in random order; a word
is what stands between spaces. Slow tools read only the start of it, so each figure is also given net of the
tool's own start-up, which is its time on one line. nertool's lead is the lesser of the two ratios. spaCy has
only NER on, gives no scores, and is kept from importing torch, as if it were installed alone. The two
transformers run in float32.

F1 is from raw lines, with the tool's own tokeniser: micro over PER, LOC and ORG, and macro over the six
labels on KLUE. Worldwide's articles go in a paragraph a line, so no tool sees a whole article. The recent
Korean lines are the model-labelled `names` test, whose training file nertool learnt from. CRFsuite is trained
here on CoNLL03 or KLUE, and BERT was trained on CoNLL03. spaCy's models were trained on OntoNotes and KLUE;
their PERSON counts as PER, and GPE and FAC as LOC.
"""

from dataclasses import dataclass

from benchmarks.accuracy import TEST_SETS, f1
from benchmarks.bench import Bench, read_lines
from benchmarks.chart import Point, draw
from benchmarks.processes import net_seconds, run
from benchmarks.results import Row, Table
from benchmarks.taggers import Tool, tools
from benchmarks.texts import LANGUAGES, one_line_file, sample_file


@dataclass(frozen=True)
class Speed:
    """`whole` and `net` are characters per CPU second."""

    characters: int
    words: int
    start_up: float
    whole: float
    net: float
    megabytes: float


def _speed(bench: Bench, lang: str, tool: Tool) -> Speed:
    file = sample_file(bench, lang, tool.characters)
    lines = read_lines(file)
    characters, words = sum(map(len, lines)), sum(len(line.split()) for line in lines)
    start_up = run(tool.command, one_line_file(bench, lang)).cpu
    usage = run(tool.command, file)
    net = characters / net_seconds(usage.cpu, start_up)
    return Speed(characters, words, start_up, characters / usage.cpu, net, usage.megabytes)


def _row(name: str, speed: Speed, ours: Speed) -> Row:
    return {
        "Tool": name,
        "Characters read": speed.characters,
        "Start-up, s": speed.start_up,
        "Characters/s": speed.whole,
        "Characters/s, net": speed.net,
        "Words/s, net": speed.net * speed.words / speed.characters,
        "nertool's lead": min(ours.whole / speed.whole, ours.net / speed.net),
        "Peak MB": speed.megabytes,
    }


def measure(bench: Bench) -> list[Table]:
    tables, panels = [], {}
    for lang, language in LANGUAGES.items():
        compared = tools(bench, lang)
        speeds = [_speed(bench, lang, tool) for tool in compared]
        rows = [_row(tool.name, speed, speeds[0]) for tool, speed in zip(compared, speeds, strict=True)]
        for gold in (each for each in TEST_SETS if each.lang == lang):
            points = []
            for tool, speed, row in zip(compared, speeds, rows, strict=True):
                points.append(Point(tool.name, speed.net, f1(bench, tool, gold)))
                row[f"{gold.name} F1"] = points[-1].f1
            panels[f"{language}: {gold.name}"] = points
        tables.append(Table(f"{language}, per CPU second", rows))
    draw(panels, bench.chart)
    return tables
