"""The best recipe known, and its form for a teacher's student."""

from typing import ClassVar, Literal

import torch
from msgspec.structs import replace

from nertool.features.featuriser import KINDS, VECTORS, Column
from nertool.features.gazetteer_files import TYPES
from nertool.features.vectors import DEFAULT_VECTORS
from nertool.nn.network import Network
from nertool.tagging.config import Architecture, Schedule
from nertool.training.feature_plan import FeaturePlan, Learnt
from nertool.training.muon import Muon
from nertool.training.optimisers import Optimiser
from nertool.variants import VARIANTS

_STRIDES = {"word": 1, "syllable": 3, "morpheme": 1}
_OUTER_LAYERS = ("output", "types", "auxiliary")
_WARM_UP = 0.03  # of the whole run
_LARGE_CORPUS = 200_000  # units


class MuonAndAdam(Optimiser):
    """Muon for the inner matrices and AdamW for the rest, at a linearly falling rate."""

    def __init__(self, network: Network, schedule: Schedule) -> None:
        super().__init__(network, schedule)
        matrices = {
            name: each for name, each in self.dense.items() if name != "transition_scores" and each.ndim == 2
        }
        outer = [matrices.pop(name) for name in list(matrices) if name.startswith(_OUTER_LAYERS)]
        rest = [each for each in self.dense.values() if each.ndim == 1 or each is network.transition_scores]
        groups = [
            {"params": outer, "rate_factor": 1},
            {"params": list(network.embedder.parameters()), "rate_factor": 2},
            {"params": rest, "rate_factor": 2, "weight_decay": 0},
        ]
        adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True)
        self.parts = [Muon(list(matrices.values()), schedule.weight_decay), adam]

    def decay(self, progress: float, setbacks: int) -> float:
        return min(0.1 + progress / _WARM_UP, 1.01 - progress)


class Recipe:
    name: ClassVar[str] = "default"
    family: ClassVar[str] = "default"
    """What `--recipe` calls it."""
    prefixes: ClassVar[Literal["BIES", "BI"]] = "BIES"
    whole_tokens: ClassVar[bool] = False
    tunes_vectors: ClassVar[bool] = False
    int8: ClassVar[bool] = True
    calibrates: ClassVar[bool] = True
    rehearsal: ClassVar[float] = 0
    """How much general text a model that starts from another rehearses, as a multiple of the corpus."""
    tolerance: ClassVar[float] = 0
    """A later epoch is kept unless it falls this many standard errors short of the best."""
    optimiser: ClassVar[type[Optimiser]] = MuonAndAdam

    def architecture(self, name: str, unit: str) -> Architecture:
        variant = VARIANTS[name]
        return Architecture(
            variant=name,
            hidden=128 if variant.bidirectional else 200,
            window=3 if variant.bidirectional else 5,
            context=50 if variant.cell == "scrn" else 0,
            projection=128,
            stride=_STRIDES[unit] if variant.bidirectional else 1,
            span_head=128,
        )

    def features(self, lang: str, unit: str, *, own_vectors: bool) -> FeaturePlan:
        vectors, columns = {VECTORS: DEFAULT_VECTORS[lang]}, [Column("word", VECTORS)]
        if unit != "word":
            vectors["bigrams"] = "ko-bigrams"
            columns = columns if unit == "morpheme" else []
            columns += [Column(f"morpheme-{part}", VECTORS) for part in ("starting", "ending", "covering")]
            columns += [Column(f"bigram-{side}", "bigrams") for side in ("left", "right")]
            learnt = [Learnt("lower", 48, min_count=2), Learnt("spacing", 4)]
            learnt += [Learnt("morpheme-lengths", 6), Learnt("morpheme-place", 6)]
            learnt += [Learnt("pos", 12)] if unit == "morpheme" else []
        else:
            learnt = [Learnt("lower", 26, min_count=4), Learnt("prefix-3", 12, min_count=5)]
            learnt += [Learnt("suffix-3", 16, min_count=5), Learnt("suffix-2", 8, min_count=5)]
            learnt.append(Learnt("shape", 16))
        if lang == "en" and not own_vectors:
            vectors["glove"] = "en-glove"
            columns.append(Column("lower", "glove"))
            vectors[KINDS] = "en-kinds"
            learnt.append(Learnt("kind", 12, min_count=3))
        return FeaturePlan(
            vectors, columns, [*learnt, Learnt("gap", 4), *(Learnt(f"listed-{kind}", 4) for kind in TYPES)]
        )

    def word_dropout(self, unit: str) -> dict[str, float]:
        """How often each table's row is shown as unknown, so that new words are nothing new."""
        rates = {"lower": 0.3 if unit == "word" else 0.02, "kind": 0.1, "prefix-3": 0.03, "suffix-3": 0.03}
        return rates | dict.fromkeys((VECTORS, "glove", "bigrams"), 0.05)

    def schedule(self, units: int, sentences: int) -> Schedule:
        """A small corpus gets smaller batches and more epochs, so that it still has enough steps."""
        large = Schedule(
            learning_rate=3e-3,
            weight_decay=0.05,
            batch_size=2048,
            epochs=13,
            dropout=0.25,
            hidden_dropout=0.3,
            swaps=0.1,
        )
        if units >= _LARGE_CORPUS:
            return large
        batch_size = max(192, units // 200)
        epochs = min(40, 3000 * batch_size // max(units, 1))
        return replace(large, learning_rate=2e-3, batch_size=batch_size, epochs=epochs, swaps=0.25)

    def loss_divisor(self, schedule: Schedule, sentences_per_batch: float) -> float:
        """The objective is a mean over units."""
        return schedule.batch_size


class Student(Recipe):
    name = "student"
    tolerance = 1

    def word_dropout(self, unit: str) -> dict[str, float]:
        return {name: min(rate, 0.15) for name, rate in super().word_dropout(unit).items()}

    def schedule(self, units: int, sentences: int) -> Schedule:
        """A student sees far more text than it can remember, so it needs little dropout."""
        return Schedule(
            learning_rate=3e-3,
            weight_decay=0.05,
            batch_size=2048,
            epochs=6,
            dropout=0.1,
            hidden_dropout=0.1,
            swaps=1,
        )
