"""Train variants over seeds and sizes, and say which differences hold."""

import json
from collections.abc import Callable, Sequence

from nertool.atomic import write_file
from nertool.cores import usable_cores
from nertool.corpus.stored import PreparedCorpus
from nertool.digests import release_digest
from nertool.errors import NertoolError, require
from nertool.evaluation.disagreements import disagreements
from nertool.training.comparison.plan import CompareSettings
from nertool.training.comparison.results import Comparison
from nertool.training.comparison.runs import Run, RunResult, perform_all
from nertool.workspace import Workspace

__all__ = ["CompareSettings", "Comparison", "RunResult", "compare"]

OnRun = Callable[[RunResult, int, int], None]


def compare(settings: CompareSettings, workspace: Workspace, on_run: OnRun | None = None) -> Comparison:
    """Do the runs that are not done yet, and write the results under the workspace's `comparisons/`.

    `on_run` hears of each new result, with the number of runs finished and the number in all.
    """
    require("train", "torch", "scipy", "matplotlib", "filelock", "threadpoolctl")
    from filelock import FileLock, Timeout

    corpus = PreparedCorpus.choose(workspace, settings.data, settings.lang)
    folder = workspace.path("comparisons", settings.name or f"{corpus.name}-{settings.recipe}")
    release = release_digest()
    runs = [Run(each, corpus, settings.raw, folder, release) for each in settings.runs()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise NertoolError(f"{folder} is in use by another comparison. Wait, or pass --name.") from error
    with lock:
        waiting = [run for run in runs if not run.finished]
        performed = perform_all(
            waiting, settings.workers or usable_cores(), workspace, settings.device, settings.keep_models
        )
        for finished, run in enumerate(performed, len(runs) - len(waiting) + 1):
            if on_run:
                on_run(run.result(), finished, len(runs))
        results = [run.result() for run in runs]
        comparison = Comparison(folder, corpus.name, settings.recipe, results, settings.reference)
        _write(comparison, _disagreements(comparison, runs, settings.disagree))
    return comparison


def _disagreements(comparison: Comparison, runs: Sequence[Run], pair: Sequence[str] | None) -> str | None:
    """Between the first seeds of two variants, each at its chosen size."""
    ranking = comparison.ranking
    if len(ranking) < 2:
        return None
    both = [comparison.chosen[name] for name in pair] if pair else [ranking[0], ranking[-1]]
    test = runs[0].corpus.split("test")
    return disagreements(
        test, {t.first.variant: runs[comparison.runs.index(t.first)].predictions(test) for t in both}
    )


def _write(comparison: Comparison, disagreed: str | None) -> None:
    from nertool.training.comparison.plots import hidden_units_plot, speed_plot

    files = {
        "results.md": comparison.markdown().encode(),
        "results.json": (json.dumps(comparison.as_dict(), indent=2) + "\n").encode(),
        "hidden-units.png": hidden_units_plot(comparison),
        "speed.png": speed_plot(comparison),
        "disagreements.md": disagreed.encode() if disagreed else None,
    }
    for name, content in files.items():
        if content is None:
            (comparison.folder / name).unlink(missing_ok=True)
        else:
            write_file(comparison.folder / name, content)
