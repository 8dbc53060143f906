"""Showing a long job's progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from nertool.progress import Watcher
from nertool.text.printable import printable


class _Shown(Watcher):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._tasks: dict[str, TaskID] = {}

    def note(self, message: str) -> None:
        self._progress.console.out(printable(message), highlight=False)

    def advance(self, task: str, share: float, detail: str = "") -> None:
        if task not in self._tasks:
            self._tasks[task] = self._progress.add_task(printable(task), total=1, detail=detail)
        self._progress.update(self._tasks[task], completed=share, detail=detail, visible=share < 1)


@contextmanager
def watching() -> Iterator[Watcher]:
    """A line for each epoch and, on a terminal, a bar with the loss, the speed and the time left."""
    console = Console(stderr=True)
    texts = (TextColumn(f"{{task.{field}}}", markup=False) for field in ("description", "fields[detail]"))
    columns = next(texts), BarColumn(), next(texts), TimeRemainingColumn()
    with Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    ) as progress:
        yield _Shown(progress)
