"""From a prepared corpus to a model folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nertool.features.featuriser import Featuriser
from nertool.progress import SILENT, Watcher
from nertool.training.examples import Examples, annotate, chunks
from nertool.training.job import Job
from nertool.training.swaps import NameSwapper
from nertool.training.train_settings import TrainSettings
from nertool.training.validation import HeldOut, Validation
from nertool.workspace import Workspace


@dataclass
class _CorpusData:
    """The training split, and fresh copies of some of it with other names."""

    job: Job
    featuriser: Featuriser
    examples: list[Examples]
    swapper: NameSwapper
    chunk_count: int = 1

    def draw(self, generator: np.random.Generator) -> Iterator[Examples]:
        copies = chunks(self.swapper.copies(generator))
        annotated = (annotate(some, self.job.splitter, self.job.config.labels) for some in copies)
        yield Examples.join([*self.examples, *(Examples.of(each, self.featuriser) for each in annotated)])


def train(settings: TrainSettings, workspace: Workspace, watcher: Watcher = SILENT) -> Path:
    """Train on a prepared corpus, keep the best epoch, and give the model's folder."""
    job = Job.open(settings, workspace, watcher)
    corpus, variant = job.corpus, job.config.variant
    documents, validation = corpus.split("train"), Validation([HeldOut(corpus.split("valid"))])
    watcher.note(f"Training {variant} on {corpus.name} ({corpus.lang}, {len(documents):,} sentences).")
    if variant == "crf":
        from nertool.training.linear import train_linear

        return job.save(train_linear(documents, job), validation)

    annotated = [annotate(some, job.splitter, job.config.labels) for some in chunks(documents)]
    units, sentences = (
        sum(len(each.units) for each in annotated),
        sum(each.starts.sum() - 1 for each in annotated),
    )
    schedule = settings.over(job.recipe.schedule(units, int(sentences)))
    network = job.network([each.units for each in annotated], schedule)
    featuriser = network.embedder.featuriser
    examples = [Examples.of(each, featuriser) for each in annotated]
    swapper = NameSwapper(documents, 0 if corpus.unit == "morpheme" else schedule.swaps)
    return job.fit(network, schedule, _CorpusData(job, featuriser, examples, swapper), validation)
