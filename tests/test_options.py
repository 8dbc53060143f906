from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from nertool.errors import NertoolError
from nertool.options import build


@dataclass
class Source:
    path: str
    share: float = 1.0


@dataclass
class Job:
    sources: Sequence[Source] = ()
    names: list[str] | None = None
    batch_size: int | None = None
    base: str | None = None


def test_loose_values_become_typed_settings():
    values = {"sources": [{"path": Path("a"), "share": 2}], "names": "x", "batch-size": 3, "from": "m"}
    assert build(Job, values, "here") == Job([Source("a", 2.0)], ["x"], 3, "m")
    assert build(Job, {"names": None}, "here") == Job()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"batch_sise": 1}, "Did you mean 'batch_size'"),
        ({"sources": [{"path": "a", "shar": 1}]}, "Did you mean 'share'"),
        ({"sources": [{"share": 1}]}, "needs the key 'path'"),
        ({"batch_size": "ten"}, "batch_size can't be 'ten'"),
        ({"names": [1]}, "names can't be"),
    ],
)
def test_mistakes_are_named(values, message):
    with pytest.raises(NertoolError, match=message):
        build(Job, values, "here")
