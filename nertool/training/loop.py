"""The training loop, for gold tags and a teacher's alike."""

import math
import time
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from nertool.crf.batches import by_length, padded_indices
from nertool.errors import NertoolError
from nertool.features.hashing import PADDING, UNKNOWN
from nertool.features.splitter import Splitter
from nertool.nn.devices import has_fast_bfloat16
from nertool.nn.loss import sequence_loss
from nertool.nn.network import Network
from nertool.progress import Watcher
from nertool.tagging.config import Epoch, Schedule
from nertool.tagging.recogniser import BatchScorer, Recogniser
from nertool.text.units import Units
from nertool.training.checkpoints import RunState
from nertool.training.examples import Examples, TrainingData
from nertool.training.optimisers import Optimiser
from nertool.training.recipes.default import Recipe
from nertool.training.validation import Validation

_WEIGHT_LIMIT = 300  # past it, the next loss would overflow
_CHECKPOINT_SECONDS = 5  # quicker epochs are cheaper to redo than to save


@dataclass
class Trainer:
    network: Network
    splitter: Splitter
    recipe: Recipe
    schedule: Schedule
    data: TrainingData
    validation: Validation
    watcher: Watcher

    def _scores(self, ids: np.ndarray, lengths: np.ndarray) -> Tensor:
        device = self.network.transition_scores.device
        reduced = has_fast_bfloat16(device)
        with torch.autocast("cpu", torch.bfloat16, enabled=reduced):
            embedded = self.network.embedder(ids, torch.bfloat16 if reduced else torch.float32)
            return self.network(embedded, torch.from_numpy(lengths).to(device))

    def _scorer(self, units: Units) -> BatchScorer:
        ids, margin = self.network.embedder.featuriser.ids(units), self.network.shape.window // 2
        return lambda first, lengths: (
            self._scores(ids.take(padded_indices(first, lengths, margin), axis=1), lengths).cpu().numpy()
        )

    def _validate(self) -> float:
        self.network.eval()
        with torch.no_grad():
            return self.validation.f1(
                Recogniser(self.splitter, self._scorer, self.network.scheme, self.network.transitions())
            )

    def _diverged(self, epoch: int) -> NertoolError:
        return NertoolError(
            f"The loss stopped being finite in epoch {epoch + 1}, so no model was written. "
            f"Try a --learning-rate below {self.schedule.learning_rate:g}."
        )

    def _loss(self, batch: Examples, generator: np.random.Generator) -> Tensor:
        network, lengths, spans = self.network, batch.lengths, batch.spans
        first = lengths.cumsum() - lengths
        ids = batch.ids.take(padded_indices(first, lengths, network.shape.window // 2), axis=1)
        if by_table := self.recipe.word_dropout(self.splitter.unit):
            rates = np.array(
                [by_table.get(column.table, 0) for column in network.embedder.featuriser.columns]
            )
            ids[(generator.random(ids.shape[1:]) < rates[:, None, None]) & (ids != PADDING)] = UNKNOWN
        shifts, places = first.take(batch.span_rows), padded_indices(first, lengths)
        tags = network.scheme.marginals(
            int(lengths.sum()), spans.starts + shifts, spans.ends + shifts, spans.labels, spans.scores
        )
        with np.errstate(all="ignore"):
            targets = tags.take(places, axis=0) * (places >= 0)[:, :, None]
            return sequence_loss(network, self._scores(ids, lengths), targets, lengths)

    def epoch(self, number: int, optimiser: Optimiser, setbacks: int = 0) -> Epoch:
        """One pass over freshly drawn sentences, and then validation. `number` counts from 0."""
        schedule, network, began = self.schedule, self.network.train(), time.perf_counter()
        generator = np.random.default_rng([schedule.seed, number])
        torch.manual_seed(int(generator.integers(2**62)))
        total, units, sentences = 0.0, 0, 0
        for chunk, examples in enumerate(self.data.draw(generator)):
            shuffled = generator.permutation(len(examples.lengths))
            groups = [shuffled[group] for group in by_length(examples.lengths[shuffled], schedule.batch_size)]
            for step, index in enumerate(generator.permutation(len(groups)), 1):
                batch = examples.pick(groups[index])
                loss = self._loss(batch, generator)
                total, units = total + loss.item(), units + int(batch.lengths.sum())
                if not math.isfinite(total):
                    raise self._diverged(number)
                progress = (number + (chunk + step / len(groups)) / self.data.chunk_count) / schedule.epochs
                divisor = self.recipe.loss_divisor(schedule, len(shuffled) / len(groups))
                optimiser.step(loss / divisor, progress, setbacks)
                speed = f"{units / (time.perf_counter() - began):,.0f} {self.splitter.unit}s/s"
                self.watcher.advance("Training", progress, f"loss {total / units:.4f}, {speed}")
            sentences += len(shuffled)
        if not all(each.abs().max() < _WEIGHT_LIMIT for each in network.parameters()):
            raise self._diverged(number)
        seconds = time.perf_counter() - began
        return Epoch(number + 1, total / max(units, 1), seconds, sentences, units, self._validate())

    def _resumed(self, state: RunState, checkpoint: Path, *, resume: bool) -> RunState:
        if resume and checkpoint.exists():
            state.load(checkpoint)
            self.watcher.note(f"Resuming after epoch {len(state.history)}.")
        elif resume:
            self.watcher.note(
                "No unfinished run has these settings and this corpus, so this one starts afresh."
            )
        elif checkpoint.exists():
            self.watcher.note(
                "A run like this one is unfinished. To go on with it, stop now and add --resume."
            )
        return state

    def fit(self, checkpoint: Path, *, resume: bool) -> list[Epoch]:
        """Leave the network at its best epoch, and give every epoch's record."""
        optimiser = self.recipe.optimiser(self.network, self.schedule)
        state = self._resumed(RunState(self.network, optimiser.parts), checkpoint, resume=resume)
        saved = -math.inf
        for number in range(len(state.history), self.schedule.epochs):
            scores = [record.valid_f1 for record in state.history]
            setbacks = sum(
                0 < best >= f1 for best, f1 in zip(accumulate(scores, max), scores[1:], strict=False)
            )
            if optimiser.is_spent(setbacks):
                break
            record = self.epoch(number, optimiser, setbacks)
            if record.valid_f1 >= max(scores, default=0):
                state.best = {name: values.clone() for name, values in self.network.state_dict().items()}
            state.history.append(record)
            if time.perf_counter() - saved > _CHECKPOINT_SECONDS:
                state.save(checkpoint)
                saved = time.perf_counter()
            self.watcher.note(
                f"epoch {record.epoch:>3}   loss {record.loss:.4f}   validation F1 {record.valid_f1:.2f}   "
                f"{record.sentences / record.seconds:,.0f} sentences/s"
            )
        self.network.load_state_dict(state.best)
        return state.history
