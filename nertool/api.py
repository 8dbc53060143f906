"""The commands as functions. Each keyword is the flag of the same name. They print nothing."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from nertool.errors import require
from nertool.workspace import Workspace

if TYPE_CHECKING:
    from nertool.evaluation.result import Evaluation
    from nertool.pipeline.prepare import Prepared
    from nertool.tagging.tagger import Tagger

PathLike = str | Path
Names = str | Collection[str]
"""Several names, or one string with commas between them."""


def _given(arguments: dict[str, Any]) -> tuple[dict[str, Any], Workspace]:
    """A function's `locals()`, as the fields of its settings and the workspace."""
    fields = {name: value for name, value in arguments.items() if name != "workdir" and value is not None}
    return fields, Workspace(arguments["workdir"])


def load(
    model: PathLike | Sequence[PathLike] | None = None,
    *,
    lang: Literal["auto", "en", "ko"] = "auto",
    workdir: PathLike | None = None,
    labels: Names | None = None,
    min_score: float = 0.0,
    names: PathLike | None = None,
    patterns: PathLike | None = None,
) -> "Tagger":
    """A tagger with the models that `nertool tag` would use, given the same options.

    :param model: A name from `nertool list`, a folder or `builtin`; or one of those for each language.
    :param lang: The language of every text. `auto` goes text by text.
    :param workdir: The workspace, if not `$NERTOOL_WORKDIR` or `./nertool-work`.
    :param labels: Keep only the entities with these labels.
    :param min_score: Drop the entities that score less.
    :param names: A file of your own names and their labels, which win over the model's.
    :param patterns: A file of your own regular expressions and their labels, which do so too.
    """
    fields, workspace = _given(locals())
    from nertool.tagging.tagger import Tagger, TaggerSettings

    return Tagger.load(TaggerSettings(**fields), workspace)


def prepare(
    *sources: PathLike,
    lang: Literal["en", "ko"] | None = None,
    name: str | None = None,
    valid: PathLike | float | None = None,
    test: PathLike | float | None = None,
    seed: int = 0,
    unit: Literal["word", "syllable", "morpheme"] | None = None,
    embeddings: PathLike | None = None,
    gazetteers: PathLike | None = None,
    lexicon_encoding: str = "utf-8",
    rename: Names = (),
    drop: Names = (),
    coarse: bool = False,
    workdir: PathLike | None = None,
    input: str | None = None,
    encoding: str = "utf-8",
    overlaps: Literal["refuse", "longest"] = "longest",
    offsets: str | None = None,
    tag_column: int | None = None,
    token_column: int | None = None,
    text_field: str | None = None,
    label_field: str | None = None,
    tag_names: Names = (),
    drop_unannotated: bool = False,
    on_error: Literal["stop", "skip"] = "stop",
) -> "list[Prepared]":
    """Add a corpus for each language of the sources to the workspace, and give each with its report.

    :param sources: Files, folders or datasets. With none, those in `./data/`, else the starter corpora.
    :param lang: Prepare only this language.
    :param name: What to call the corpus.
    :param valid, test: A source for that split, or the share of the training data to cut for it.
    :param seed: Decides the cut.
    :param unit: What a model tags. By default, words in English and syllables in Korean.
    :param embeddings, gazetteers, lexicon_encoding: Your own vectors and name lists, and their encoding.
    :param rename, drop, coarse: Change labels, as in `rename="PS=PER"`, `drop="MISC"`.
    :param workdir: The workspace.
    :param input, encoding: The files' format, where their content leaves doubt, and their encoding.
    :param overlaps, offsets: What to do with overlapping spans, and what offsets count.
    :param tag_column, token_column, text_field, label_field: Where the text and the annotations stand.
    :param tag_names: What numbered tags stand for.
    :param drop_unannotated: Leave out the records that nobody has annotated yet.
    :param on_error: At a broken record, stop; or skip it, and name it among the report's problems.
    """
    fields, workspace = _given(locals())
    from nertool.pipeline.prepare import PrepareSettings, prepare

    return prepare(PrepareSettings(**fields), workspace)


