"""Where the data that ships with nertool lies."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent


def data_folder(name: Literal["bundled", "embeddings", "gazetteers", "pipelines"]) -> Path:
    """Inside the package in a wheel, beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name
