"""From a prepared corpus, and any partly annotated files, to a teacher's folder."""

import io
import math
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace

from nertool.atomic import scratch_folder, write_file
from nertool.corpus.stored import PreparedCorpus
from nertool.crf.batches import by_length, padded_indices
from nertool.crf.lattice import Lattice
from nertool.crf.scheme import OUTSIDE, Scheme
from nertool.digests import digest
from nertool.errors import NertoolError
from nertool.nn.devices import choose_device, torch_threads
from nertool.nn.loss import chain_loss
from nertool.progress import SILENT, Watcher
from nertool.tagging.config import Reference
from nertool.text.arrays import ranges
from nertool.training.examples import Annotated, annotate
from nertool.training.partial_gold import GoldSource, PartialGold
from nertool.training.saving import check_out
from nertool.training.teaching.encoder_tagger import EncoderTagger, TeacherConfig
from nertool.training.teaching.teach_settings import TeachSettings
from nertool.training.validation import HeldOut, Validation
from nertool.workspace import Workspace, publish

_UNMARKED = 0.3  # the weight, against O, of an entity whose label a source does not mark
_HEAD_RATE = 1e-3
_WARM_UP = 0.06  # of the whole run
_CHECKPOINT_SECONDS = 180


def _tag_weights(annotated: Annotated, sources: Sequence[PartialGold], scheme: Scheme) -> np.ndarray:
    """[unit, tag]: 1 for what the annotations say or leave unknown, and 0 for what they rule out."""
    units, spans, _, unknown = annotated
    by_source = np.array([[label not in each.complete for label in scheme.labels] for each in sources])
    outside = by_source[:, scheme.label_of] * np.where(scheme.legal[OUTSIDE], _UNMARKED, 1).astype(np.float16)
    outside[:, OUTSIDE] = 1
    edges = units.bounds[np.cumsum([0, *(len(each.documents) for each in sources)])]
    weights = np.repeat(outside, np.diff(edges), axis=0)
    inside = ranges(spans.starts, spans.ends - spans.starts)
    weights[inside] = scheme.marginals(len(units), *spans)[inside] > 0
    weights[unknown] = 1
    return weights


class _Run:
    """One fine-tuning. Its batches follow from the seed, so a checkpoint needs only the number done."""

    def __init__(
        self, tagger: EncoderTagger, sources: Sequence[PartialGold], settings: TeachSettings
    ) -> None:
        self.tagger, self.settings = tagger, settings
        documents = [document for each in sources for document in each.undoubted()]
        annotated = annotate(documents, tagger.splitter, tagger.scheme.labels)
        self.units, self.weights = annotated.units, _tag_weights(annotated, sources, tagger.scheme)
        edges = annotated.starts.nonzero()[0]
        self.first, self.lengths = edges[:-1], np.diff(edges)
        by_document = np.repeat(
            [each.source.share for each in sources], [len(each.documents) for each in sources]
        )
        self.shares = by_document[self.units.bounds.searchsorted(self.first, side="right") - 1]

        tagger.freeze(settings.frozen)
        self.trained = torch.nn.ParameterList(each for each in tagger.parameters() if each.requires_grad)
        groups = [
            {
                "params": [each for each in tagger.encoder.parameters() if each.requires_grad],
                "peak": settings.learning_rate,
            },
            {"params": list(tagger.head.parameters()), "peak": _HEAD_RATE},
        ]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)

    def batches(self) -> list[np.ndarray]:
        """Each one's sentences, through all the epochs."""
        generator, batches = np.random.default_rng(self.settings.seed), []
        for _ in range(self.settings.epochs):
            repeats = (self.shares + generator.random(len(self.shares))).astype(np.int64)
            drawn = generator.permutation(np.repeat(np.arange(len(repeats)), repeats))
            groups = list(by_length(self.lengths[drawn], self.settings.batch_size))
            batches += [drawn[groups[index]] for index in generator.permutation(len(groups))]
        return batches

    def step(self, sentences: np.ndarray, progress: float) -> float:
        """Raise the likelihood of all the tag sequences that fit the annotations. Gives the loss a unit."""
        tagger, first, lengths = self.tagger.train(), self.first[sentences], self.lengths[sentences]
        scores, places = tagger(self.units, first, lengths), padded_indices(first, lengths)
        with np.errstate(divide="ignore"):
            fitting = scores.detach().cpu().numpy() + np.log(self.weights[places], dtype=np.float32)
        lattice = Lattice(fitting, lengths, tagger.transitions())
        targets = (lattice.marginals() * lattice.real[:, :, None]).astype(np.float32)
        loss = chain_loss(scores, tagger.head.transitions, targets, lengths, tagger.scheme.legal)
        (loss / self.settings.batch_size).backward()
        torch.nn.utils.clip_grad_norm_(self.trained, 1.0)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * min(progress / _WARM_UP, (1.001 - progress) / (1 - _WARM_UP))
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.item() / int(lengths.sum())

    def fit(self, checkpoint: Path, watcher: Watcher) -> None:
        batches, done, saved = self.batches(), 0, time.perf_counter()
        if self.settings.resume and checkpoint.exists():
            done, weights, state = torch.load(checkpoint, "cpu", weights_only=True)
            self.trained.load_state_dict(weights)
            self.optimiser.load_state_dict(state)
            watcher.note(f"Resuming after step {done:,} of {len(batches):,}.")
        losses = []
        for number in range(done + 1, len(batches) + 1):
            torch.manual_seed(self.settings.seed * len(batches) + number)
            losses.append(self.step(batches[number - 1], number / len(batches)))
            if not math.isfinite(losses[-1]):
                raise NertoolError("The loss stopped being finite. Try a lower --learning-rate.")
            watcher.advance("Teaching", number / len(batches), f"loss {np.mean(losses[-50:]):.4f}")
            if time.perf_counter() - saved > _CHECKPOINT_SECONDS:
                torch.save(
                    [number, self.trained.state_dict(), self.optimiser.state_dict()], buffer := io.BytesIO()
                )
                write_file(checkpoint, buffer.getvalue())
                watcher.note(f"step {number:,} of {len(batches):,}   loss {np.mean(losses[-50:]):.4f}")
                saved = time.perf_counter()


