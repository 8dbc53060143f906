"""An evaluation as one HTML page that loads nothing and runs no script."""

import html
import os
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from math import ceil, floor, log10
from pathlib import Path

from nertool.document import Entity, rewrite
from nertool.evaluation.analysis import KINDS, Mistake
from nertool.evaluation.calibration import Calibration
from nertool.evaluation.result import Evaluation
from nertool.evaluation.results_table import ResultsTable
from nertool.tagging.config import Epoch
from nertool.text.printable import printable

EXAMPLES = 25
CONTEXT = 50  # characters on each side of an example


def report(evaluation: Evaluation) -> str:
    title = _text(_without_folders(evaluation.title, evaluation))
    facts = "".join(f"<dt>{name}<dd>{value}" for name, value in evaluation.facts().items())
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>",
        f"<style>{files(__package__).joinpath('report.css').read_text(encoding='utf-8')}</style>",
        f"<h1>{title}</h1>",
        *(f'<p class="note">{_text(_without_folders(note, evaluation))}</p>' for note in evaluation.notes),
        _table(evaluation.score_table()),
        "<p>A seen name is an entity somewhere in the training data.</p>" if evaluation.names else "",
        f"<dl>{facts}</dl>",
        _confusion(evaluation.confusion),
        _learning_curve(evaluation.history) if len(evaluation.history) > 1 else "",
        _calibration(evaluation.calibration) if evaluation.calibration else "",
        "<h2>Errors</h2><p>The commonest of each kind come first.</p>",
        *(_examples(kind, found) for kind, found in evaluation.mistakes.items() if found),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _without_folders(text: str, evaluation: Evaluation) -> str:
    """The page may be passed on, so it names files but does not say where they lie."""
    files = {evaluation.data, evaluation.scored, *(each.file or "" for each in evaluation.gold)}
    for folder in sorted({str(Path(file).parent) for file in files} - {"."}, key=len, reverse=True):
        text = text.replace(folder + os.sep, "")
    return text


def _text(text: str) -> str:
    return html.escape(printable(text))


def _grid(header: Sequence[str], rows: Sequence[tuple[str, str]]) -> str:
    """A table from each row's name and the HTML of its cells."""
    head = "".join(f"<th>{_text(cell)}" for cell in header)
    body = "\n".join(f"<tr><th>{_text(name)}{cells}" for name, cells in rows)
    return f'<div class="wide"><table><thead><tr>{head}<tbody>{body}</table></div>'


def _table(table: ResultsTable) -> str:
    rows = [(name, "".join(f"<td>{_text(cell)}" for cell in cells)) for name, *cells in table.rows]
    return _grid(table.header, rows)


def _confusion(matrix: dict[str, dict[str, int]]) -> str:
    worst = max(count for row in matrix for column, count in matrix[row].items() if column != row) or 1

    def cell(count: int, right: bool) -> str:
        if not count:
            return "<td>·"
        colour = "40 160 90 / 0.25" if right else f"220 70 50 / {0.08 + 0.5 * count / worst:.2f}"
        return f'<td style="background: rgb({colour})">{count:,}'

    rows = [(row, "".join(cell(n, column == row) for column, n in matrix[row].items())) for row in matrix]
    return (
        "<h2>Confusion matrix</h2><p>Rows are gold labels and columns predicted ones. "
        "(none) means that the other side has no entity with exactly that span.</p>"
        + _grid(["", *matrix], rows)
    )


def _calibration(calibration: Calibration) -> str:
    rows = [
        [f"{b.low:.1f} to {b.high:.1f}", f"{b.entities:,}", f"{b.mean_score:.3f}", f"{b.share_correct:.3f}"]
        for b in calibration.bins
    ]
    table = ResultsTable("Calibration", ["score", "entities", "mean score", "share correct"], rows)
    return (
        f"<h2>{table.title}</h2><p>Scores can be trusted where the last two columns agree.</p>{_table(table)}"
    )


