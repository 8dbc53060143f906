"""Teaching a small model from larger ones over raw text."""

import dataclasses
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from msgspec.structs import replace

from nertool.digests import digest
from nertool.document import EITHER, Document, Entity
from nertool.errors import NertoolError
from nertool.formats.reading import read_file
from nertool.nn.devices import torch_threads
from nertool.progress import SILENT, Watcher
from nertool.tagging.choosing import open_model
from nertool.tagging.config import Distillation
from nertool.text.batch import Batch
from nertool.training.distillation.distill_settings import DistillSettings, GoldSource, RawSource
from nertool.training.distillation.ensemble import Voice, mean_opinion
from nertool.training.distillation.raw_text import Exclusions, sample_texts, unsure_sentences
from nertool.training.distillation.targets import StudentData, TargetStore
from nertool.training.distillation.teachers import open_teacher
from nertool.training.job import Job
from nertool.training.partial_gold import PartialGold
from nertool.training.recipes.default import Student
from nertool.training.saving import shared_tables
from nertool.training.swaps import NameSwapper
from nertool.training.validation import Validation
from nertool.workspace import Workspace

_SHARD_CHARACTERS = 100_000  # labelled and cached at once, so a stopped run loses little


class _Labeller:
    """Has the teachers label each source, and stores the result."""

    def __init__(
        self, job: Job, settings: DistillSettings, exclusions: Exclusions, store: TargetStore
    ) -> None:
        self._watcher, self._exclusions, self._store = job.watcher, exclusions, store
        self._lang, self._workspace = job.corpus.lang, job.workspace
        self._labels, cache = job.config.labels, job.workspace.root / "opinions.sqlite"
        self._voices = [
            Voice(
                open_teacher(each.name, job.corpus.lang, settings.device, job.workspace),
                each,
                self._labels,
                cache,
            )
            for each in settings.all_teachers
        ]
        self.auxiliary: dict[str, None] = {}
        """The auxiliary labels so far."""
        sources: list[RawSource | GoldSource] = [*settings.raw, *settings.gold]
        for source in sources:  # refused before any work
            self._asked(source)

    def _asked(self, source: RawSource | GoldSource) -> list[Voice]:
        """The teachers of a source. Between them, they must know all that it does not annotate."""
        if strange := set(source.teachers or ()) - {voice.name for voice in self._voices}:
            raise NertoolError(f"{source.path} asks for {min(strange)}, which is not one of the teachers.")
        voices = [each for each in self._voices if source.teachers is None or each.name in source.teachers]
        lacking = set(self._labels).difference(*(voice.labels for voice in voices))
        if lacking and isinstance(source, RawSource):
            raise NertoolError(
                f"No teacher has {', '.join(sorted(lacking))}, so the student would learn to miss them. "
                "Use `prepare --rename` or `--drop`, or another teacher."
            )
        return voices

    def _shards(self, path: str, texts: Sequence[str]) -> Iterator[slice]:
        ends = np.cumsum([len(text) for text in texts])
        first = 0
        while first < len(texts):
            last = int(ends.searchsorted(ends[first] + _SHARD_CHARACTERS))
            yield slice(first, last)
            self._watcher.advance(f"Labelling {Path(path).name}", ends[last - 1] / ends[-1])
            first = last

    def _texts(self, source: RawSource) -> list[str]:
        if not source.scout:
            return sample_texts(source)
        return unsure_sentences(source, open_model(source.scout, self._lang, self._workspace).recogniser)

    def add_raw(self, source: RawSource) -> None:
        texts, voices, words = self._texts(source), self._asked(source), 0
        for shard in self._shards(source.path, texts):
            kept = [text for text in self._exclusions.cleaned(texts[shard]) if text.strip()]
            self._store.add(list(map(Document, kept, mean_opinion(voices, kept))), source.share, source.plain)
            words += sum(len(text.split()) for text in kept)
        if not words:
            raise NertoolError(f"{source.path} has no text in the corpus's language that is not held out.")
        self._watcher.note(f"{Path(source.path).name}: {words:,} words.")

    def add_gold(self, gold: PartialGold) -> list[Document]:
        """Gives the documents to swap names in. The teachers are asked only if it leaves something open."""
        source, held_out = gold.source, self._exclusions.found_in([each.text for each in gold.documents])
        self._watcher.note(
            f"{Path(source.path).name}: {len(held_out):,} records, of which {held_out.sum():,} are held out."
        )
        documents = list(compress(gold.documents, ~held_out))
        if source.doubt or not gold.complete.issuperset(self._labels):
            texts, voices = [each.text for each in documents], self._asked(source)
            shards = self._shards(source.path, texts)
            opinions = (opinion for shard in shards for opinion in mean_opinion(voices, texts[shard]))
            documents = list(map(gold.completed, documents, opinions))
        if not source.auxiliary:
            self._store.add(documents, source.share)
            return documents
        given = compress(gold.as_given, ~held_out)
        self._store.add(list(map(self._with_auxiliary, documents, given)), source.share)
        return []  # a swapped name would lack its auxiliary label

    def _with_auxiliary(self, document: Document, given: Sequence[Entity]) -> Document:
        added = [each._replace(label=f"auxiliary {each.label.split(EITHER)[0]}", score=1) for each in given]
        self.auxiliary |= dict.fromkeys(each.label for each in added)
        return dataclasses.replace(document, entities=[*document.entities, *added])


