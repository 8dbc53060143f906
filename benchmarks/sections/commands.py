"""The other commands, beside a peer where there is one: wall time of the whole process, on one thread.

`prepare` reads CoNLL03's three files, and then ten copies of them, in which each sentence ends with a word
that names its copy, so that copies are distinct. `convert` and `spacy convert` rewrite the training file, as
JSONL and as a DocBin. `evaluate --pred` and seqeval's report score the same column file of the bundled
model's tags for the test set; nertool also gives a bootstrap interval and an error analysis. `embed` and
gensim train the same skip-gram vectors on the same raw text, each with its own tokeniser.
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


def _prepare_rows(corpora: dict[str, Path], folder: Path) -> list[Row]:
    usages = [run(nertool("prepare", corpus, "--workdir", folder)) for corpus in corpora.values()]
    return [
        {"Corpus": name, "Seconds": used.wall, "Ratio": used.wall / usages[0].wall, "Peak MB": used.megabytes}
        for name, used in zip(corpora, usages, strict=True)
    ]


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
            Table("`prepare`", _prepare_rows({"CoNLL03": once, "Ten times CoNLL03": tenfold}, folder)),
            Table("Other commands", _other_rows(bench, once, folder)),
        ]
