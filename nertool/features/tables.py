"""Quantised lookup tables, and their files."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from nertool.digests import digest
from nertool.errors import NertoolError
from nertool.features.hashing import KeyIndex

# How many standard deviations the levels should span, to lose least of a normal distribution.
_SPANS = {2: 1.5, 4: 2.5}


def read_arrays(path: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """A safetensors file's arrays and notes."""
    try:
        with safe_open(path, "numpy") as file:
            return {name: file.get_tensor(name) for name in file.keys()}, file.metadata() or {}  # noqa: SIM118
    except (SafetensorError, OSError) as error:
        raise NertoolError(f"{path} is missing or cut short. Copy or make it again.") from error


@dataclass(eq=False)
class Table:
    """Rows of bytes, found by key. Row 0 is for padding and row 1 for unknown keys.

    A byte holds `8 // bits` numbers. Unpacked, each is a byte again, worth `byte * scale + offset`.
    """

    keys: np.ndarray
    rows: np.ndarray
    scale: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    offset: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    bits: int = 8
    senna: bool = False
    """Whether words are looked up as SENNA does it, each number as one `0`."""

    @classmethod
    def quantise(cls, keys: np.ndarray, values: np.ndarray, bits: int = 8, *, senna: bool = False) -> Self:
        if bits == 8:
            low, high = values.min(axis=0), values.max(axis=0)
        else:
            reach = _SPANS[bits] * values.std(axis=0)
            low, high = values.mean(axis=0) - reach, values.mean(axis=0) + reach
        top = (1 << bits) - 1
        step = (np.maximum(high - low, 1e-6) / top).astype(np.float32)
        levels = np.rint((values - low) / step).clip(0, top).astype(np.uint8)
        parts = np.split(levels, 8 // bits, axis=1)
        rows = np.bitwise_or.reduce([part << 8 - bits * (place + 1) for place, part in enumerate(parts)])
        return cls(keys, rows, step / (1 << 8 - bits), low.astype(np.float32), bits, senna)

    @property
    def width(self) -> int:
        return len(self.scale)

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def unpack(self, ids: np.ndarray) -> list[np.ndarray]:
        """The rows `ids` as bytes, in parts to be joined along the last axis."""
        rows = self.rows.take(ids, axis=0)
        if self.bits == 8:
            return [rows]
        mask = np.uint8(256 - (256 >> self.bits))
        return [(rows * np.uint8(1 << shift) if shift else rows) & mask for shift in range(0, 8, self.bits)]

    def values(self) -> np.ndarray:
        return np.hstack(self.unpack(np.arange(len(self.rows)))) * self.scale + self.offset

    @cached_property
    def digest(self) -> str:
        return digest(self.keys, self.rows, self.scale, self.offset)

    def save(self, path: Path) -> None:
        path.write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        arrays = {"keys": self.keys, "rows": self.rows, "scale": self.scale, "offset": self.offset}
        notes = json.dumps({"bits": self.bits, "senna": self.senna, "digest": self.digest})
        return save({name: np.ascontiguousarray(array) for name, array in arrays.items()}, {"table": notes})

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays, notes = read_arrays(path)
        if "table" not in notes:
            raise NertoolError(f"{path} is not a nertool table. `nertool embed` writes one.")
        stored = json.loads(notes["table"])
        table = cls(
            arrays["keys"], arrays["rows"], arrays["scale"], arrays["offset"], stored["bits"], stored["senna"]
        )
        table.digest = stored["digest"]
        return table