def teach(settings: TeachSettings, workspace: Workspace, watcher: Watcher = SILENT) -> Path:
    """Fine-tune an encoder, and give the teacher's folder."""
    corpus, device = (
        PreparedCorpus.choose(workspace, settings.data, settings.lang),
        choose_device(settings.device),
    )
    if corpus.unit == "morpheme":
        raise NertoolError(f"{corpus.name} is prepared by morpheme. A teacher tags words or syllables.")
    if settings.out:
        check_out(Path(settings.out))
    labels = sorted({*corpus.labels, *settings.more_labels})
    own = GoldSource.of(corpus, settings.corpus_share)
    sources = [PartialGold.read(each, labels) for each in (own, *settings.gold)]
    sets: list[HeldOut] = [
        PartialGold.read(each, labels).held_out() for each in (own.replace(split="valid"), *settings.valid)
    ]
    config = TeacherConfig(
        format=TeacherConfig.FORMAT,
        lang=corpus.config.lang,
        unit=corpus.unit,
        labels=labels,
        encoder=Path(settings.encoder).name,
        corpus=Reference(corpus.name, corpus.config.digest),
    )
    torch.manual_seed(settings.seed)
    tagger = EncoderTagger(settings.encoder, config, settings.layers).to(device)
    run = _Run(tagger, sources, settings)
    key = digest(
        settings.replace(resume=False, threads=None, device="auto"), run.weights, run.units.chars.codes
    )
    checkpoint = workspace.root / "checkpoints" / f"{key}.pt"
    watcher.note(f"Teaching {config.encoder} on {len(run.first):,} sentences. If it stops, --resume goes on.")
    with torch_threads(settings.threads):
        run.fit(checkpoint, watcher)
        scores = Validation(sets).scores(tagger.recogniser())
    folder = Path(settings.out or workspace.path(config.PLURAL, f"{corpus.name}-{config.encoder}"))
    with scratch_folder(folder) as scratch:
        tagger.cpu().save(scratch)
        replace(config, digest=digest(scratch), scores=scores, created=time.time()).write(scratch)
        folder = publish(scratch, folder, renumber=not settings.out)
    checkpoint.unlink(missing_ok=True)
    watcher.note(f"Wrote {folder}. Validation F1: {', '.join(f'{each.micro.f1:.2f}' for each in scores)}")
    return folder
