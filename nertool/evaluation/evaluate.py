"""Score a model, or a file of predictions, against gold annotations."""

from collections.abc import Sequence
from pathlib import Path

from nertool.corpus.splits import sentence_key
from nertool.document import Document, labels_in
from nertool.errors import NertoolError
from nertool.evaluation.inputs import read_source
from nertool.evaluation.predictions import from_file, from_model
from nertool.evaluation.report import report
from nertool.evaluation.request import EvaluateSettings
from nertool.evaluation.result import Evaluation
from nertool.labels import ALIASES, EXTRAS, choose_labels, match_labels
from nertool.output import check_output, open_output
from nertool.scores import score, settled
from nertool.workspace import Workspace


def evaluate(settings: EvaluateSettings, workspace: Workspace) -> Evaluation:
    """Score as `nertool evaluate` does, and write `settings.report` if it is given. Prints nothing."""
    if settings.report:
        _check_report(Path(settings.report), [settings.gold, settings.pred, settings.train])
    if settings.pred:
        gold, predictions = from_file(Path(settings.pred), settings, workspace)
    else:
        gold, predictions = from_model(settings, workspace)
    training = predictions.training
    if settings.train:
        training = read_source(settings.train, "train", settings, workspace).documents
    if not (wanted := labels_in(gold.documents)):
        raise NertoolError(f"{gold.name} has no gold entities, so there is nothing to score against.")

    scored_as = _common_labels(wanted, predictions.labels | labels_in(predictions.documents))
    in_gold, notes = {scored_as[label] for label in wanted}, [*gold.notes, *predictions.notes]
    kept = in_gold | (set(scored_as.values()) - set(EXTRAS))
    if settings.labels is not None:
        (kept,) = choose_labels(settings.labels, [set(scored_as.values())])
    elif unscored := sorted({scored_as[label] for label in labels_in(predictions.documents)} - kept):
        notes.append(f"The gold has no {', '.join(unscored)}, so those predictions are not scored.")

    def as_scored(predicted: Sequence[Document]) -> tuple[list[Document], list[Document]]:
        sides = settled(
            *([each.relabelled(scored_as.get) for each in side] for side in (gold.documents, predicted))
        )
        answers, guesses = (
            [each.relabelled(lambda x: x if x in kept else None) for each in side] for side in sides
        )
        return answers, guesses

    answers, guesses = as_scored(predictions.documents)
    aliases = {old: new for old, new in sorted(scored_as.items()) if old != new and new in kept}
    notes += _label_notes(aliases, labels_in(answers), labels_in(guesses))
    evaluation = Evaluation(
        scored=predictions.name,
        data=gold.name,
        split=gold.split,
        gold=answers,
        predicted=guesses,
        training=training,
        raw=score(*as_scored(predictions.raw)) if predictions.raw else None,
        history=predictions.history,
        aliases=aliases,
        notes=list(dict.fromkeys([*notes, *_leak_notes(answers, training or [])])),
        seed=settings.seed,
    )
    if settings.report:
        with open_output(Path(settings.report)) as stream:
            stream.write(report(evaluation).encode())
    return evaluation


def _check_report(path: Path, inputs: Sequence[str | None]) -> None:
    if path.suffix.lower() not in (".html", ".htm") and path.is_file():
        raise NertoolError(f"--report would replace {path} with a web page. Give it a name ending in .html.")
    check_output(path, inputs)


def _common_labels(gold: set[str], predicted: set[str]) -> dict[str, str]:
    """What each label of either side is scored as. Where spellings differ, the usual ones are shown."""
    common = {label: label for label in gold | predicted} | match_labels(predicted, gold)
    if any(label != meant for label, meant in match_labels(predicted, gold, parents=False).items()):
        usual = match_labels(common.values(), ALIASES, parents=False)
        return {label: usual.get(meant, meant) for label, meant in common.items()}
    return common


def _label_notes(aliases: dict[str, str], gold: set[str], predicted: set[str]) -> list[str]:
    notes = []
    if aliases:
        notes.append(f"Scored {', '.join(f'{old} as {new}' for old, new in aliases.items())}.")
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
