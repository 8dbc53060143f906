"""Teaching a small model from larger ones over raw text."""

from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from msgspec.structs import replace

from nertool.digests import digest
from nertool.document import Document
from nertool.errors import NertoolError
from nertool.formats.reading import read_file
from nertool.nn.devices import torch_threads
from nertool.progress import SILENT, Watcher
from nertool.tagging.config import Distillation
from nertool.text.batch import Batch
from nertool.training.distillation.distill_settings import DistillSettings, GoldSource, RawSource
from nertool.training.distillation.opinions import Ensemble
from nertool.training.distillation.raw_text import Exclusions, sample_texts
from nertool.training.distillation.targets import StudentData, TargetStore
from nertool.training.distillation.teachers import open_teacher
from nertool.training.job import Job
from nertool.training.partial_gold import PartialGold
from nertool.training.recipes.default import Student
from nertool.training.saving import shared_tables
from nertool.training.swaps import NameSwapper
from nertool.training.validation import HeldOut, Validation
from nertool.workspace import Workspace

_SHARD_CHARACTERS = 100_000  # labelled and cached at once, so a stopped run loses little


class _Labeller:
    """Has the teachers label each source, and stores the result."""

    def __init__(
        self, job: Job, settings: DistillSettings, exclusions: Exclusions, store: TargetStore
    ) -> None:
        self._watcher, self._labels, self._exclusions, self._store = (
            job.watcher,
            job.config.labels,
            exclusions,
            store,
        )
        teachers = [
            open_teacher(name, job.corpus.lang, settings.device, job.workspace) for name in settings.teacher
        ]
        self._ensemble = Ensemble(teachers, self._labels, job.workspace.root / "opinions.sqlite")
        if lacking := [label for label, voices in self._ensemble.voices.items() if not voices]:
            raise NertoolError(
                f"No teacher has {', '.join(lacking)}, so the student would learn to miss them. "
                "Use `prepare --rename` or `--drop`, or another teacher."
            )

    def _shards(self, path: str, texts: Sequence[str]) -> Iterator[slice]:
        ends = np.cumsum([len(text) for text in texts])
        first = 0
        while first < len(texts):
            last = int(ends.searchsorted(ends[first] + _SHARD_CHARACTERS))
            yield slice(first, last)
            self._watcher.advance(f"Labelling {Path(path).name}", ends[last - 1] / ends[-1])
            first = last

    def add_raw(self, source: RawSource) -> None:
        texts, words = sample_texts(source), 0
        for shard in self._shards(source.path, texts):
            kept = [text for text in self._exclusions.cleaned(texts[shard]) if text.strip()]
            self._store.add(list(map(Document, kept, self._ensemble.label(kept))), source.share, source.plain)
            words += sum(len(text.split()) for text in kept)
        if not words:
            raise NertoolError(f"{source.path} has no text in the corpus's language that is not held out.")
        self._watcher.note(f"{Path(source.path).name}: {words:,} words.")

    def add_gold(self, source: GoldSource) -> None:
        gold = PartialGold(source, self._labels)
        documents = _not_held_out(gold.documents, self._exclusions, Path(source.path).name, self._watcher)
        texts = [each.text for each in documents]
        for shard in self._shards(source.path, texts):
            opinions = self._ensemble.label(texts[shard])
            self._store.add(list(map(gold.completed, documents[shard], opinions)), source.share)


def _not_held_out(
    documents: list[Document], exclusions: Exclusions, name: str, watcher: Watcher
) -> list[Document]:
    held_out = exclusions.found_in([each.text for each in documents])
    watcher.note(f"{name}: {len(documents):,} records, of which {held_out.sum():,} are held out.")
    return list(compress(documents, ~held_out))


def distill(settings: DistillSettings, workspace: Workspace, watcher: Watcher = SILENT) -> Path:
    """Train on a prepared corpus and on what the teachers make of more text, and give the model's folder."""
    if not settings.teacher or not (settings.raw or settings.gold):
        raise NertoolError("Distilling needs a --teacher, and raw text for it to label.")
    job = Job.open(settings, workspace, watcher, Student())
    corpus, splitter, labels = job.corpus, job.splitter, job.config.labels
    if corpus.unit == "morpheme":
        raise NertoolError(f"{corpus.name} is prepared by morpheme. Distilling needs words or syllables.")
    sets = [
        HeldOut(corpus.split("valid")),
        *(PartialGold(each, labels).held_out() for each in settings.valid),
    ]
    held_out = [corpus.split("test"), *(each.documents for each in sets)]
    held_out += [read_file(Path(path)).documents for path in settings.exclude]
    exclusions = Exclusions([each for some in held_out for each in some], corpus.lang)
    documents = _not_held_out(corpus.split("train"), exclusions, corpus.name, watcher)

    workspace.root.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=workspace.root) as file:
        store = TargetStore(file)
        store.add(documents, settings.corpus_share)
        labeller = _Labeller(job, settings, exclusions, store)
        with torch_threads(settings.threads):
            for raw in settings.raw:
                labeller.add_raw(raw)
            for gold in settings.gold:
                labeller.add_gold(gold)
        del labeller  # and its teachers' memory

        schedule = settings.over(job.recipe.schedule(sum(store.sizes), len(store.sizes)))
        network = job.network((splitter.units(Batch.of(some)) for some in store.chunks()), schedule)
        featuriser, swapper = network.embedder.featuriser, NameSwapper(documents, schedule.swaps)
        distilled = Distillation(
            teachers=[Path(name).name for name in settings.teacher],
            sources=[Path(each.path).name for some in (settings.raw, settings.gold) for each in some],
            digest=digest(store.digest, settings.lower_share, settings.upper_share),
        )
        shared = shared_tables(featuriser) if settings.share_vectors else {}
        job.config = replace(job.config, distilled=distilled, shared_tables=shared)
        data = StudentData(
            store, splitter, labels, featuriser, swapper, settings.lower_share, settings.upper_share
        )
        return job.fit(network, schedule, data, Validation(sets))
