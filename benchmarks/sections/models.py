"""The bundled models' accuracy, as `nertool evaluate FILE --model builtin` gives it.

A model is given a corpus's own tokens where it has them, and its articles whole. Worldwide's articles are raw
text. It has FAC for our LOC, and is uneven about a leading "the" and quotation marks, so those are trimmed on
both sides. It marks only some dates, so for dates and amounts the figure is the share that an entity with the
right label touches. Calibration is the expected calibration error over the scored entities.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import msgspec

import nertool
from benchmarks.accuracy import WORLDWIDE, trimmed
from benchmarks.bench import CONLL_TEST, KLUE_DEV, WIKIGOLD, Bench
from benchmarks.results import Row, Table
from nertool.document import Document
from nertool.evaluation.predictions import predict
from nertool.formats.writing import write_documents

_NAMES, _TITLES = ["PER", "LOC", "ORG"], ["PRODUCT", "EVENT", "WORK"]
_NUMBERS = ["DATE", "TIME", "MONEY", "PERCENT"]
_FILES = {
    "CoNLL03 test": (CONLL_TEST, None),
    "WikiGold": (WIKIGOLD, _NAMES),
    "Universal NER EWT test": ("en/uner_ewt/en_ewt-ud-test.iob2", _NAMES),
    "English names test": ("en/names/test.jsonl", _NAMES),
    "English names test, titles": ("en/names/test.jsonl", _TITLES),
    "SLUE dev": ("en/slue/dev.jsonl.xz", _NUMBERS),
    "IE-ER": ("en/ieer", _NUMBERS),
    "KLUE dev": (KLUE_DEV, None),
    "Korean names test": ("ko/names/test.jsonl", _NAMES),
    "Korean names test, titles": ("ko/names/test.jsonl", _TITLES),
    "KMOU": ("ko/kmou", _NAMES),
}


def _row(name: str, gold: Path, labels: list[str] | None, predicted: Path | None = None) -> Row:
    result = nertool.evaluate(gold, pred=predicted, model=None if predicted else "builtin", labels=labels)
    return {
        "Test set": name,
        "Labels": ", ".join(labels or ["all"]),
        "Micro F1": result.scores.micro.f1,
        "Macro F1": result.scores.macro.f1,
        "Calibration, %": 100 * result.calibration.error if result.calibration else None,
        "By label": ", ".join(f"{label} {each.f1:.1f}" for label, each in result.scores.labels.items()),
    }


def _written(documents: list[Document], path: Path) -> Path:
    path.write_bytes(b"".join(msgspec.json.encode(each.to_dict()) + b"\n" for each in documents))
    return path


def _recased(bench: Bench, change: Callable[[str], str], path: Path) -> Path:
    documents = [replace(each, text=change(each.text)) for each in bench.corpus(CONLL_TEST)]
    path.write_bytes(write_documents(documents, "conll"))
    return path


def _worldwide(bench: Bench, folder: Path) -> list[Row]:
    gold = bench.corpus(WORLDWIDE)
    found = predict(nertool.load("builtin", lang="en"), gold)
    for document in (*gold, *found):
        document.entities = list(map(trimmed, document.entities))
    files = _written(gold, folder / "gold.jsonl"), _written(found, folder / "found.jsonl")
    rows = [_row("Worldwide", files[0], labels, files[1]) for labels in (_NAMES, ["NORP"])]
    for name, label, written in (
        ("DATE", "DATE", "."),
        ("MONEY", "MONEY", "."),
        ("MONEY with a figure", "MONEY", r"\d"),
    ):
        touched = [
            any(each.label == label and each.overlaps(entity) for each in guess.entities)
            for answer, guess in zip(gold, found, strict=True)
            for entity in answer.entities
            if entity.label == label and re.search(written, entity.text)
        ]
        rows.append({"Test set": "Worldwide", "Labels": name, "Touched, %": 100 * fmean(touched)})
    return rows


def measure(bench: Bench) -> list[Table]:
    with bench.scratch() as folder:
        rows = _worldwide(bench, Path(folder))
        for name, change in (("lower case", str.lower), ("capitals", str.upper)):
            rows.append(
                _row(f"CoNLL03 test in {name}", _recased(bench, change, Path(folder, "a.conll")), None)
            )
    rows += [_row(name, bench.data / file, labels) for name, (file, labels) in _FILES.items()]
    return [Table("The bundled models", rows)]
