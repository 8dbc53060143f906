"""What `tag`, `count` and `redact` show while they run."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from nertool.cli.common import say
from nertool.errors import RecordError
from nertool.streaming.run import Report, Tally

_LONG_FILE_BYTES = 1 << 20
_LONG_PIPE_RECORDS = 10_000


def _start_bar(stack: ExitStack, total: int | None) -> Callable[[Tally], None]:
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: workers are forked while the bar shows.
    progress = stack.enter_context(
        Progress(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
    )
    task = progress.add_task("", total=total)
    return lambda tally: progress.update(
        task, completed=tally.read_bytes, description=f"{tally.records:,} records", refresh=True
    )


@contextmanager
def reporter(*, bar: bool) -> Iterator[Report]:
    """Name the records that were skipped and, with `bar`, show how far a long input has got."""
    with ExitStack() as stack:
        draw = None

        def report(tally: Tally, errors: list[RecordError]) -> None:
            nonlocal draw
            for error in errors:
                say(str(error))
            if bar and ((tally.total_bytes or 0) > _LONG_FILE_BYTES or tally.records > _LONG_PIPE_RECORDS):
                draw = draw or _start_bar(stack, tally.total_bytes)
                draw(tally)

        yield report
