"""Content hashes, by which files are checked and finished work is recognised."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec

import nertool
from nertool.resources import data_folder


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _content(value: Any) -> Any:
    if not isinstance(value, Path):  # an array
        return hashlib.sha256(value.tobytes()).hexdigest()
    if value.is_file():
        return file_digest(value)
    files = sorted(path for path in value.rglob("[!.]*") if path.is_file())
    return [(path.relative_to(value).as_posix(), file_digest(path)) for path in files]


def digest(*values: Any) -> str:
    """A hash of records, arrays and whatever JSON holds. A `Path` counts by its content, not its name."""
    return hashlib.sha256(msgspec.json.encode(values, enc_hook=_content, order="sorted")).hexdigest()[:24]


def release_digest() -> str:
    """Changes when an upgrade may change what training gives."""
    tables = [*data_folder("embeddings").glob("*.safetensors"), *data_folder("gazetteers").glob("??/*.txt")]
    return digest(nertool.__version__, sorted(tables))
