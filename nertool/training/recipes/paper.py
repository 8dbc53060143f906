"""The recipe of Lee (2017). docs/paper.md says where it fills the paper's gaps."""

import torch

from nertool.features.featuriser import VECTORS, Column
from nertool.features.gazetteer_files import TYPES
from nertool.nn.network import Network
from nertool.tagging.config import Architecture, Schedule
from nertool.training.feature_plan import FeaturePlan, Learnt
from nertool.training.optimisers import Optimiser
from nertool.training.recipes.default import Recipe
from nertool.variants import VARIANTS

_MOMENTUM = 0.9
_HALVINGS = 4  # after these the rate is too small to matter


class _HalvingSgd(Optimiser):
    """SGD with momentum, whose rate is halved after each epoch that doesn't improve validation."""

    clip = 3.0

    def __init__(self, network: Network, schedule: Schedule) -> None:
        super().__init__(network, schedule)
        dense = {"params": list(self.dense.values()), "rate_factor": 1, "fused": True}
        # Only the rows in a batch move, each by the sum that momentum would spread over later steps.
        tables = list(network.embedder.parameters())
        sparse = {"params": tables, "rate_factor": 1 / (1 - _MOMENTUM), "momentum": 0, "weight_decay": 0}
        self.parts = [
            torch.optim.SGD([dense, sparse], momentum=_MOMENTUM, weight_decay=schedule.weight_decay)
        ]

    def decay(self, progress: float, setbacks: int) -> float:
        return 0.5**setbacks

    def is_spent(self, setbacks: int) -> bool:
        return setbacks >= _HALVINGS


class PaperRecipe(Recipe):
    name = family = "paper"
    prefixes = "BI"
    whole_tokens = True
    tunes_vectors = True
    int8 = False
    calibrates = False
    optimiser = _HalvingSgd

    def architecture(self, name: str, unit: str) -> Architecture:
        cell = VARIANTS[name].cell
        context, peepholes = 50 if cell == "scrn" else 0, cell == "lstm"
        return Architecture(
            variant=name, hidden=200, window=5, context=context, activation="sigmoid", peepholes=peepholes
        )

    def features(self, lang: str, unit: str, *, own_vectors: bool) -> FeaturePlan:
        columns, learnt = [Column("word", VECTORS)], [Learnt("capitals", 10)]
        if unit == "syllable":
            columns = [Column(f"morpheme-{part}", VECTORS) for part in ("starting", "ending", "covering")]
            learnt = [Learnt("lower", 48, min_count=2), Learnt("spacing", 4)]
            learnt += [Learnt("morpheme-lengths", 6), Learnt("morpheme-place", 6)]
        elif unit == "morpheme":
            learnt = [Learnt("pos", 12), Learnt("prefix-1", 12, min_count=2)]
            learnt += [Learnt("suffix-1", 12, min_count=2), Learnt("spacing", 4), Learnt("capitals", 4)]
        vectors = {VECTORS: "en-glove" if lang == "en" else "ko-morphemes"}
        return FeaturePlan(vectors, columns, learnt + [Learnt(f"listed-{kind}", 5) for kind in TYPES])

    def linear_features(self, lang: str, unit: str) -> FeaturePlan:
        """The linear `crf` also has a weight for each word. Its tables only give it vocabularies."""
        plan = self.features(lang, unit, own_vectors=False)
        own = ["bigram-left", "bigram-right"] if unit == "syllable" else ["lower", "suffix-3", "shape"]
        return plan._replace(learnt=[*plan.learnt, *(Learnt(feature, 1, min_count=2) for feature in own)])

    def word_dropout(self, unit: str) -> dict[str, float]:
        return {}

    def schedule(self, units: int, sentences: int) -> Schedule:
        return Schedule(
            learning_rate=0.1,
            weight_decay=1e-6,
            batch_size=min(32, sentences // 50 + 1) * units // sentences + 1,
            epochs=30,
            dropout=0.2,
            hidden_dropout=0.5,
            swaps=0,
        )

    def loss_divisor(self, schedule: Schedule, sentences_per_batch: float) -> float:
        """The objective is a mean over sentences."""
        return sentences_per_batch
