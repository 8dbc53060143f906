"""Score a model, or a file of predictions, against gold annotations."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from nertool.atomic import atomic_file
from nertool.corpus.document import Document
from nertool.corpus.labels import aliases_between, choose_labels
from nertool.corpus.splits import sentence_key
from nertool.errors import NertoolError
from nertool.evaluation.inputs import read_source
from nertool.evaluation.predictions import from_file, from_model
from nertool.evaluation.report import report
from nertool.evaluation.result import Evaluation
from nertool.evaluation.scores import score
from nertool.evaluation.settings import EvaluateSettings
from nertool.workspace import Workspace

__all__ = ["EvaluateSettings", "Evaluation", "evaluate"]


def evaluate(settings: EvaluateSettings, workspace: Workspace | None = None) -> Evaluation:
    """Score as `nertool evaluate` does, and write `settings.report` if it is given. Prints nothing."""
    workspace = workspace or Workspace()
    if settings.report:
        _check_report(Path(settings.report), [settings.gold, settings.pred, settings.train])
    if settings.pred:
        gold, predictions = from_file(Path(settings.pred), settings, workspace)
    else:
        gold, predictions = from_model(settings, workspace)
    training = predictions.training
    if settings.train:
        training = read_source(str(settings.train), "train", settings, workspace).documents

    wanted, said = _labels(gold.documents), predictions.labels | _labels(predictions.documents)
    if not wanted:
        raise NertoolError(f"{gold.name} has no gold entities, so there is nothing to score against.")
    aliases = aliases_between(wanted, said)
    wanted, said = ({aliases.get(label, label) for label in side} for side in (wanted, said))
    kept = choose_labels(settings.labels, wanted | said) if settings.labels else wanted | said
    answers, guesses = (_as_scored(side, aliases, kept) for side in (gold.documents, predictions.documents))
    notes = [*gold.notes, *predictions.notes, *_label_notes(aliases, wanted & kept, _labels(guesses))]
    evaluation = Evaluation(
        scored=predictions.name,
        data=gold.name,
        split=gold.split,
        gold=answers,
        predicted=guesses,
        training=training,
        raw=score(answers, _as_scored(predictions.raw, aliases, kept)) if predictions.raw else None,
        history=predictions.history,
        aliases=aliases,
        notes=list(dict.fromkeys([*notes, *_leak_notes(answers, training or [])])),
        seed=settings.seed,
    )
    if settings.report:
        with atomic_file(Path(settings.report)) as stream:
            stream.write(report(evaluation).encode())
    return evaluation


def _check_report(path: Path, inputs: Sequence[str | Path | None]) -> None:
    if path.suffix.lower() not in (".html", ".htm") and path.is_file():
        raise NertoolError(f"--report would replace {path} with a web page. Give it a name ending in .html.")
    if path.exists() and any(Path(each).exists() and path.samefile(each) for each in inputs if each):
        raise NertoolError(f"{path} is both read and written. Give --report another name.")
    if not path.parent.is_dir():
        raise NertoolError(f"Can't write {path}: there is no folder {path.parent}.")


def _labels(documents: Sequence[Document]) -> set[str]:
    return {entity.label for document in documents for entity in document.entities}


def _as_scored(
    documents: Sequence[Document], aliases: dict[str, str], kept: Collection[str]
) -> list[Document]:
    """Copies with the aliases applied, and only the `kept` labels."""
    return [
        replace(
            document,
            entities=[
                entity._replace(label=label)
                for entity in document.entities
                if (label := aliases.get(entity.label, entity.label)) in kept
            ],
        )
        for document in documents
    ]


def _label_notes(aliases: dict[str, str], gold: set[str], predicted: set[str]) -> list[str]:
    notes = []
    if aliases:
        notes.append(
            f"Applied label aliases: {', '.join(f'{old} as {new}' for old, new in aliases.items())}."
        )
    if predicted and gold and predicted.isdisjoint(gold):
        notes.append(
            "The gold and the predictions have no label in common. Check that they belong together, "
            "and that the right columns were read (--tag-column, --pred-field)."
        )
    elif extra := sorted(predicted - gold):
        notes.append(
            f"The gold has no {', '.join(extra)}, so those predictions count as wrong. "
            "--labels scores only the labels that you name."
        )
    return notes


def _leak_notes(gold: Sequence[Document], training: Sequence[Document]) -> list[str]:
    texts = {sentence_key(document) for document in training}
    count = sum(sentence_key(document) in texts for document in gold)
    return [f"{count:,} of the {len(gold):,} sentences are in the training data too."] if count else []
