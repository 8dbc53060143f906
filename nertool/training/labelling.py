"""A teacher's opinion of many sentences, cached in shards so that a stopped run goes on where it was."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from safetensors.numpy import load_file, save

from nertool.atomic import atomic_file
from nertool.tagging.batches import by_length, side_by_side
from nertool.tagging.lattice import Lattice
from nertool.tagging.scheme import Scheme
from nertool.text.units import Units

_SHARD = 2000  # sentences


class Teacher(Protocol):
    identity: str
    labels: list[str]

    def evidence(self, texts: Sequence[str], units: Units) -> np.ndarray:
        """Positive weights, [unit, tag], for the tags of `Scheme(labels)`."""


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


def label(
    teacher: Teacher, texts: Sequence[str], split: Callable[[Sequence[str]], Units], cache: Path
) -> np.ndarray:
    """The teacher's tag probabilities for each unit that `split` makes of `texts`."""
    cache.mkdir(parents=True, exist_ok=True)
    shards = []
    for start in range(0, len(texts), _SHARD):
        some = texts[start : start + _SHARD]
        units = split(some)
        key = "\n".join([teacher.identity, *some]).encode(errors="replace") + units.starts.tobytes()
        path = cache / f"{hashlib.sha256(key).hexdigest()[:24]}.safetensors"
        if not path.exists():
            found = legal_marginals(teacher.evidence(some, units), units.bounds, Scheme(teacher.labels))
            with atomic_file(path) as stream:
                stream.write(save({"marginals": found}))
        shards.append(load_file(path)["marginals"])
    return np.concatenate(shards)
