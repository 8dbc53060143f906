"""Named-entity recognition for Korean and English.

>>> tagger = nertool.load()
>>> tagger("Ana Ruiz flew to Lima.").entities
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nertool.api import evaluate, prepare, train
    from nertool.corpus.document import Document, Entity
    from nertool.errors import NertoolError
    from nertool.tagging.tagger import Tagger, load

__all__ = ["Document", "Entity", "NertoolError", "Tagger", "evaluate", "load", "prepare", "train"]
_HOMES = {"NertoolError": "errors", "Document": "corpus.document", "Entity": "corpus.document"}
_HOMES |= {"Tagger": "tagging.tagger", "load": "tagging.tagger"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that each command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'nertool' has no attribute {name!r}")
    return getattr(import_module(f"nertool.{_HOMES.get(name, 'api')}"), name)