def train(
    model: str | None = None,
    *,
    lang: Literal["en", "ko"] | None = None,
    data: PathLike | None = None,
    recipe: Literal["default", "paper"] | None = None,
    base: PathLike | None = None,
    keep_labels: bool = False,
    hidden: int | None = None,
    context: int | None = None,
    alpha: float | None = None,
    window: int | None = None,
    activation: Literal["tanh", "sigmoid"] | None = None,
    projection: int | None = None,
    stride: int | None = None,
    dropout: float | None = None,
    hidden_dropout: float | None = None,
    learning_rate: float | None = None,
    weight_decay: float | None = None,
    batch_size: int | None = None,
    epochs: int | None = None,
    swaps: float | None = None,
    seed: int = 1,
    device: str = "auto",
    threads: int | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    workdir: PathLike | None = None,
) -> Path:
    """Train on a prepared corpus, and give the model's folder. None leaves a choice to the recipe.

    :param model: One of the paper's 15 variants. By default, `bi-lstm-crf`.
    :param lang, data: The corpus: the one named, else the last prepared for the language.
    :param recipe: The best known, or the paper's.
    :param base: A model to fine-tune, such as `builtin`. It is `--from` on the command line.
    :param keep_labels: Add the corpus's labels to the base's.
    :param hidden, context, alpha, window, activation, projection, stride: The network's sizes and parts.
    :param dropout, hidden_dropout, learning_rate, weight_decay, batch_size, epochs: How it is fitted.
    :param swaps: The share of sentences that are also shown with other names in them.
    :param seed, device, threads: The same three give the same model on one machine.
    :param out: A new folder for the model, in place of one in the workspace.
    :param resume: Go on with a stopped run that had these arguments.
    :param workdir: The workspace.
    """
    fields, workspace = _given(locals())
    require("train", "torch", "onnx")
    from nertool.training.train import train
    from nertool.training.train_settings import TrainSettings

    return train(TrainSettings(**fields), workspace)


def evaluate(
    gold: PathLike | None = None,
    *,
    model: PathLike | None = None,
    pred: PathLike | None = None,
    pred_field: str | None = None,
    lang: Literal["en", "ko"] | None = None,
    split: Literal["test", "valid", "train"] = "test",
    labels: Names | None = None,
    raw: bool = False,
    train: PathLike | None = None,
    report: PathLike | None = None,
    seed: int = 0,
    workdir: PathLike | None = None,
    input: str | None = None,
    encoding: str = "utf-8",
    overlaps: Literal["refuse", "longest"] = "longest",
    offsets: str | None = None,
    tag_column: int | None = None,
    token_column: int | None = None,
    text_field: str | None = None,
    label_field: str | None = None,
    tag_names: Names = (),
    drop_unannotated: bool = False,
    on_error: Literal["stop", "skip"] = "stop",
) -> "Evaluation":
    """Score a model, or a file of predictions. The keywords from `input` on are those of `prepare`.

    :param gold: An annotated file, a folder or a prepared corpus. By default, the model's own corpus.
    :param model: By default the last trained or, with `gold`, the one that `tag` would use.
    :param pred, pred_field: A file of predictions to score instead, and their field or column.
    :param lang: Use this language's model.
    :param split: Of a corpus or folder.
    :param labels: Score only these.
    :param raw: Tag the raw text, not the corpus's own tokens.
    :param train: The training data, to tell seen names from unseen.
    :param report: Write an HTML report of the errors to this file.
    :param seed: For the bootstrap interval.
    :param workdir: The workspace.
    """
    fields, workspace = _given(locals())
    from nertool.evaluation.evaluate import evaluate
    from nertool.evaluation.request import EvaluateSettings

    return evaluate(EvaluateSettings(**fields), workspace)
