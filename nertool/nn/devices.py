"""Where torch runs, and at what precision."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from nertool.cores import usable_cores
from nertool.errors import NertoolError


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:\d+)?", name):
        raise NertoolError(f"nertool can't train on the device {name!r}. Use auto, cpu or cuda.")
    if name != "cpu" and not torch.cuda.is_available():
        raise NertoolError("torch finds no CUDA device here. Use --device cpu.")
    return torch.device(name)


@cache
def has_fast_bfloat16(device: torch.device) -> bool:
    """Whether this is a CPU that multiplies bfloat16 natively, which is about three times as quick."""
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def reduced_precision(device: torch.device) -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_fast_bfloat16(device))


@contextmanager
def torch_threads(count: int | None) -> Iterator[None]:
    """Use `count` threads for a while. None is torch's own choice, within the cores that may be used."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or min(before, usable_cores()))
    try:
        yield
    finally:
        torch.set_num_threads(before)
