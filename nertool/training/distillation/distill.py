"""Teaching a small model from larger ones over raw text."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from nertool.corpus.labels import canonical
from nertool.corpus.reading import read_file
from nertool.corpus.stored import PreparedCorpus
from nertool.errors import NertoolError
from nertool.models.devices import torch_threads
from nertool.tagging.choosing import open_model
from nertool.text.normalise import LOWER, UPPER
from nertool.training.distillation.labelling import Ensemble, ModelTeacher, Teacher
from nertool.training.distillation.lessons import Lessons
from nertool.training.distillation.partial_gold import PartialGold
from nertool.training.distillation.settings import DistillSettings
from nertool.training.distillation.transformer_teacher import TransformerTeacher
from nertool.training.examples import Examples, Tagged, chunks, tag_documents
from nertool.training.job import Job
from nertool.training.loop import Trainer
from nertool.training.progress import SILENT, Watcher
from nertool.training.settings import Schedule, given
from nertool.training.swaps import swapped_examples
from nertool.training.validation import HeldOut, Validation
from nertool.workspace import Workspace

# A student sees far more text than it can remember, so it needs little dropout.
_SCHEDULE = Schedule(False, 3e-3, 0.05, 2048, 6, dropout=0.1, hidden_dropout=0.1, swaps=1, seed=1)


def _open_teacher(name: str, corpus: PreparedCorpus, device: str, workspace: Workspace) -> Teacher:
    teacher: Teacher
    if name.startswith("hf:") or Path(name, "config.json").is_file():
        teacher = TransformerTeacher(name.removeprefix("hf:"), device)
    else:
        model = open_model(name, corpus.lang, workspace)
        if (model.lang, model.unit) != (corpus.lang, corpus.unit):
            raise NertoolError(
                f"{name} tags {model.lang} by {model.unit}, and the corpus {corpus.lang} by {corpus.unit}."
            )
        teacher = ModelTeacher(model)
    if lacking := [
        label for label in corpus.labels if canonical(label) not in map(canonical, teacher.labels)
    ]:
        raise NertoolError(
            f"The teacher {name} has no {', '.join(lacking)}, so it would teach the student to miss them. "
            "Use `prepare --rename` or `--drop`, or another teacher."
        )
    return teacher


def _recased(tagged: Tagged, kind: int) -> Tagged:
    """The same text all in lower case or capitals. Features tell case by the kinds of character alone."""
    chars = tagged.units.chars
    kinds = np.where((chars.kinds == LOWER) | (chars.kinds == UPPER), np.uint8(kind), chars.kinds)
    return tagged._replace(units=replace(tagged.units, chars=replace(chars, kinds=kinds)))


def distill(settings: DistillSettings, workspace: Workspace, watcher: Watcher = SILENT) -> Path:
    """Train on a prepared corpus and on what the teachers make of more text, and give the model's folder."""
    job = Job.open(settings, workspace, "distilled")
    corpus, splitter, scheme = job.corpus, job.splitter, job.scheme
    if corpus.unit == "morpheme":
        raise NertoolError(f"{corpus.name} is prepared by morpheme. Distilling needs words or syllables.")
    teachers = [_open_teacher(name, corpus, settings.device, workspace) for name in settings.teacher]
    sets = [
        HeldOut(corpus.split("valid")),
        *(PartialGold(each, corpus.labels).held_out() for each in settings.valid),
    ]
    held_out = [corpus.split("test"), *(each.documents for each in sets)]
    held_out += [read_file(Path(path)).documents for path in settings.exclude]

    documents = corpus.split("train")
    soft = np.eye(len(scheme), dtype=np.float16)
    ensemble = Ensemble(teachers, splitter, scheme, workspace.root / "labels")
    with torch_threads(settings.threads):
        parts = list(Lessons(ensemble, [each for some in held_out for each in some], watcher).of(settings))
    for some in chunks(documents):
        tagged = tag_documents(some, splitter, scheme)
        parts.append((tagged._replace(targets=soft[tagged.targets]), np.array(settings.corpus_share)))

    schedule = given(settings, _SCHEDULE)
    network = job.network([tagged.units for tagged, _ in parts], schedule)
    featuriser = network.embedder.featuriser
    pool = [(Examples.of(tagged, featuriser), shares) for tagged, shares in parts]
    for kind, share in ((LOWER, settings.lower_share), (UPPER, settings.upper_share)):
        pool += [
            (Examples.of(_recased(tagged, kind), featuriser), shares * share)
            for tagged, shares in parts
            if share
        ]
    swapped = swapped_examples(documents, schedule.swaps, splitter, scheme, featuriser)

    def draw(generator: np.random.Generator) -> Examples:
        copies = [replace(each, targets=soft[each.targets]) for each in swapped(generator)]
        return Examples.join([*copies, *(examples.sample(shares, generator) for examples, shares in pool)])

    digest = hashlib.sha256()
    for examples, shares in pool:
        digest.update(examples.targets.tobytes() + shares.tobytes())
    sources = [Path(each.path).name for some in (settings.raw, settings.gold) for each in some]
    teaching = {
        "teachers": [Path(name).name for name in settings.teacher],
        "sources": sources,
        "digest": digest.hexdigest(),
    }
    job = replace(
        job,
        about=job.about | {"distilled": teaching},
        destination=replace(job.destination, share_vectors=settings.share_vectors),
    )
    del parts
    return job.fit(Trainer(network, splitter, schedule, draw, Validation(sets), watcher))
