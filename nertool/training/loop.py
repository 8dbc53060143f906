"""The training loop, for gold tags and a teacher's alike."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nertool.errors import NertoolError
from nertool.features.hashing import PADDING, UNKNOWN
from nertool.features.splitter import Splitter
from nertool.models.devices import has_fast_bfloat16
from nertool.models.loss import sequence_loss
from nertool.models.network import Network
from nertool.tagging.batches import by_length, side_by_side
from nertool.tagging.recogniser import BatchScorer, Recogniser
from nertool.text.units import Units
from nertool.training.checkpoints import RunState
from nertool.training.columns import hiding_rates
from nertool.training.examples import Examples
from nertool.training.optimisers import Optimiser
from nertool.training.progress import Watcher
from nertool.training.settings import Schedule
from nertool.training.validation import Validation

_WEIGHT_LIMIT = 300  # past it, the next loss would overflow
_CHECKPOINT_SECONDS = 5  # quicker epochs are cheaper to redo than to save


@dataclass
class Trainer:
    network: Network
    splitter: Splitter
    schedule: Schedule
    draw: Callable[[np.random.Generator], Examples]
    """Gives one epoch's sentences."""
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
            self._scores(ids.take(side_by_side(first, lengths, margin), axis=1), lengths).cpu().numpy()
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

    def epoch(self, number: int, optimiser: Optimiser, setbacks: int = 0) -> dict[str, Any]:
        """One pass over freshly drawn sentences. `number` counts from 0."""
        schedule, network, began = self.schedule, self.network.train(), time.perf_counter()
        generator = np.random.default_rng([schedule.seed, number])
        torch.manual_seed(int(generator.integers(2**62)))
        examples = self.draw(generator)
        shuffled = generator.permutation(len(examples.lengths))
        batches = [shuffled[group] for group in by_length(examples.lengths[shuffled], schedule.batch_size)]
        rates = hiding_rates(network.embedder.featuriser, self.splitter.unit)[:, None, None]
        # The paper's objective is a mean over sentences; the default recipe's is one over units.
        usual_count = len(examples.lengths) / len(batches) if schedule.paper else schedule.batch_size
        starts, total, units = examples.first, 0.0, 0
        for step, index in enumerate(generator.permutation(len(batches)), 1):
            first, lengths = starts[batches[index]], examples.lengths[batches[index]]
            ids = examples.ids.take(side_by_side(first, lengths, network.shape.window // 2), axis=1)
            if not schedule.paper:
                ids[(generator.random(ids.shape[1:]) < rates) & (ids != PADDING)] = UNKNOWN
            targets = examples.probabilities(side_by_side(first, lengths), len(network.scheme))
            with np.errstate(all="ignore"):
                loss = sequence_loss(network, self._scores(ids, lengths), targets, lengths)
            total, units = total + loss.item(), units + int(lengths.sum())
            if not math.isfinite(total):
                raise self._diverged(number)
            progress = (number + step / len(batches)) / schedule.epochs
            optimiser.step(loss / usual_count, progress, setbacks)
            speed = units / (time.perf_counter() - began)
            self.watcher.advance(
                "Training", progress, f"loss {total / units:.4f}, {speed:,.0f} {self.splitter.unit}s/s"
            )
        if not all(each.abs().max() < _WEIGHT_LIMIT for each in network.parameters()):
            raise self._diverged(number)
        seconds = time.perf_counter() - began
        return {
            "epoch": number + 1,
            "loss": total / units,
            "seconds": seconds,
            "sentences": len(starts),
            "units": units,
        }

    def fit(self, checkpoint: Path, *, resume: bool) -> list[dict[str, Any]]:
        """Leave the network at its best epoch, and give every epoch's record."""
        optimiser = Optimiser(self.network, self.schedule)
        state = RunState(self.network, optimiser.parts)
        if resume and checkpoint.exists():
            state.load(checkpoint)
            self.watcher.note(f"Resuming after epoch {len(state.history)}.")
        elif resume:
            self.watcher.note(
                "No unfinished run has these settings and this corpus, so this one starts afresh."
            )
        saved = -math.inf
        for number in range(len(state.history), self.schedule.epochs):
            scores = [record["valid_f1"] for record in state.history]
            setbacks = sum(
                0 < best >= f1 for best, f1 in zip(accumulate(scores, max), scores[1:], strict=False)
            )
            if optimiser.is_spent(setbacks):
                break
            record = self.epoch(number, optimiser, setbacks) | {"valid_f1": self._validate()}
            if record["valid_f1"] >= max(scores, default=0):
                state.best = {name: values.clone() for name, values in self.network.state_dict().items()}
            state.history.append(record)
            if time.perf_counter() - saved > _CHECKPOINT_SECONDS:
                state.save(checkpoint)
                saved = time.perf_counter()
            self.watcher.epoch(record)
        self.network.load_state_dict(state.best)
        return state.history
