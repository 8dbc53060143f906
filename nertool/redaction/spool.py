"""Where a long text waits until all its names are known, unreadable to anyone but this process."""

import os
from collections.abc import Iterator
from hashlib import shake_256
from tempfile import SpooledTemporaryFile
from typing import Self

import numpy as np

_IN_MEMORY = 4 << 20  # bytes


class Spool:
    """A temporary file with no name. It is encrypted with a key stream whose key is only ever in memory."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._key = os.urandom(32)
        self._sizes: list[int] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def _flipped(self, data: bytes, number: int) -> bytes:
        stream = shake_256(self._key + number.to_bytes(8)).digest(len(data))
        return (np.frombuffer(data, np.uint8) ^ np.frombuffer(stream, np.uint8)).tobytes()

    def write(self, data: bytes) -> None:
        self._file.write(self._flipped(data, len(self._sizes)))
        self._sizes.append(len(data))

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        for number, size in enumerate(self._sizes):
            yield self._flipped(self._file.read(size), number)