def _learning_curve(history: Sequence[Epoch]) -> str:
    charts = [_chart("Validation F1", history, "valid_f1"), _chart("Training loss", history, "loss")]
    return f'<h2>Learning curve</h2><div class="charts">{"".join(charts)}</div>'


def _chart(title: str, history: Sequence[Epoch], measure: str) -> str:
    """An SVG line of one measure by epoch."""
    points = [(epoch.epoch, getattr(epoch, measure)) for epoch in history]
    epochs, values = zip(*points, strict=True)
    step = _round_step(max(values) - min(values) or 1)
    low = floor(min(values) / step)
    high = max(ceil(max(values) / step), low + 1)

    def x(epoch: float) -> float:
        return round(50 + 330 * (epoch - epochs[0]) / (epochs[-1] - epochs[0]), 1)

    def y(value: float) -> float:
        return round(190 - 160 * (value / step - low) / (high - low), 1)

    marks = [f'<text x="50" y="16" font-weight="bold">{title}</text><text x="197" y="226">epoch</text>']
    for tick in (number * step for number in range(low, high + 1)):
        marks.append(
            f'<path d="M50 {y(tick)}H380"/><text x="44" y="{y(tick) + 4}" text-anchor="end">{tick:g}</text>'
        )
    for epoch in epochs[:: ceil(len(epochs) / 8)]:
        marks.append(f'<text x="{x(epoch)}" y="208" text-anchor="middle">{epoch:g}</text>')
    marks.append(f'<polyline points="{" ".join(f"{x(epoch)},{y(value)}" for epoch, value in points)}"/>')
    for epoch, value in points:
        marks.append(
            f'<circle cx="{x(epoch)}" cy="{y(value)}" r="3"><title>{epoch:g}: {value:.4g}</title></circle>'
        )
    return f'<svg viewBox="0 0 400 232" role="img" aria-label="{title} by epoch">{"".join(marks)}</svg>'


def _round_step(extent: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that covers `extent` in five steps."""
    power = 10.0 ** floor(log10(extent / 5))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * 5 >= extent)


def _examples(kind: str, found: Sequence[Mistake]) -> str:
    alike = defaultdict(list)
    for mistake in found:
        alike[tuple(tuple(e[:2] for e in side) for side in (mistake.gold, mistake.predicted))].append(mistake)
    items = []
    for first, *others in sorted(alike.values(), key=len, reverse=True)[:EXAMPLES]:
        place = f"{Path(first.document.file).name}:{first.document.line}" if first.document.file else ""
        repeats = f" and {len(others):,} more like it" if others else ""
        items.append(
            f"<li><small>{_text(place)}{repeats}</small><dl><dt>gold<dd>{_excerpt(first, first.gold)}"
            f'<dt>predicted<dd class="predicted">{_excerpt(first, first.predicted)}</dl>'
        )
    summary = f"<summary><b>{len(found):,} {kind}</b>: {KINDS[kind]}</summary>"
    return f"<details open>{summary}<ul>{''.join(items)}</ul></details>"


def _excerpt(mistake: Mistake, entities: Sequence[Entity]) -> str:
    """The text around a mistake, with one side's entities marked."""
    text, both = mistake.document.text, mistake.gold + mistake.predicted
    start, end = max(min(e.start for e in both) - CONTEXT, 0), max(e.end for e in both) + CONTEXT
    moved = [entity._replace(start=entity.start - start, end=entity.end - start) for entity in entities]
    return "".join(
        ["…" * (start > 0), *rewrite(text[start:end], moved, _marked, _text), "…" * (end < len(text))]
    )


def _marked(entity: Entity) -> str:
    tag = entity.label if entity.score is None else f"{entity.label} {entity.score:.2f}"
    return f"<mark>{_text(entity.text)}<b>{_text(tag)}</b></mark>"