def distill(settings: DistillSettings, workspace: Workspace, watcher: Watcher = SILENT) -> Path:
    """Train on a prepared corpus and on what the teachers make of more text, and give the model's folder."""
    if not settings.all_teachers or not (settings.raw or settings.gold):
        raise NertoolError("Distilling needs a --teacher, and raw text for it to label.")
    job = Job.open(settings, workspace, watcher, Student())
    corpus, splitter = job.corpus, job.splitter
    if corpus.unit == "morpheme":
        raise NertoolError(f"{corpus.name} is prepared by morpheme. Distilling needs words or syllables.")
    labels = sorted({*corpus.labels, *settings.more_labels})
    job.config = replace(job.config, labels=labels, identifiers=list(settings.identifiers))
    own = GoldSource.of(corpus, settings.corpus_share).replace(teachers=settings.corpus_teachers)
    sets = [
        PartialGold.read(each, labels).held_out() for each in (own.replace(split="valid"), *settings.valid)
    ]
    held_out = [corpus.split("test"), *(each.documents for each in sets)]
    held_out += [read_file(Path(path)).documents for path in settings.exclude]
    exclusions = Exclusions([each for some in held_out for each in some], corpus.lang)

    workspace.root.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=workspace.root) as file:
        store = TargetStore(file)
        labeller = _Labeller(job, settings, exclusions, store)
        with torch_threads(settings.threads):
            annotated = [labeller.add_gold(PartialGold.read(each, labels)) for each in (own, *settings.gold)]
            for raw in settings.raw:
                labeller.add_raw(raw)
        auxiliary = list(labeller.auxiliary)
        del labeller  # and its teachers' memory

        schedule = settings.over(job.recipe.schedule(sum(store.sizes), len(store.sizes)))
        network = job.network((splitter.units(Batch.of(some)) for some in store.chunks()), schedule)
        if auxiliary:
            network.add_auxiliary(len(auxiliary))
        featuriser = network.embedder.featuriser
        swapper = NameSwapper([each for some in annotated for each in some], schedule.swaps)
        del annotated
        distilled = Distillation(
            teachers=[Path(each.name).name for each in settings.all_teachers],
            sources=[Path(each.path).name for some in (settings.raw, settings.gold) for each in some],
            digest=digest(store.digest, settings.lower_share, settings.upper_share),
        )
        shared = shared_tables(featuriser) if settings.share_vectors else {}
        job.config = replace(job.config, distilled=distilled, shared_tables=shared)
        data = StudentData(
            store,
            splitter,
            labels + auxiliary,
            featuriser,
            swapper,
            settings.lower_share,
            settings.upper_share,
        )
        return job.fit(network, schedule, data, Validation(sets))
