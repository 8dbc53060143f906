"""The two sides of an evaluation: gold documents, and what a model or a file says of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nertool.corpus.by_language import assign_languages
from nertool.corpus.stored import CorpusConfig, PreparedCorpus
from nertool.document import Document
from nertool.errors import NertoolError
from nertool.evaluation.alignment import align
from nertool.evaluation.inputs import (
    Annotated,
    from_corpus,
    read_both,
    read_predictions,
    read_source,
    without_skipped,
)
from nertool.evaluation.request import EvaluateSettings
from nertool.formats.options import ReadOptions
from nertool.tagging.choosing import BUILTIN, choose_models
from nertool.tagging.config import Epoch, ModelConfig, Reference
from nertool.tagging.model import Model
from nertool.tagging.tagger import Tagger
from nertool.workspace import Workspace


@dataclass
class Predictions:
    name: str
    documents: list[Document]
    labels: set[str] = field(default_factory=set)
    """All that a model can say, whether or not it did."""
    raw: list[Document] | None = None
    training: list[Document] | None = None
    history: list[Epoch] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def predict(tagger: Tagger, gold: Sequence[Document], *, raw: bool = False) -> list[Document]:
    """Tag the texts, by the corpus's own tokens where it has them, unless `raw`."""
    documents = [Document(each.text, tokens=None if raw else each.tokens, group=each.group) for each in gold]
    tagger.annotate(documents)
    return documents


def from_file(path: Path, settings: EvaluateSettings, workspace: Workspace) -> tuple[Annotated, Predictions]:
    if settings.gold:
        gold = read_source(settings.gold, settings.split, settings, workspace)
        options = ReadOptions(
            encoding=settings.encoding,
            overlaps=settings.overlaps,
            tag_names=settings.tag_names,
            on_error=settings.on_error,
        )
        gold, found = without_skipped(gold, read_predictions(path, settings.pred_field, options))
    else:
        gold, found = read_both(path, settings.pred_field, settings)
    return gold, Predictions(found.name, align(gold.documents, found.documents), notes=found.notes)


def from_model(settings: EvaluateSettings, workspace: Workspace) -> tuple[Annotated, Predictions]:
    name = settings.model if settings.model or settings.gold else _last_model(settings.lang, workspace)
    model = Model(workspace.find(ModelConfig, name)) if name and name != BUILTIN else None
    if settings.gold:
        gold = read_source(settings.gold, settings.split, settings, workspace)
    elif corpus := model and _find_corpus(model.config.corpus, workspace):
        gold = from_corpus(corpus, settings.split)
    else:
        raise NertoolError(
            f"The corpus that {name} was trained on is not in {workspace.root}. "
            f"Name an annotated file or a prepared corpus: `nertool evaluate GOLD --model {name}`."
        )
    if model and settings.lang not in (None, model.lang):
        raise NertoolError(f"{model.name} is for {model.lang}, but --lang is {settings.lang}.")
    by_language = _by_language(gold.documents, settings.lang or (model.lang if model else None))
    parts = [
        _tag(
            model or choose_models([name] if name else [], lang, workspace)[lang],
            documents,
            settings.raw,
            workspace,
        )
        for lang, documents in by_language.items()
    ]
    gold = replace(gold, documents=[document for group in by_language.values() for document in group])
    return gold, parts[0] if len(parts) == 1 else _joined(parts)


def _last_model(lang: str | None, workspace: Workspace) -> Path:
    for folder, _ in workspace.contents(ModelConfig, lang):
        return folder
    raise NertoolError(
        f"No {f'{lang} ' if lang else ''}model has been trained in {workspace.root}. Run `nertool prepare` "
        "and `nertool train` first, or score the bundled model on an annotated file: `nertool evaluate FILE`."
    )


def _find_corpus(wanted: Reference, workspace: Workspace) -> PreparedCorpus | None:
    """Under whatever name the workspace has it."""
    same = [folder for folder, config in workspace.contents(CorpusConfig) if config.digest == wanted.digest]
    return PreparedCorpus.open(min(same, key=lambda folder: folder.name != wanted.name)) if same else None


def _corpora_learnt(config: ModelConfig, workspace: Workspace) -> list[Reference]:
    """A model of format 1 only names its base, which the workspace may still have."""
    if config.base and not config.base.corpora:
        for folder, base in workspace.contents(ModelConfig):
            if folder.name == config.base.name and base.checksum != config.checksum:
                return [config.corpus, *base.corpora]
    return config.corpora


def _by_language(documents: Sequence[Document], lang: str | None) -> dict[str, list[Document]]:
    """One group, unless a file holds a corpus in each language."""
    if lang:
        return {lang: list(documents)}
    assign_languages(documents)
    if any(document.lang == "und" for document in documents):
        raise NertoolError("The gold text looks neither English nor Korean. Choose a model with --lang.")
    groups = {each: [d for d in documents if d.lang == each] for each in ("en", "ko")}
    return {each: group for each, group in groups.items() if group}


def _tag(model: Model, gold: list[Document], raw: bool, workspace: Workspace) -> Predictions:
    tagger = Tagger({model.lang: model}, model.lang)
    corpora = [
        _find_corpus(each, workspace) for each in dict.fromkeys(_corpora_learnt(model.config, workspace))
    ]
    found = Predictions(
        model.name,
        predict(tagger, gold, raw=raw),
        set(model.all_labels),
        training=[each for corpus in corpora if corpus for each in corpus.split("train")] or None,
        history=model.config.history,
    )
    if (
        model.unit == "morpheme"
        and model.config.whole_tokens
        and not raw
        and any(document.tokens for document in gold)
    ):
        try:
            found.raw = predict(tagger, gold, raw=True)
        except NertoolError as error:
            found.notes.append(f"There is no F1 on raw text. {error}")
    return found


def _joined(parts: Sequence[Predictions]) -> Predictions:
    known = all(part.training for part in parts)
    return Predictions(
        " and ".join(dict.fromkeys(part.name for part in parts)),
        [document for part in parts for document in part.documents],
        {label for part in parts for label in part.labels},
        training=[document for part in parts for document in part.training or ()] if known else None,
    )
