"""From a prepared corpus to a model folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from nertool.document import Document
from nertool.features.featuriser import Featuriser
from nertool.progress import SILENT, Watcher
from nertool.tagging.model import Model
from nertool.training.examples import Annotated, Examples, annotate, chunks
from nertool.training.inheritance import Inheritance
from nertool.training.job import Job
from nertool.training.swaps import NameSwapper
from nertool.training.train_settings import TrainSettings
from nertool.training.validation import HeldOut, Validation
from nertool.workspace import Workspace

_REHEARSED = (15_000, 100_000)  # characters in an epoch, at least and at most, before the recipe's factor


def _annotated(job: Job, documents: Sequence[Document]) -> list[Annotated]:
    return [annotate(some, job.splitter, job.config.network_labels) for some in chunks(documents)]


@dataclass
class _CorpusData:
    """The training split, fresh copies of some of it with other names, and a sample of text to rehearse."""

    job: Job
    featuriser: Featuriser
    examples: list[Examples]
    swapper: NameSwapper
    rehearsal: Sequence[Document]
    rehearsed: int
    """How many of those in an epoch."""
    chunk_count: int = 1

    def draw(self, generator: np.random.Generator) -> Iterator[Examples]:
        fresh = self.swapper.copies(generator)
        if self.rehearsed:
            fresh += [
                self.rehearsal[at] for at in generator.choice(len(self.rehearsal), self.rehearsed).tolist()
            ]
        featurised = (Examples.of(each, self.featuriser) for each in _annotated(self.job, fresh))
        yield Examples.join([*self.examples, *featurised])


def _inherit(job: Job, base: Model) -> Inheritance:
    keep = job.settings.keep_labels
    inheritance = Inheritance(base, job.corpus.labels, keep=keep)
    identifiers = [each for each in base.config.identifiers if keep and each not in inheritance.labels]
    job.config = replace(
        job.config, labels=inheritance.labels, silent_labels=inheritance.silent, identifiers=identifiers
    )
    return inheritance


def _report(inheritance: Inheritance, model: Model, watcher: Watcher) -> None:
    watcher.note(f"Its labels: {', '.join(model.all_labels)}.")
    if inheritance.dropped:
        watcher.note(f"Dropped from its base: {', '.join(inheritance.dropped)}. --keep-labels keeps them.")
    if (agreement := inheritance.agreement(model)) is not None:
        watcher.note(
            f"On general text and the labels that they share, its F1 against its base is {agreement:.1f}."
        )


def train(settings: TrainSettings, workspace: Workspace, watcher: Watcher = SILENT) -> Path:
    """Train on a prepared corpus, keep the best epoch, and give the model's folder."""
    job = Job.open(settings, workspace, watcher)
    corpus, variant, recipe = job.corpus, job.config.variant, job.recipe
    documents, validation = corpus.split("train"), Validation([HeldOut(corpus.split("valid"), corpus.labels)])
    watcher.note(f"Training {variant} on {corpus.name} ({corpus.lang}, {len(documents):,} sentences).")
    if variant == "crf":
        from nertool.training.linear import train_linear

        return job.save(train_linear(documents, job), validation)

    inheritance = _inherit(job, job.base) if job.base and recipe.rehearsal else None
    completed = inheritance.completed(documents) if inheritance else documents
    annotated = _annotated(job, completed)
    units, sentences = (
        sum(len(each.units) for each in annotated),
        sum(each.starts.sum() - 1 for each in annotated),
    )
    schedule = recipe.schedule(units, int(sentences))
    schedule = settings.over(inheritance.loosened(schedule, documents) if inheritance else schedule)
    network = job.network([each.units for each in annotated], schedule)
    featuriser = network.embedder.featuriser
    examples = [Examples.of(each, featuriser) for each in annotated]
    swapper = NameSwapper(
        completed, 0 if corpus.unit == "morpheme" and recipe.whole_tokens else schedule.swaps
    )
    rehearsal, rehearsed = [], 0
    if inheritance:
        characters = int(recipe.rehearsal * np.clip(sum(len(each.text) for each in documents), *_REHEARSED))
        rehearsal = inheritance.rehearsal(documents, characters * schedule.epochs)
        rehearsed = len(rehearsal) * characters // sum(len(each.text) for each in rehearsal)
    data = _CorpusData(job, featuriser, examples, swapper, rehearsal, rehearsed)
    folder = job.fit(network, schedule, data, validation)
    if inheritance:
        _report(inheritance, Model(folder), watcher)
    return folder
