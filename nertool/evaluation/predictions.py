"""The two sides of an evaluation: gold documents, and what a model or a file says of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nertool.corpus.by_language import assign_languages
from nertool.corpus.document import Document
from nertool.corpus.options import ReadOptions
from nertool.corpus.stored import PreparedCorpus
from nertool.errors import NertoolError
from nertool.evaluation.alignment import align
from nertool.evaluation.inputs import Annotated, from_corpus, read_both, read_predictions, read_source
from nertool.evaluation.settings import EvaluateSettings
from nertool.tagging.choosing import BUILTIN
from nertool.tagging.model import Model
from nertool.tagging.tagger import Tagger, load
from nertool.workspace import Workspace


@dataclass
class Predictions:
    name: str
    documents: list[Document]
    labels: set[str] = field(default_factory=set)
    """All that a model can say, whether or not it did."""
    raw: list[Document] | None = None
    training: list[Document] | None = None
    history: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def predict(tagger: Tagger, gold: Sequence[Document], *, raw: bool = False) -> list[Document]:
    """Tag the texts, by the corpus's own tokens where it has them, unless `raw`."""
    return tagger.tag([document.text for document in gold], None if raw else [d.tokens for d in gold])


def from_file(path: Path, settings: EvaluateSettings, workspace: Workspace) -> tuple[Annotated, Predictions]:
    if settings.gold:
        gold = read_source(str(settings.gold), settings.split, settings, workspace)
        options = ReadOptions(
            encoding=settings.encoding, overlaps=settings.overlaps, tag_names=settings.tag_names
        )
        found = read_predictions(path, settings.pred_field, options)
    else:
        gold, found = read_both(path, settings.pred_field, settings)
    return gold, Predictions(found.name, align(gold.documents, found.documents), notes=found.notes)


def from_model(settings: EvaluateSettings, workspace: Workspace) -> tuple[Annotated, Predictions]:
    name = settings.model if settings.model or settings.gold else _last_model(settings.lang, workspace)
    model = Model(workspace.find("model", name)) if name and name != BUILTIN else None
    if settings.gold:
        gold = read_source(str(settings.gold), settings.split, settings, workspace)
    elif corpus := model and _own_corpus(model.about, workspace):
        gold = from_corpus(corpus, settings.split)
    else:
        raise NertoolError(
            f"The corpus that {name} was trained on is not in {workspace.root}. "
            f"Name an annotated file or a prepared corpus: `nertool evaluate GOLD --model {name}`."
        )
    by_language = _by_language(gold.documents, settings.lang or (model.lang if model else None))
    parts = [
        _tag(load(name, lang=lang, workdir=workspace.root), lang, documents, settings.raw, workspace)
        for lang, documents in by_language.items()
    ]
    gold = replace(gold, documents=[document for group in by_language.values() for document in group])
    return gold, parts[0] if len(parts) == 1 else _joined(parts)


def _last_model(lang: str | None, workspace: Workspace) -> Path:
    if folder := workspace.last_model(lang):
        return folder
    raise NertoolError(
        f"No {f'{lang} ' if lang else ''}model has been trained in {workspace.root}. Run `nertool prepare` "
        "and `nertool train` first, or score the bundled model on an annotated file: `nertool evaluate FILE`."
    )


def _own_corpus(about: dict[str, Any], workspace: Workspace) -> PreparedCorpus | None:
    """The corpus that a model was trained on, under whatever name the workspace has it."""
    wanted = about.get("corpus") or {}
    same = [folder for folder, each in workspace.contents("corpus") if each["digest"] == wanted.get("digest")]
    return PreparedCorpus.open(min(same, key=lambda folder: folder.name != wanted["name"])) if same else None


def _by_language(documents: Sequence[Document], lang: str | None) -> dict[str, list[Document]]:
    """One group, unless a file holds a corpus in each language."""
    if lang:
        return {lang: list(documents)}
    assign_languages(documents)
    if any(document.lang == "und" for document in documents):
        raise NertoolError("The gold text looks neither English nor Korean. Choose a model with --lang.")
    groups = {each: [d for d in documents if d.lang == each] for each in ("en", "ko")}
    return {each: group for each, group in groups.items() if group}


def _tag(tagger: Tagger, lang: str, gold: list[Document], raw: bool, workspace: Workspace) -> Predictions:
    model = tagger.models[lang]
    corpus = _own_corpus(model.about, workspace)
    found = Predictions(
        model.name,
        predict(tagger, gold, raw=raw),
        set(model.labels),
        training=corpus.split("train") if corpus else None,
        history=model.about.get("history", []),
    )
    if model.unit == "morpheme" and not raw and any(document.tokens for document in gold):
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
