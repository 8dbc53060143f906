"""`nertool tag`."""

import sys

from nertool.cli.common import Workdir
from nertool.cli.results import results
from nertool.cli.tag_progress import reporter
from nertool.cli.texts import Files, Output, Workers, announce, conclude
from nertool.formats.options import RecordOptions
from nertool.formats.writing import format_for
from nertool.output import STDOUT
from nertool.streaming.run import all_read
from nertool.streaming.tag_files import tag_files
from nertool.tagging.tagger import Tagger, TaggerSettings
from nertool.workspace import Workspace


def command(
    *,
    files: Files = None,
    settings: TaggerSettings,
    options: RecordOptions,
    output: Output = None,
    workers: Workers = None,
    workdir: Workdir = None,
) -> None:
    """Find the named entities in files or standard input."""
    if output and output != STDOUT and not options.format:
        options = options.replace(format=format_for(output))
    tagger = Tagger.load(settings, Workspace(workdir))
    paths = announce("Tagging", tagger.models, files)
    with (
        results(output, all_read(paths, settings, tagger)) as out,
        reporter(bar=sys.stderr.isatty() and not out.isatty()) as report,
    ):
        tally = tag_files(tagger, paths, out, options, workers, report)
    conclude(tally)
