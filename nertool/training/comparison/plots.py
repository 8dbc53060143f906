"""The paper's Figures 6 and 7, drawn from a comparison."""

from io import BytesIO
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure

from nertool.training.comparison.results import Comparison
from nertool.variants import VARIANTS


def _png(figure: Figure) -> bytes:
    image = BytesIO()
    figure.savefig(image, format="png", dpi=120)
    return image.getvalue()


def hidden_units_plot(comparison: Comparison) -> bytes:
    """Validation F1 against hidden units, a line for each variant: solid with a CRF, dashed without."""
    figure = Figure(figsize=(8, 5), layout="constrained")
    axes = figure.subplots()
    for number, (variant, sizes) in enumerate(comparison.sizes.items()):
        style: dict[str, Any] = {"color": colormaps["tab10"](number % 10), "label": variant}
        f1 = [trials.mean("valid_f1") for trials in sizes]
        if units := [trials.first.hidden for trials in sizes if trials.first.hidden]:
            axes.plot(units, f1, "osD^v<>"[number % 7] + ("-" if VARIANTS[variant].crf else "--"), **style)
        else:
            axes.axhline(f1[0], linestyle=":", **style)
    axes.set(title="Validation F1 by hidden size", xlabel="hidden units", ylabel="validation F1")
    axes.set_xticks(sorted({run.hidden for run in comparison.runs if run.hidden}))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    return _png(figure)


def speed_plot(comparison: Comparison) -> bytes:
    """Each variant's training speed at its chosen size."""
    speeds = {variant: trials.mean("sentences_per_second") for variant, trials in comparison.chosen.items()}
    figure = Figure(figsize=(8, 1.5 + 0.3 * len(speeds)), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(list(speeds), list(speeds.values())), fmt="{:,.0f}", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set(title="Training speed", xlabel="sentences a second")
    return _png(figure)
