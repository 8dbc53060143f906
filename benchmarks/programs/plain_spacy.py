"""spaCy as it is when installed alone, to import or to run as its command.

Where torch is installed, spaCy imports it, which would add to its start-up and memory.
"""

import sys
from importlib import import_module

sys.modules["torch"] = None  # type: ignore[assignment]
spacy = import_module("spacy")

if __name__ == "__main__":
    import_module("spacy.cli").setup_cli()
