"""A teacher's opinion of many sentences, cached in shards so that a stopped run goes on where it was."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from safetensors.numpy import save

from nertool.atomic import atomic_file
from nertool.corpus.labels import canonical
from nertool.features.splitter import Splitter
from nertool.features.tables import read_arrays
from nertool.tagging.batches import by_length, side_by_side
from nertool.tagging.lattice import Lattice
from nertool.tagging.model import Model
from nertool.tagging.scheme import OUTSIDE, Scheme
from nertool.text.normalise import BREAK, normalise
from nertool.text.units import Units
from nertool.training.examples import Tagged

SHARD = 2000  # sentences


class Teacher(Protocol):
    identity: str
    labels: list[str]

    def marginals(self, texts: Sequence[str], units: Units) -> np.ndarray:
        """[unit, tag]: the probabilities of the tags of `Scheme(labels)`."""


def legal_marginals(weights: np.ndarray, bounds: np.ndarray, scheme: Scheme) -> np.ndarray:
    """Each tag's probability among the legal sequences, when each unit weighs its tags independently."""
    marginals = np.zeros((len(weights) + 1, len(scheme)), np.float16)
    filled = np.diff(bounds) > 0
    first, lengths = bounds[:-1][filled], np.diff(bounds)[filled]
    transitions = np.where(scheme.legal, 0, -np.inf)
    for group in by_length(lengths, 8192):
        places = side_by_side(first[group], lengths[group])
        with np.errstate(divide="ignore"):
            scores = np.log(weights[places], dtype=np.float32)
        marginals[places] = Lattice(scores, lengths[group], transitions).marginals()
    return marginals[:-1]


def marginals_from_bio(
    opens: np.ndarray, inside: np.ndarray, bounds: np.ndarray, scheme: Scheme
) -> np.ndarray:
    """From [unit, label] probabilities of B and I. An I with nothing to continue opens, as in conlleval."""
    outside = 1 - (opens + inside).sum(axis=1, keepdims=True)
    before = np.roll(opens + inside, 1, axis=0)
    before[bounds[:-1].clip(max=len(before) - 1)] = 0
    opens = opens + inside * (1 - before)
    by_prefix = np.stack([opens, inside, inside, opens], axis=2).reshape(len(opens), -1)
    return legal_marginals(np.hstack([outside, by_prefix]).clip(min=1e-6), bounds, scheme)


class ModelTeacher:
    """A nertool model as a teacher."""

    def __init__(self, model: Model) -> None:
        self.identity = hashlib.sha256((model.folder / "model.json").read_bytes()).hexdigest()
        self.labels, self._model = model.labels, model

    def marginals(self, texts: Sequence[str], units: Units) -> np.ndarray:
        recogniser = self._model.recogniser
        found = np.zeros((len(units), len(recogniser.scheme)), np.float32)
        for batch, lattice in recogniser.lattices(units, None):
            places = side_by_side(batch.first, batch.lengths)
            core = (places >= batch.core_first) & (places < batch.core_last)
            found[places[core]] = lattice.marginals()[core]
        if recogniser.scheme.prefixes == "BI":
            return marginals_from_bio(found[:, 1::2], found[:, 2::2], units.bounds, Scheme(self.labels))
        return found.astype(np.float16)


def _cached(teacher: Teacher, texts: Sequence[str], units: Units, cache: Path) -> np.ndarray:
    key = "\n".join([teacher.identity, *texts]).encode(errors="replace") + units.starts.tobytes()
    path = cache / f"{hashlib.sha256(key).hexdigest()[:24]}.safetensors"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as stream:
            stream.write(save({"marginals": teacher.marginals(texts, units)}))
    return read_arrays(path)[0]["marginals"]


@dataclass
class Ensemble:
    """The mean opinion of teachers, in the student's tags. A label that the student lacks counts as `O`."""

    teachers: Sequence[Teacher]
    splitter: Splitter
    scheme: Scheme
    cache: Path

    def _translation(self, teacher: Teacher) -> np.ndarray:
        own = {canonical(label): number for number, label in enumerate(self.scheme.labels)}
        tags = [OUTSIDE]
        for label in map(canonical, teacher.labels):
            tags += [1 + 4 * own[label] + prefix if label in own else OUTSIDE for prefix in range(4)]
        return np.eye(len(self.scheme), dtype=np.float32)[tags]

    def label(self, texts: Sequence[str]) -> Iterator[Tagged]:
        """One shard at a time, each text as a sentence."""
        for start in range(0, len(texts), SHARD):
            some = texts[start : start + SHARD]
            units = self.splitter.units(some, normalise(some), None)
            opinions = [
                _cached(each, some, units, self.cache) @ self._translation(each) for each in self.teachers
            ]
            yield Tagged(units, np.mean(opinions, axis=0).astype(np.float16), units.gaps == BREAK)
