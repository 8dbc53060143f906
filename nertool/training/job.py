"""What `train` and `distill` share: a corpus to start from, and a place for the model."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from nertool.corpus.stored import PreparedCorpus
from nertool.errors import NertoolError
from nertool.features.splitter import Splitter
from nertool.features.tables import Table
from nertool.models.devices import choose_device, torch_threads
from nertool.models.network import Network
from nertool.tagging.choosing import open_model
from nertool.tagging.model import Model
from nertool.tagging.scheme import Scheme
from nertool.text.units import Units
from nertool.training.columns import FeaturePlan
from nertool.training.loop import Trainer
from nertool.training.networks import choose_architecture, finished, network_from, new_network
from nertool.training.saving import Destination, Trained, save_model
from nertool.training.settings import Schedule, TrainSettings
from nertool.training.validation import Validation
from nertool.workspace import Workspace

_THREADED_BATCH = 1000  # units; on fewer, threads mostly wait for each other
_FIXED_BY_BASE = ("hidden", "context", "alpha", "window", "activation", "projection")


def _recipe_of(model: Model) -> str:
    return "paper" if model.about["schedule"]["paper"] else "default"


def _open_base(settings: TrainSettings, corpus: PreparedCorpus, workspace: Workspace) -> Model:
    """The model to fine-tune, if it suits the corpus and the settings."""
    base = open_model(settings.base or "", corpus.lang, workspace)
    if "architecture" not in base.about:
        raise NertoolError(f"{base.name} is a linear model, which can't be fine-tuned. Leave --from out.")
    clashes = [
        ("language", corpus.lang, base.lang),
        ("unit", corpus.unit, base.unit),
        ("model", settings.model, base.about["variant"]),
        ("recipe", settings.recipe, _recipe_of(base)),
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


@dataclass(frozen=True)
class Job:
    settings: TrainSettings
    workspace: Workspace
    corpus: PreparedCorpus
    base: Model | None
    destination: Destination
    about: dict[str, Any]
    """Goes into the model's description."""

    @classmethod
    def open(cls, settings: TrainSettings, workspace: Workspace, suffix: str | None = None) -> Self:
        """Check all that can be checked before the work. A model is named after its corpus and `suffix`."""
        corpus = PreparedCorpus.choose(workspace, settings.data, settings.lang)
        base = _open_base(settings, corpus, workspace) if settings.base else None
        if base:
            settings = replace(settings, model=base.about["variant"], recipe=_recipe_of(base))
        settings = replace(settings, model=settings.model or "bi-lstm-crf")
        folder = Path(settings.out or workspace.path("model", f"{corpus.name}-{suffix or settings.model}"))
        destination = Destination(folder, chosen=bool(settings.out))
        destination.check()
        choose_device(settings.device)
        about = {
            "corpus": {"name": corpus.name, "digest": corpus.digest},
            "base": base and {"name": base.name, "created": base.about["created"]},
            "default": not (corpus.starter or settings.out),
        }
        return cls(settings, workspace, corpus, base, destination, about)

    @property
    def paper(self) -> bool:
        return self.settings.recipe == "paper"

    @property
    def splitter(self) -> Splitter:
        return Splitter(self.corpus.lang, self.corpus.unit, whole_tokens=self.paper)

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.corpus.labels, "BI" if self.paper else "BIES")

    def tables(self) -> list[Table | None]:
        """The corpus's own vectors and gazetteer, where it has them."""
        return [Table.load(path) if path else None for path in (self.corpus.vectors, self.corpus.gazetteer)]

    def network(self, batches: Iterable[Units], schedule: Schedule) -> Network:
        if self.base:
            return network_from(self.base, self.scheme, schedule)
        plan = FeaturePlan(self.corpus.lang, self.corpus.unit, self.paper, *self.tables())
        return new_network(choose_architecture(self.settings), plan, batches, self.scheme, schedule)

    def save(self, trained: Trained, validation: Validation) -> Path:
        trained = replace(trained, about=trained.about | self.about)
        return save_model(trained, validation, self.destination, calibrate=not self.paper)

    def fit(self, trainer: Trainer) -> Path:
        """A checkpoint is named after everything that shapes the run, so only that run resumes from it."""
        run = repr(
            [self.about, asdict(trainer.schedule), asdict(trainer.network.shape), str(self.settings.out)]
        )
        checkpoint = (
            self.workspace.root
            / "checkpoints"
            / f"{hashlib.sha256(run.encode()).hexdigest()[:16]}.safetensors"
        )
        trainer.network.to(choose_device(self.settings.device))
        small = trainer.schedule.batch_size < _THREADED_BATCH
        with torch_threads(self.settings.threads or (1 if small else None)):
            history = trainer.fit(checkpoint, resume=self.settings.resume)
        folder = self.save(
            finished(trainer.network, trainer.splitter, trainer.schedule, history), trainer.validation
        )
        checkpoint.unlink(missing_ok=True)
        return folder
