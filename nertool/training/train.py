"""From a prepared corpus to a model folder."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from nertool.corpus.document import Document
from nertool.corpus.stored import PreparedCorpus
from nertool.errors import NertoolError
from nertool.features.featuriser import Featuriser
from nertool.features.splitter import Splitter
from nertool.features.tables import Table
from nertool.models.devices import choose_device, torch_threads
from nertool.tagging.choosing import open_model
from nertool.tagging.model import Model
from nertool.tagging.scheme import Scheme
from nertool.training.columns import FeaturePlan
from nertool.training.examples import Examples, chunks, tag_documents
from nertool.training.loop import Trainer
from nertool.training.networks import choose_architecture, finished, network_from, new_network
from nertool.training.progress import SILENT, Watcher
from nertool.training.saving import Destination, save_model
from nertool.training.settings import TrainSettings, choose_schedule
from nertool.training.swaps import NameSwapper
from nertool.training.validation import HeldOut, Validation
from nertool.workspace import Workspace

_FIXED_BY_BASE = ("hidden", "context", "alpha", "window", "activation", "projection")


def open_corpus(settings: TrainSettings, workspace: Workspace) -> PreparedCorpus:
    folder = (
        workspace.find("corpus", settings.data) if settings.data else workspace.last_corpus(settings.lang)
    )
    corpus = PreparedCorpus.open(folder)
    if settings.lang not in (None, corpus.lang):
        raise NertoolError(f"The corpus {corpus.name} is in {corpus.lang}, and --lang says {settings.lang}.")
    return corpus


def feature_plan(corpus: PreparedCorpus, *, paper: bool) -> FeaturePlan:
    vectors, gazetteer = (path and Table.load(path) for path in (corpus.vectors, corpus.gazetteer))
    return FeaturePlan(corpus.lang, corpus.unit, paper, vectors, gazetteer)


def _open_base(settings: TrainSettings, corpus: PreparedCorpus, workspace: Workspace) -> Model:
    """The model to fine-tune, if it suits the corpus and the settings."""
    base = open_model(settings.base or "", corpus.lang, workspace)
    if "architecture" not in base.about:
        raise NertoolError(f"{base.name} is a linear model, which can't be fine-tuned. Leave --from out.")
    recipe = "paper" if base.about["schedule"]["paper"] else "default"
    clashes = [
        ("language", corpus.lang, base.lang),
        ("unit", corpus.unit, base.unit),
        ("model", settings.model, base.about["variant"]),
        ("recipe", settings.recipe, recipe),
        *((name, getattr(settings, name), base.about["architecture"][name]) for name in _FIXED_BY_BASE),
    ]
    for name, wanted, fixed in clashes:
        if wanted not in (None, fixed):
            raise NertoolError(
                f"{base.name} has the {name} {fixed}, so --from can't give {wanted}. Use one or the other."
            )
    if corpus.vectors or corpus.gazetteer:
        raise NertoolError(
            f"{corpus.name} has its own vectors or gazetteers, but --from keeps those of {base.name}. "
            "Prepare it without them, or leave --from out."
        )
    return base


def swapped_examples(
    documents: Sequence[Document], share: float, splitter: Splitter, scheme: Scheme, featuriser: Featuriser
) -> Callable[[np.random.Generator], list[Examples]]:
    """Draws copies of `share` of the documents with other names in them. Morphemes can't be swapped."""
    swapper = NameSwapper((entity.text, entity.label) for each in documents for entity in each.entities)

    def draw(generator: np.random.Generator) -> list[Examples]:
        copies = swapper.copies(documents, share, int(generator.integers(2**62)))
        return [Examples.of(tag_documents(some, splitter, scheme), featuriser) for some in chunks(copies)]

    return draw if share and splitter.unit != "morpheme" else lambda _: []


def fit_and_save(
    trainer: Trainer,
    settings: TrainSettings,
    workspace: Workspace,
    destination: Destination,
    about: dict[str, Any],
) -> Path:
    """A checkpoint is named after everything that shapes the run, so only that run resumes from it."""
    run = repr([about, asdict(trainer.schedule), asdict(trainer.network.shape), str(settings.out)])
    checkpoint = (
        workspace.root / "checkpoints" / f"{hashlib.sha256(run.encode()).hexdigest()[:16]}.safetensors"
    )
    trainer.network.to(choose_device(settings.device))
    with torch_threads(settings.threads):
        history = trainer.fit(checkpoint, resume=settings.resume)
    trained = finished(trainer.network, trainer.splitter, trainer.schedule, about | {"history": history})
    folder = save_model(trained, trainer.validation, destination, calibrate=not trainer.schedule.paper)
    checkpoint.unlink(missing_ok=True)
    return folder


def train(settings: TrainSettings, workspace: Workspace, watcher: Watcher = SILENT) -> Path:
    """Train on a prepared corpus, keep the best epoch, and give the model's folder."""
    corpus = open_corpus(settings, workspace)
    base = _open_base(settings, corpus, workspace) if settings.base else None
    variant = base.about["variant"] if base else settings.model or "bi-lstm-crf"
    folder = Path(settings.out) if settings.out else workspace.path("model", f"{corpus.name}-{variant}")
    destination = Destination(folder, chosen=bool(settings.out))
    destination.check()
    choose_device(settings.device)
    documents = corpus.split("train")
    validation = Validation([HeldOut(corpus.split("valid"))])
    watcher.note(f"Training {variant} on {corpus.name} ({corpus.lang}, {len(documents):,} sentences).")
    about: dict[str, Any] = {
        "corpus": {"name": corpus.name, "digest": corpus.digest},
        "base": base and {"name": base.name, "created": base.about["created"]},
        "default": not (corpus.starter or settings.out),
    }
    paper = settings.recipe == "paper"
    if variant == "crf":
        from nertool.training.linear import train_linear

        trained = train_linear(documents, corpus.labels, feature_plan(corpus, paper=True), settings, watcher)
        trained.about.update(about)
        return save_model(trained, validation, destination, calibrate=not paper)

    splitter = Splitter(corpus.lang, corpus.unit, whole_tokens=paper)
    scheme = Scheme(corpus.labels, "BI" if paper else "BIES")
    tagged = [tag_documents(some, splitter, scheme) for some in chunks(documents)]
    schedule = choose_schedule(settings, sum(len(some.units) for some in tagged))
    if base:
        network = network_from(base, scheme, schedule)
    else:
        plan, units = feature_plan(corpus, paper=paper), (some.units for some in tagged)
        network = new_network(choose_architecture(settings), plan, units, scheme, schedule)
    featuriser = network.embedder.featuriser
    examples = [Examples.of(some, featuriser) for some in tagged]
    swapped = swapped_examples(documents, schedule.swaps, splitter, scheme, featuriser)
    trainer = Trainer(
        network,
        splitter,
        schedule,
        lambda generator: Examples.join(examples + swapped(generator)),
        validation,
        watcher,
    )
    return fit_and_save(trainer, settings, workspace, destination, about)
