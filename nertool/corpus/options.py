"""What a user can say about a corpus file, where its content leaves doubt."""

from dataclasses import dataclass
from typing import Literal

InputFormat = Literal[
    "conll", "klue", "kmou", "etri", "inline", "jsonl", "csv", "parquet",
    "spans", "tokens", "label-studio", "nikl", "wisenlu", "docred",
]  # fmt: skip
OutputFormat = Literal["jsonl", "conll", "inline", "csv", "klue", "tokens"]
Overlaps = Literal["refuse", "longest"]
Offsets = Literal["codepoints", "utf-16", "nfc"]


@dataclass(frozen=True)
class ReadOptions:
    """Each field is the command-line option of the same name. None leaves it to the content."""

    input: str | None = None
    encoding: str = "utf-8"
    overlaps: str = "refuse"
    offsets: str | None = None
    tag_column: int | None = None
    token_column: int | None = None
    """Columns count from 1, or back from -1."""
    text_field: str | None = None
    label_field: str | None = None
    tag_names: str | None = None
    """What numbered tags stand for, from 0, between commas."""
    drop_unannotated: bool = False
