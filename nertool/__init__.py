"""Named-entity recognition for Korean and English.

>>> tagger = nertool.load()
>>> tagger("Ana Ruiz flew to Lima.").entities
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nertool.api import count, evaluate, load, prepare, redact, train
    from nertool.document import Document, Entity
    from nertool.errors import NertoolError, NertoolWarning
    from nertool.tagging.tagger import Tagger

__version__ = "0.4.0"
__all__ = [
    "Document", "Entity", "NertoolError", "NertoolWarning", "Tagger",
    "count", "evaluate", "load", "prepare", "redact", "train",
]  # fmt: skip
_MODULES = {
    "Document": "document",
    "Entity": "document",
    "NertoolError": "errors",
    "NertoolWarning": "errors",
    "Tagger": "tagging.tagger",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that each command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'nertool' has no attribute {name!r}")
    return getattr(import_module(f"nertool.{_MODULES.get(name, 'api')}"), name)
