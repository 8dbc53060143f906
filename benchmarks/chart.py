"""The chart of F1 against speed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from benchmarks.taggers import NERTOOL


class Point(NamedTuple):
    tool: str
    speed: float
    f1: float


def _panel(axes: Axes, title: str, points: Sequence[Point]) -> None:
    speeds, scores = [point.speed for point in points], [point.f1 for point in points]
    span = max(max(scores) - min(scores), 10)
    axes.set(title=title, xscale="log", xlim=(min(speeds) / 40, max(speeds) * 9))
    axes.set_ylim(min(scores) - span / 5, max(scores) + span / 5)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    above: list[Point] = []  # labels go above their points, unless a neighbour's is in the way
    for point in sorted(points, key=lambda point: -point.f1):
        colour, weight = ("#0b62c4", "bold") if point.tool == NERTOOL else ("0.35", "normal")
        below = any(
            other.f1 - point.f1 < span / 12 and 0.02 < other.speed / point.speed < 50 for other in above
        )
        if not below:
            above.append(point)
        axes.plot(point.speed, point.f1, "o", color=colour, markersize=7)
        axes.annotate(
            f"{point.tool} {point.f1:.1f}",
            (point.speed, point.f1),
            xytext=(0, -14 if below else 7),
            textcoords="offset points",
            ha="center",
            color=colour,
            weight=weight,
        )


def draw(panels: Mapping[str, Sequence[Point]], path: Path) -> None:
    with rc_context({"font.size": 9, "svg.hashsalt": NERTOOL}):
        figure = Figure(figsize=(11, 3.8), layout="constrained")
        for place, (title, points) in enumerate(panels.items(), 1):
            _panel(figure.add_subplot(1, len(panels), place), title, points)
        figure.supxlabel("Characters per CPU second, net of start-up (log scale)", fontsize=10)
        figure.supylabel("F1 from raw text", fontsize=10)
        figure.savefig(path, dpi=120, metadata={"Date": None, "Creator": None})
