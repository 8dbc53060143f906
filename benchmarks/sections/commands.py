"""The other commands, beside a peer where there is one: wall time of the whole process, on one thread.

`prepare` reads CoNLL03's three files, and then ten copies of them, in which each sentence ends with a word
that names its copy, so that copies are distinct. `convert` and `evaluate` read the training file in the same
two sizes. `spacy convert` rewrites it as a DocBin. `evaluate --pred` and seqeval's report score one file of
the bundled model's tags for the test set; nertool also gives a bootstrap interval and an error analysis.
`embed` and gensim train the same skip-gram vectors on the same raw text, each with its own tokeniser.
"""

from pathlib import Path

from benchmarks.bench import CONLL, Bench, write_lines
from benchmarks.processes import Command, nertool, program, run
from benchmarks.results import Row, Table
from benchmarks.taggers import tag_command
from benchmarks.texts import sample_file

_DOCUMENT_START = "-DOCSTART-"
_EMBEDDED_CHARACTERS = 3_000_000
_DIMENSIONS, _EPOCHS = 64, 3


def _copies(bench: Bench, count: int, folder: Path) -> Path:
    folder.mkdir()
    marks = [f"\ncopy{copy} NN I-NP O" for copy in range(count)] if count > 1 else [""]
    for name in ("eng.train", "eng.testa", "eng.testb"):
        blocks = (bench.data / CONLL / name).read_text("utf-8").strip().split("\n\n")
        blocks = blocks[: bench.scaled(len(blocks))]
        marked = (b if b.startswith(_DOCUMENT_START) else b + mark for mark in marks for b in blocks)
        write_lines(folder / name, (f"{block}\n" for block in marked))
    return folder


def _row(name: str, command: Command, peer: str | None = None, theirs: Command = ()) -> Row:
    usage = run(command)
    row: Row = {"Command": name, "Seconds": usage.wall, "Peak MB": usage.megabytes}
    if peer:
        seconds = run(theirs).wall
        row |= {"Peer": peer, "Peer's seconds": seconds, "nertool's lead": seconds / usage.wall}
    return row


def _growth_rows(corpora: list[Path], folder: Path) -> list[Row]:
    commands = {
        "`prepare`": [nertool("prepare", each, "--workdir", folder) for each in corpora],
        "`convert`": [nertool("convert", each / "eng.train") for each in corpora],
        "`evaluate`": [nertool("evaluate", each / "eng.train", "--model", "builtin") for each in corpora],
    }
    rows: list[Row] = []
    for name, both in commands.items():
        once, tenfold = map(run, both)
        row: Row = {"Command": name, "Seconds": once.wall, "Peak MB": once.megabytes}
        rows.append(row | {"Tenfold, seconds": tenfold.wall, "Tenfold, peak MB": tenfold.megabytes})
    return rows


def _other_rows(bench: Bench, corpus: Path, folder: Path) -> list[Row]:
    train, test, predicted = corpus / "eng.train", corpus / "eng.testb", folder / "predicted.conll"
    run(tag_command("--input", "conll", "--format", "conll"), test, predicted)
    rows = predicted.read_text("utf-8").strip().split("\n\n")
    write_lines(predicted, (f"{block}\n" for block in rows if not block.startswith(_DOCUMENT_START)))
    raw = sample_file(bench, "en", _EMBEDDED_CHARACTERS)
    sizes = ["--unit", "word", "--dimensions", _DIMENSIONS, "--epochs", _EPOCHS, "--threads", 1]
    return [
        _row(
            "`convert`",
            nertool("convert", train, "--format", "jsonl"),
            "`spacy convert`",
            program("plain_spacy", "convert", train, folder, "--converter", "ner"),
        ),
        _row(
            "`evaluate --pred`",
            nertool("evaluate", "--pred", predicted),
            "seqeval",
            program("seqeval_score", predicted),
        ),
        _row("`evaluate --model builtin`", nertool("evaluate", test, "--model", "builtin")),
        _row(
            "`embed`",
            nertool("embed", raw, "--out", folder / "nertool.vec", *sizes),
            "gensim",
            program("gensim_embed", raw, folder / "gensim.vec", _DIMENSIONS, _EPOCHS),
        ),
    ]


def measure(bench: Bench) -> list[Table]:
    with bench.scratch() as name:
        folder = Path(name)
        once, tenfold = _copies(bench, 1, folder / "once"), _copies(bench, 10, folder / "tenfold")
        return [
            Table("On CoNLL03, and ten times it", _growth_rows([once, tenfold], folder)),
            Table("Other commands", _other_rows(bench, once, folder)),
        ]
