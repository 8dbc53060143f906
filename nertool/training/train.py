"""From a prepared corpus to a model folder."""

from pathlib import Path

import numpy as np

from nertool.training.columns import LinearPlan
from nertool.training.examples import Examples, chunks, tag_documents
from nertool.training.job import Job
from nertool.training.linear import train_linear
from nertool.training.loop import Trainer
from nertool.training.progress import SILENT, Watcher
from nertool.training.settings import TrainSettings, choose_schedule
from nertool.training.swaps import swapped_examples
from nertool.training.validation import HeldOut, Validation
from nertool.workspace import Workspace


def train(settings: TrainSettings, workspace: Workspace, watcher: Watcher = SILENT) -> Path:
    """Train on a prepared corpus, keep the best epoch, and give the model's folder."""
    job = Job.open(settings, workspace)
    corpus, splitter, scheme = job.corpus, job.splitter, job.scheme
    documents, validation = corpus.split("train"), Validation([HeldOut(corpus.split("valid"))])
    watcher.note(
        f"Training {job.settings.model} on {corpus.name} ({corpus.lang}, {len(documents):,} sentences)."
    )
    if job.settings.model == "crf":
        plan = LinearPlan(corpus.lang, corpus.unit, True, *job.tables())
        return job.save(train_linear(documents, splitter, scheme, plan, settings), validation)

    tagged = [tag_documents(some, splitter, scheme) for some in chunks(documents)]
    sentences = sum(int(some.starts[:-1].sum()) for some in tagged)
    schedule = choose_schedule(settings, sum(len(some.units) for some in tagged), sentences)
    network = job.network([some.units for some in tagged], schedule)
    examples = [Examples.of(some, network.embedder.featuriser) for some in tagged]
    swapped = swapped_examples(documents, schedule.swaps, splitter, scheme, network.embedder.featuriser)

    def draw(generator: np.random.Generator) -> Examples:
        return Examples.join(examples + swapped(generator))

    return job.fit(Trainer(network, splitter, schedule, draw, validation, watcher))
