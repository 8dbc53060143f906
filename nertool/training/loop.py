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
from nertool.nn.devices import reduced_precision
from nertool.nn.loss import auxiliary_loss, completed, sequence_loss, type_loss
from nertool.nn.network import Network
from nertool.nn.running import forward, recogniser_of
from nertool.progress import Watcher
from nertool.tagging.config import Epoch, Schedule
from nertool.tagging.spans import Spans
from nertool.training.anchor import Anchor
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
    anchor: Anchor | None = None

    def _validate(self) -> float:
        with torch.no_grad():
            return self.validation.f1(recogniser_of(self.network.eval(), self.splitter))

    def _diverged(self, epoch: int) -> NertoolError:
        return NertoolError(
            f"The loss stopped being finite in epoch {epoch + 1}, so no model was written. "
            f"Try a --learning-rate below {self.schedule.learning_rate:g}."
        )

    def _loss(self, batch: Examples, generator: np.random.Generator) -> Tensor:
        network, shape, lengths = self.network, self.network.shape, batch.lengths
        first = lengths.cumsum() - lengths
        ids = batch.ids.take(padded_indices(first, lengths, shape.window // 2, shape.stride), axis=1)
        if by_table := self.recipe.word_dropout(self.splitter.unit):
            rates = np.array(
                [by_table.get(column.table, 0) for column in network.embedder.featuriser.columns]
            )
            ids[(generator.random(ids.shape[1:]) < rates[:, None, None]) & (ids != PADDING)] = UNKNOWN
        scores, states = forward(network, ids, lengths)
        rows, own = batch.span_rows, batch.spans.labels < len(network.labels)
        loss = self._entity_loss(batch, rows[own], batch.spans.pick(own), scores, states)
        if self.anchor:
            loss = loss + self.anchor.loss(batch, ids, states)
        if own.all():
            return loss
        others = batch.spans._replace(labels=batch.spans.labels - len(network.labels)).pick(~own)
        with reduced_precision(states.device):
            return loss + auxiliary_loss(network, states, rows[~own], others)

    def _entity_loss(
        self, batch: Examples, rows: np.ndarray, spans: Spans, scores: Tensor, states: Tensor
    ) -> Tensor:
        network, shape, lengths = self.network, self.network.shape, batch.lengths
        first = lengths.cumsum() - lengths
        places, tag_labels = padded_indices(first, lengths), spans.labels * (not shape.span_head)
        starts, ends = spans.starts + first[rows], spans.ends + first[rows]
        tags = network.scheme.marginals(len(batch.unknown), starts, ends, tag_labels, spans.scores)
        targets = tags.take(places, axis=0) * (places >= 0)[:, :, None]
        with np.errstate(all="ignore"):
            if batch.unknown.any():
                targets = completed(network, scores, targets, lengths, batch.unknown[places] & (places >= 0))
            loss = sequence_loss(network, scores, targets, lengths)
        if not shape.span_head or not len(rows):
            return loss
        _, distinct, which = np.unique(starts * len(tags) + ends, return_index=True, return_inverse=True)
        types = np.zeros((len(distinct), len(network.labels)), np.float32)
        np.add.at(types, (which, spans.labels), spans.scores)
        with reduced_precision(states.device):
            type_scores = network.type_scores(
                states, rows[distinct], spans.starts[distinct], spans.ends[distinct]
            )
        return loss + type_loss(type_scores, types)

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
            best = max(scores, default=0)
            if record.valid_f1 >= best - self.recipe.tolerance * self.validation.noise(best):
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
