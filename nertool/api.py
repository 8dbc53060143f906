"""The commands as functions. Each keyword is the flag of the same name. They print nothing."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from nertool.errors import SettingError, require
from nertool.settings import Settings, fields_of
from nertool.workspace import Workspace

if TYPE_CHECKING:
    from nertool.counting.totals import NameCount
    from nertool.evaluation.result import Evaluation
    from nertool.pipeline.prepare import Prepared
    from nertool.tagging.tagger import Tagger

PathLike = str | Path
Names = str | Collection[str]
"""Several names, or one string with commas between them."""
Kind = TypeVar("Kind", bound=Settings)


def _given(arguments: dict[str, Any]) -> tuple[dict[str, Any], Workspace]:
    """A function's `locals()`, as the fields of its settings and the workspace."""
    fields = {name: value for name, value in arguments.items() if name != "workdir" and value is not None}
    return fields, Workspace(arguments["workdir"])


def _settings(kind: type[Kind], fields: dict[str, Any]) -> Kind:
    """For a function whose keywords fill several records."""
    return kind(**{each.name: fields[each.name] for each in fields_of(kind) if each.name in fields})


def _paths(texts: object, files: PathLike | Iterable[PathLike] | None) -> list[Path]:
    if (texts is None) == (files is None):
        raise SettingError("Give either texts or files=, and not both.")
    return [Path(files)] if isinstance(files, str | Path) else list(map(Path, files or ()))


def load(
    model: PathLike | Sequence[PathLike] | None = None,
    *,
    lang: Literal["auto", "en", "ko"] = "auto",
    workdir: PathLike | None = None,
    labels: Names | None = None,
    min_score: float | None = None,
    names: PathLike | None = None,
    patterns: PathLike | None = None,
) -> "Tagger":
    """A tagger with the models that `nertool tag` would use, given the same options.

    :param model: A name from `nertool list`, a folder or `builtin`; or one of those for each language.
    :param lang: The language of every text. `auto` goes text by text.
    :param workdir: The workspace, if not `$NERTOOL_WORKDIR` or `./nertool-work`.
    :param labels: Keep only the entities with these labels.
    :param min_score: Drop the entities that score less. 0 keeps the guesses that a model would leave out.
    :param names: A file of your own names and their labels, which win over the model's.
    :param patterns: A file of your own regular expressions and their labels, which do so too.
    """
    fields, workspace = _given(locals())
    from nertool.tagging.tagger import Tagger, TaggerSettings

    return Tagger.load(TaggerSettings(**fields), workspace)


def count(
    texts: str | Iterable[str | None] | None = None,
    *,
    files: PathLike | Iterable[PathLike] | None = None,
    top: int | None = None,
    model: PathLike | Sequence[PathLike] | None = None,
    lang: Literal["auto", "en", "ko"] = "auto",
    workdir: PathLike | None = None,
    labels: Names | None = None,
    min_score: float | None = None,
    names: PathLike | None = None,
    patterns: PathLike | None = None,
    input: str | None = None,
    field: str | Sequence[str] = (),
    encoding: str = "utf-8",
    workers: int = 1,
) -> "list[NameCount]":
    """Who and what is mentioned, the most mentioned first. The keywords from `model` on are those of `tag`.

    :param texts: One text or many, each of which is a document. A null is skipped.
    :param files: Files or folders to read instead.
    :param top: Give only so many names.
    :param input, field, encoding, workers: How `files` are read.
    """
    fields, workspace = _given(locals())
    from nertool.counting.count import NameCounter
    from nertool.formats.options import InputOptions
    from nertool.tagging.tagger import TaggerSettings

    if top is not None and top < 1:
        raise SettingError(f"--top can't be {top!r}. Give 1 or more.")
    paths, counter = _paths(texts, files), NameCounter.load(_settings(TaggerSettings, fields), workspace)
    if texts is None:
        ranking, _ = counter.count_files(paths, _settings(InputOptions, fields), workers)
    else:
        ranking = counter.count_texts([texts] if isinstance(texts, str) else texts)
    return [row for row, _ in ranking[:top]]


def redact(
    texts: str | Iterable[str | None] | None = None,
    *,
    files: PathLike | Iterable[PathLike] | None = None,
    output: PathLike | None = None,
    labels: Names | None = None,
    style: Literal["numbered", "label", "mask"] = "numbered",
    min_score: float | None = None,
    foreign: Literal["hide", "keep"] = "hide",
    model: PathLike | Sequence[PathLike] | None = None,
    lang: Literal["auto", "en", "ko"] = "auto",
    workdir: PathLike | None = None,
    names: PathLike | None = None,
    patterns: PathLike | None = None,
    input: str | None = None,
    field: str | Sequence[str] = (),
    encoding: str = "utf-8",
    workers: int = 1,
) -> str | list[str | None] | Path:
    """Hide names, with one number for each throughout the call. Gives the text, the texts, or `output`.

    :param texts: One text or many, each of which is a document. A null stays as it is.
    :param files, output: Files or folders to read instead, and the file or new folder to write.
    :param labels: Hide only these.
    :param style: `[PER_1]`, `[PER]` or `***`.
    :param min_score: Hide whatever is at least so likely to be a name.
    :param foreign: What to do with text in a language that no model reads.
    :param model, lang, workdir, names, patterns: As for `load`.
    :param input, field, encoding, workers: How `files` are read. With no `field`, every one is redacted.
    """
    fields, workspace = _given(locals())
    from nertool.redaction.redact import Redactor
    from nertool.redaction.settings import RedactOptions, RedactSettings

    paths = _paths(texts, files)
    if (files is None) != (output is None):
        raise SettingError("files= and output= go together. Texts are given back.")
    redactor = Redactor(_settings(RedactSettings, fields), workspace)
    if output is not None:
        redactor.redact_files(paths, Path(output), _settings(RedactOptions, fields), workers)
        return Path(output)
    if isinstance(texts, str):
        return redactor.redact_texts([texts])[0] or ""
    return redactor.redact_texts(() if texts is None else texts)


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
