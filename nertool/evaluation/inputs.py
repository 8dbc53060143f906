"""Finding and reading the gold annotations and the predictions that are to be scored."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nertool.corpus.folders import split_named
from nertool.corpus.sources import gather
from nertool.corpus.splits import sentence_key
from nertool.corpus.stored import PreparedCorpus, Split
from nertool.document import Document
from nertool.errors import NertoolError
from nertool.formats.common.collector import Reading
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file
from nertool.workspace import Workspace

_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class Annotated:
    """Documents, none of them blank, and what to tell the user about them."""

    name: str
    documents: list[Document]
    split: Split | None = None
    notes: list[str] = field(default_factory=list)
    skipped: int = 0
    """How many broken records were left out."""


def from_corpus(corpus: PreparedCorpus, split: Split) -> Annotated:
    note = f"{corpus.name} is a small, model-labelled starter corpus: its scores say little."
    notes = [note] if corpus.config.starter else []
    return Annotated(corpus.name, _filled(corpus.split(split)), split, notes)


def read_source(source: str, split: Split, options: ReadOptions, workspace: Workspace) -> Annotated:
    """A file, or one split of a prepared corpus, a folder or a dataset."""
    if not Path(source).is_file():
        for folder in (workspace.root / "corpora" / source, Path(source)):
            if (folder / "corpus.json").is_file():
                return from_corpus(PreparedCorpus.open(folder), split)
    gathered = gather([source], {}, options)
    parts = gathered.parts
    left_out = gathered.notes if options.on_error == "skip" else []
    # By name, since `gather` would make a training split of a lone validation one.
    splits = [
        split_named(part.name.removeprefix(str(Path(source).expanduser()))) or "train" for part in parts
    ]
    if len(set(splits)) == 1:
        name = parts[0].name if len(parts) == 1 else source
        return _from_readings(name, [part.reading for part in parts], left_out)
    readings = [part.reading for part, named in zip(parts, splits, strict=True) if named == split]
    if not readings:
        raise NertoolError(f"{source} has no {split} split. Name one of its files, or choose with --split.")
    return replace(_from_readings(source, readings, left_out), split=split)


def read_predictions(path: Path, span_field: str | None, options: ReadOptions) -> Annotated:
    """From the field or column number `span_field`; else from the usual field, or the last column."""
    column = int(span_field) if span_field and re.fullmatch(r"-?\d+", span_field) else None
    field_name = None if column else span_field
    reading = read_file(path, options.replace(tag_column=column or -1, label_field=field_name))
    _refuse_second_field(reading.documents, span_field)
    return _from_readings(str(path), [reading])


def read_both(path: Path, span_field: str | None, options: ReadOptions) -> tuple[Annotated, Annotated]:
    """Gold and predictions from one file: conlleval's last two columns, or two fields of each record."""
    remedy = "Without GOLD, --pred needs a file whose last two columns are gold and predicted tags."
    predicted = read_predictions(path, span_field, options)
    try:
        reading = read_file(path, options.replace(tag_column=options.tag_column or -2))
    except NertoolError as error:
        raise NertoolError(f"{remedy} Read that way, {error}") from error
    gold = _from_readings(str(path), [reading])
    gold, predicted = without_skipped(gold, predicted)
    if reading.format != "conll" and gold.documents == predicted.documents:
        raise NertoolError(f"{path} has only one set of entities. {remedy}")
    return gold, predicted


def without_skipped(gold: Annotated, predicted: Annotated) -> tuple[Annotated, Annotated]:
    """Both sides without the texts that the other skipped. Any further difference is left to be refused."""

    def trimmed(ours: Annotated, theirs: Annotated) -> Annotated:
        if not theirs.skipped:
            return ours
        left, kept = Counter(map(sentence_key, theirs.documents)), []
        for document in ours.documents:
            left[key := sentence_key(document)] -= 1
            if left[key] >= 0:
                kept.append(document)
        return replace(ours, documents=kept) if len(ours.documents) - len(kept) <= theirs.skipped else ours

    return trimmed(gold, predicted), trimmed(predicted, gold)


def _refuse_second_field(documents: Sequence[Document], named: str | None) -> None:
    """`tag --into` leaves the gold where predictions usually are, and it would score 100."""
    for document in documents:
        for key, value in (document.extra or {}).items():
            first = value[0] if isinstance(value, list) and value else None
            if not (isinstance(first, dict) and first.keys() >= {"start", "end", "label"}):
                continue
            if not named or ("score" in first and any(entity.score is None for entity in document.entities)):
                raise NertoolError(
                    f"{document.place}: {key!r} looks like the predictions. Choose with --pred-field."
                )


def _from_readings(name: str, readings: Sequence[Reading], notes: Sequence[str] = ()) -> Annotated:
    problems = [problem for reading in readings for problem in reading.problems]
    skipped = {(error.file, error.line) for reading in readings for error in reading.skipped}
    shown = [
        str(problem)
        for number, problem in enumerate(problems)
        if number < _PROBLEMS_SHOWN or problem[:2] in skipped
    ]
    if len(problems) > len(shown):
        shown.append(f"{name}: {len(problems):,} rows in all were repaired or skipped.")
    documents = _filled([document for reading in readings for document in reading.documents])
    count = sum(len(reading.skipped) for reading in readings)
    return Annotated(name, documents, notes=[*notes, *shown], skipped=count)


def _filled(documents: Sequence[Document]) -> list[Document]:
    return [document for document in documents if document.text.strip()]
