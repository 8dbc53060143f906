"""spaCy as it is when installed alone, to import or to run as its command.

It imports torch and other packages' plug-ins where they are installed, which would add to its start-up and
memory.
"""

import sys
from importlib import import_module
from importlib.metadata import EntryPoints, distribution

import catalogue

_WANTED = ("spacy", "spacy-legacy", "spacy-loggers", "thinc", "nertool")

sys.modules["torch"] = None  # type: ignore[assignment]
catalogue.AVAILABLE_ENTRY_POINTS = EntryPoints(
    each for name in _WANTED for each in distribution(name).entry_points
)
spacy = import_module("spacy")

if __name__ == "__main__":
    import_module("spacy.cli").setup_cli()
