"""Everything that one evaluation found."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from nertool.document import Document
from nertool.evaluation.analysis import KINDS, Mistake, confusion, mistakes, seen_and_unseen
from nertool.evaluation.bootstrap import Interval, bootstrap
from nertool.evaluation.calibration import Calibration, calibration
from nertool.evaluation.characters import character_f1
from nertool.evaluation.results_table import ResultsTable
from nertool.scores import Score, Scores, score
from nertool.tagging.config import Epoch


@dataclass(frozen=True)
class Evaluation:
    """`gold` and `predicted` hold the same texts, with the labels as they are scored."""

    scored: str
    """The model's name, or the file of predictions."""
    data: str
    split: str | None
    gold: list[Document] = field(repr=False)
    predicted: list[Document] = field(repr=False)
    training: list[Document] | None = field(default=None, repr=False)
    raw: Scores | None = None
    """A morpheme model's scores on raw text, where `predicted` came from the corpus's own morphemes."""
    history: list[Epoch] = field(default_factory=list, repr=False)
    aliases: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    seed: int = 0

    @cached_property
    def scores(self) -> Scores:
        return score(self.gold, self.predicted)

    @cached_property
    def character_f1(self) -> float:
        return character_f1(self.gold, self.predicted)

    @cached_property
    def interval(self) -> Interval | None:
        return bootstrap(self.gold, self.predicted, self.seed)

    @cached_property
    def calibration(self) -> Calibration | None:
        return calibration(self.gold, self.predicted)

    @cached_property
    def mistakes(self) -> dict[str, list[Mistake]]:
        found = mistakes(self.gold, self.predicted)
        return {kind: [mistake for mistake in found if mistake.kind == kind] for kind in KINDS}

    @cached_property
    def confusion(self) -> dict[str, dict[str, int]]:
        return confusion(self.gold, self.predicted)

    @cached_property
    def names(self) -> dict[str, Score]:
        """Scores over seen and unseen names; empty where the training data is not known."""
        return seen_and_unseen(self.gold, self.predicted, self.training) if self.training else {}

    @property
    def title(self) -> str:
        split = {"train": "training", "valid": "validation"}.get(self.split or "", self.split)
        data = f"the {split} split of {self.data}" if split else self.data
        return f"The predictions in {data}" if self.scored == data else f"{self.scored} on {data}"

    def score_table(self) -> ResultsTable:
        rows = [*self.scores.labels.items(), ("micro", self.scores.micro), ("macro", self.scores.macro)]
        rows += [(f"{name} names", each) for name, each in self.names.items()]
        if self.raw:
            rows += [("micro, raw text", self.raw.micro), ("macro, raw text", self.raw.macro)]
        return ResultsTable(
            self.title,
            ["label", "precision", "recall", "F1", "gold", "predicted"],
            [
                [
                    name,
                    *(f"{x:.2f}" for x in (s.precision, s.recall, s.f1)),
                    f"{s.gold:,}",
                    f"{s.predicted:,}",
                ]
                for name, s in rows
            ],
        )

    def facts(self) -> dict[str, str]:
        """The figures that are not in the table, in words."""
        facts = {"Sentences": f"{len(self.gold):,}"}
        if interval := self.interval:
            bounds = (*interval.micro, *interval.macro)
            facts["95% interval of F1"] = "micro {:.2f} to {:.2f}, macro {:.2f} to {:.2f}".format(*bounds)
        facts["Character F1"] = f"{self.character_f1:.2f}"
        facts["Errors"] = ", ".join(f"{len(found):,} {kind}" for kind, found in self.mistakes.items())
        if self.calibration:
            facts["Calibration error"] = f"{self.calibration.error:.3f}"
        return facts

    def as_dict(self) -> dict[str, Any]:
        """What `evaluate --json` prints."""
        figures = {
            "character_f1": self.character_f1,
            "interval": self.interval,
            "calibration": self.calibration,
            "errors": {kind: len(found) for kind, found in self.mistakes.items()},
            "confusion": self.confusion,
            "names": self.names or None,
            "raw": self.raw,
            "scored": self.scored,
            "data": self.data,
            "split": self.split,
            "sentences": len(self.gold),
            "aliases": self.aliases,
            "notes": self.notes,
        }
        return msgspec.to_builtins(self.scores) | msgspec.to_builtins(figures)
