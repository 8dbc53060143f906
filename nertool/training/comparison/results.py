"""The results of a comparison, summed up over seeds."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import msgspec

from nertool.evaluation.results_table import ResultsTable
from nertool.evaluation.significance import paired_p_value
from nertool.training.comparison.runs import RunResult


@dataclass(frozen=True)
class Trials:
    """The runs of one variant at one size, in order of seed."""

    runs: list[RunResult]

    @property
    def first(self) -> RunResult:
        return self.runs[0]

    def values(self, measure: str) -> list[float]:
        return [getattr(run, measure) for run in self.runs]

    def mean(self, measure: str) -> float:
        return fmean(self.values(measure))

    def deviation(self, measure: str) -> float | None:
        return stdev(self.values(measure)) if len(self.runs) > 1 else None

    def spread(self, measure: str) -> str:
        deviation = self.deviation(measure)
        return f"{self.mean(measure):.2f}" + ("" if deviation is None else f" ± {deviation:.2f}")

    def p_value(self, other: "Trials") -> float | None:
        return paired_p_value(self.values("test_f1"), other.values("test_f1"))

    def as_dict(self) -> dict[str, Any]:
        measures = ["valid_f1", "test_f1", "test_macro_f1"] + ["raw_f1"] * (self.first.raw_f1 is not None)
        return {
            **{key: getattr(self.first, key) for key in ("variant", "hidden", "context", "parameters")},
            "sentences_per_second": self.mean("sentences_per_second"),
            **{each: {"mean": self.mean(each), "std": self.deviation(each)} for each in measures},
        }


@dataclass(frozen=True)
class Comparison:
    """`folder` holds these results as Markdown and JSON, with the plots."""

    folder: Path
    corpus: str
    recipe: str
    runs: Sequence[RunResult]
    reference: dict[str, float]

    @property
    def sizes(self) -> dict[str, list[Trials]]:
        """Each variant's trials at every size."""
        grouped: dict[str, dict[int | None, list[RunResult]]] = defaultdict(lambda: defaultdict(list))
        for run in self.runs:
            grouped[run.variant][run.hidden].append(run)
        return {variant: list(map(Trials, sizes.values())) for variant, sizes in grouped.items()}

    @property
    def chosen(self) -> dict[str, Trials]:
        """Each variant at the size that did best on the validation split."""
        return {name: max(sizes, key=lambda t: t.mean("valid_f1")) for name, sizes in self.sizes.items()}

    @property
    def ranking(self) -> list[Trials]:
        return sorted(self.chosen.values(), key=lambda trials: -trials.mean("test_f1"))

    def table(self) -> ResultsTable:
        """One row a variant; a column with nothing in it is left out."""
        best = self.ranking[0]

        def referenced(show: Callable[[Trials, float], str]) -> Callable[[Trials], str]:
            return lambda t: (
                show(t, self.reference[t.first.variant]) if t.first.variant in self.reference else "-"
            )

        columns: dict[str, Callable[[Trials], str]] = {
            "variant": lambda t: t.first.variant,
            "hidden": lambda t: str(t.first.hidden or "-"),
            "context": lambda t: str(t.first.context or "-"),
            "parameters": lambda t: f"{t.first.parameters / 1000:,.0f}k",
            "sentences/s": lambda t: f"{t.mean('sentences_per_second'):,.0f}",
            "valid F1": lambda t: f"{t.mean('valid_f1'):.2f}",
            "test F1": lambda t: t.spread("test_f1"),
            "raw-text F1": lambda t: "-" if t.first.raw_f1 is None else t.spread("raw_f1"),
            "reference": referenced(lambda _, f1: f"{f1:.2f}"),
            "difference": referenced(lambda t, f1: f"{t.mean('test_f1') - f1:+.2f}"),
            "p vs best": lambda t: _p(t.p_value(best)),
        }
        filled = {name: list(map(cell, self.chosen.values())) for name, cell in columns.items()}
        filled = {name: cells for name, cells in filled.items() if set(cells) != {"-"}}
        seeds = max(run.seed for run in self.runs)
        title = f"{self.corpus}, {self.recipe} recipe, {seeds} seed{'s' * (seeds > 1)}"
        return ResultsTable(title, list(filled), [list(row) for row in zip(*filled.values(), strict=True)])

    def markdown(self) -> str:
        table, chosen = self.table(), self.chosen
        rows = [[name, *(_p(ours.p_value(t)) for t in chosen.values())] for name, ours in chosen.items()]
        tests = ResultsTable("Paired t-tests on test F1 (two-sided p)", ["", *chosen], rows)
        text = f"# {table.title}\n\n{table.markdown()}"
        tested = any(cell != "-" for row in rows for cell in row[1:])
        return f"{text}\n## {tests.title}\n\n{tests.markdown()}" if tested else text

    def as_dict(self) -> dict[str, Any]:
        chosen = self.chosen
        return {
            "corpus": self.corpus,
            "recipe": self.recipe,
            "variants": [t.as_dict() | {"reference": self.reference.get(name)} for name, t in chosen.items()],
            "sizes": [trials.as_dict() for sizes in self.sizes.values() for trials in sizes],
            "t_tests": [
                {"variants": [one, other], "p": chosen[one].p_value(chosen[other])}
                for one, other in combinations(chosen, 2)
            ],
            "runs": msgspec.to_builtins(self.runs),
        }


def _p(value: float | None) -> str:
    return "-" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"
