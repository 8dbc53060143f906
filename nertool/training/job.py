"""What `train` and `distill` share: a corpus to start from, a recipe, and a place for the model."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from nertool.corpus.stored import PreparedCorpus
from nertool.digests import digest
from nertool.errors import NertoolError
from nertool.features.splitter import Splitter
from nertool.labels import match_labels
from nertool.nn.devices import choose_device, torch_threads
from nertool.nn.network import Network
from nertool.progress import Watcher
from nertool.tagging.choosing import default_model, open_model
from nertool.tagging.config import Base, ModelConfig, Reference, Schedule
from nertool.tagging.model import Model
from nertool.text.language import LANGUAGE_NAMES
from nertool.text.units import Units
from nertool.training.anchor import Anchor
from nertool.training.examples import TrainingData
from nertool.training.loop import Trainer
from nertool.training.networks import finished, inherited_context, network_from, new_network
from nertool.training.recipes.default import Recipe
from nertool.training.recipes.fine_tuning import FineTuning
from nertool.training.recipes.paper import PaperRecipe
from nertool.training.saving import Trained, check_out, doubt_about, save_model
from nertool.training.train_settings import TrainSettings
from nertool.training.validation import Validation
from nertool.variants import VARIANTS
from nertool.workspace import Workspace

_THREADED_BATCH = 1000  # units; on fewer, threads mostly wait for each other
_FIXED_BY_BASE = ("hidden", "context", "alpha", "window", "activation", "projection", "stride")


def _recipe_after(base: Model) -> Recipe:
    return PaperRecipe() if base.config.recipe == PaperRecipe.name else FineTuning()


def _open_base(settings: TrainSettings, corpus: PreparedCorpus, workspace: Workspace) -> Model:
    """The model to fine-tune, if it suits the corpus and the settings."""
    base = open_model(settings.base or "", corpus.lang, workspace)
    if base.config.architecture is None:
        raise NertoolError(f"{base.name} is a linear model, which can't be fine-tuned. Leave --from out.")
    clashes = [
        ("language", corpus.lang, base.lang),
        ("unit", corpus.unit, base.unit),
        ("model", settings.model, base.config.variant),
        ("recipe", settings.recipe, _recipe_after(base).family),
        *(
            (name, getattr(settings, name), getattr(base.config.architecture, name))
            for name in _FIXED_BY_BASE
        ),
    ]
    for name, wanted, fixed in clashes:
        if wanted not in (None, fixed):
            raise NertoolError(
                f"{base.name} has the {name} {fixed}, so --from can't give {wanted}. Use one or the other."
            )
    has_lists = corpus.gazetteer or corpus.other_gazetteers
    if corpus.vectors or (has_lists and not base.config.architecture.projection):
        own = "vectors" if corpus.vectors else "gazetteers"
        raise NertoolError(
            f"{corpus.name} has its own {own}, but --from keeps those of {base.name}. "
            "Prepare it without them, or leave --from out."
        )
    return base


@dataclass
class Job:
    settings: TrainSettings
    workspace: Workspace
    watcher: Watcher
    corpus: PreparedCorpus
    base: Model | None
    recipe: Recipe
    config: ModelConfig
    """All that is known of the model before it is trained."""

    @classmethod
    def open(
        cls, settings: TrainSettings, workspace: Workspace, watcher: Watcher, recipe: Recipe | None = None
    ) -> Self:
        """Check all that can be checked before the work."""
        corpus = PreparedCorpus.choose(workspace, settings.data, settings.lang)
        base = _open_base(settings, corpus, workspace) if settings.base else None
        if base and not (recipe and recipe.family == _recipe_after(base).family):
            recipe = _recipe_after(base)
        recipe = recipe or (PaperRecipe() if settings.recipe == PaperRecipe.family else Recipe())
        if settings.keep_labels and not recipe.rehearsal:
            raise NertoolError(f"--keep-labels is for fine-tuning, and not for the {recipe.name} recipe.")
        if settings.out:
            check_out(Path(settings.out))
        choose_device(settings.device)
        config = ModelConfig(
            format=ModelConfig.FORMAT,
            lang=corpus.config.lang,
            unit=corpus.unit,
            labels=corpus.labels,
            variant=base.config.variant if base else settings.model or "bi-lstm-crf",
            recipe=recipe.name,
            whole_tokens=recipe.whole_tokens,
            spells_names=base.config.spells_names
            if base
            else corpus.unit == "morpheme" and not recipe.whole_tokens,
            prefixes=recipe.prefixes,
            corpus=Reference(corpus.name, corpus.config.digest),
            base=Base(base.name, base.config.created, base.config.corpora) if base else None,
            default=not (corpus.config.starter or settings.out),
        )
        return cls(settings, workspace, watcher, corpus, base, recipe, config)

    @property
    def splitter(self) -> Splitter:
        return self.config.splitter

    def network(self, batches: Iterable[Units], schedule: Schedule) -> Network:
        """`batches` give the network its vocabularies, or add to its base's."""
        if self.base:
            labels = self.config.network_labels
            self.config = replace(self.config, context=inherited_context(self.base, labels))
            return network_from(self.base, self.recipe, self.corpus, batches, labels, schedule)
        usual = self.recipe.architecture(self.config.variant, self.corpus.unit)
        shape = self.settings.over(usual)
        if self.settings.stride not in (None, 1) and not (
            shape.projection and VARIANTS[shape.variant].bidirectional
        ):
            raise NertoolError("--stride needs a bidirectional model with a --projection.")
        if not shape.projection:  # the layers that these build on are gone
            shape = replace(shape, stride=1, span_head=0)
        if self.settings.context and not usual.context:
            raise NertoolError(f"{shape.variant} has no context units. Leave --context out, or use scrn-crf.")
        return new_network(shape, self.recipe, self.corpus, batches, self.config.labels, schedule)

    def fit(self, network: Network, schedule: Schedule, data: TrainingData, validation: Validation) -> Path:
        """A checkpoint is named after everything that shapes the run, so only that run resumes from it."""
        base = self.base and self.base.config.checksum
        run = digest(
            self.config.corpus,
            self.config.labels,
            self.config.distilled,
            base,
            schedule,
            network.shape,
            self.settings.out,
        )
        checkpoint = self.workspace.root / "checkpoints" / f"{run}.safetensors"
        network.to(choose_device(self.settings.device))
        trainer = Trainer(network, self.splitter, self.recipe, schedule, data, validation, self.watcher)
        if self.base and schedule.anchor:
            known = match_labels(network.labels, self.base.config.network_labels, parents=False)
            trainer.anchor = Anchor(network, known, schedule.anchor)
        try:
            with torch_threads(
                self.settings.threads or (1 if schedule.batch_size < _THREADED_BATCH else None)
            ):
                history = trainer.fit(checkpoint, resume=self.settings.resume)
            folder = self.save(finished(network, self.config, self.recipe, schedule, history), validation)
        except (KeyboardInterrupt, SystemExit, OSError):
            if checkpoint.exists():
                self.watcher.note("Training is unfinished. The same command with --resume goes on with it.")
            raise
        checkpoint.unlink(missing_ok=True)
        return folder

    def save(self, trained: Trained, validation: Validation) -> Path:
        out, suffix = self.settings.out, "distilled" if self.config.distilled else self.config.variant
        folder = Path(out) if out else self.workspace.path(ModelConfig.PLURAL, f"{self.corpus.name}-{suffix}")
        folder = save_model(trained, validation, folder, renumber=not out, calibrate=self.recipe.calibrates)
        self._announce(folder, ModelConfig.read(folder))
        return folder

    def _announce(self, folder: Path, config: ModelConfig) -> None:
        """Say which model a bare `tag` now uses, and why."""
        valid, language = config.scores["valid"].micro, LANGUAGE_NAMES[config.lang]
        self.watcher.note(f"Wrote {folder}. Validation F1: {valid.f1:.2f}")
        if config.default:
            return self.watcher.note(
                f"`nertool tag` now uses it for {language}, as the last model trained here. "
                "`nertool use builtin` goes back."
            )
        if self.corpus.config.starter:
            reason = "it learnt only from the starter data, which is for trying the commands"
        else:
            reason = "it was written to --out" if self.settings.out else doubt_about(valid) or ""
        current = Path(default_model(config.lang, self.workspace)).name
        return self.watcher.note(
            f"`nertool tag` still uses {current} for {language}, and not this model: {reason}. "
            f"`nertool use {folder if self.settings.out else folder.name}` makes it the default."
        )
