"""`nertool run`"""

from typing import Annotated

from typer import Argument, Option

from nertool.cli.common import Workdir
from nertool.text.printable import printable
from nertool.workspace import Workspace


def command(
    pipeline: Annotated[str, Argument(help="A TOML file, or the name of one that comes with nertool.")],
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change a setting, or a stage's STAGE.KEY."),
    ] = None,
    workdir: Workdir = None,
) -> None:
    """Run a pipeline end to end. A stage whose inputs have not changed is not redone."""
    from nertool.cli.progress import watching
    from nertool.pipeline.pipeline_files import read_pipeline
    from nertool.pipeline.stages import run

    with watching() as watcher:
        for stage, made, summary, redone in run(
            read_pipeline(pipeline, assignments or ()), Workspace(workdir), watcher
        ):
            watcher.note(f"[{stage}] {'done' if redone else 'unchanged'}{made and ': '}{made}")
            if summary:
                print(printable(summary), flush=True)
