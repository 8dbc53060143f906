"""What to read and write."""

from dataclasses import dataclass
from typing import Literal

Input = Literal["text", "paragraphs", "jsonl", "csv", "conll"]
Format = Literal["jsonl", "conll", "inline", "csv", "html"]
OnError = Literal["stop", "record"]


@dataclass(frozen=True)
class Settings:
    input: Input | None = None
    """None goes by each file's extension."""
    format: Format | None = None
    """None is coloured text on a terminal, and JSONL anywhere else."""
    field: str = "text"
    into: str = "entities"
    encoding: str = "utf-8"
    on_error: OnError = "stop"
    workers: int | None = None
    """None uses every core."""
