"""What a names file can say beyond labels: that a name is another's alias, or is to be left out."""

from itertools import islice
from pathlib import Path

from nertool.counting.spellings import key_of
from nertool.errors import NertoolError
from nertool.formats.common.tables import TITLE_ROWS
from nertool.formats.options import InputOptions
from nertool.streaming.blocks import Blocks
from nertool.tagging.name_files import read_names
from nertool.text.source import read_lines

IGNORED = "IGNORE"
"""The label of a name on the stop list."""
_COLUMN = "same as"


def read_aliases(path: Path) -> dict[str, str]:
    """The name under which each key is counted, from the file's `same as` column, if it has one."""
    if not any(_COLUMN in line.lower() for line in islice(read_lines(path), TITLE_ROWS)):
        return {}
    batches = Blocks([path], InputOptions(input="csv", field=[_COLUMN]).for_reading())
    cells = {row.line: row.text.strip() for batch in batches for block in batch for row in block.documents()}
    aliases = {key_of(name): (line, cell) for line, name, _ in read_names(path) if (cell := cells.get(line))}
    for line, name in aliases.values():
        if key_of(further := aliases.get(key_of(name), (line, name))[1]) != key_of(name):
            raise NertoolError(f"{path}:{line}: {name!r} is itself the same as {further!r}. Write that here.")
    return {key_of(name): name for _, name in aliases.values()} | {
        key: name for key, (_, name) in aliases.items()
    }
