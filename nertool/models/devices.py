"""Where torch runs, and at what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from nertool.errors import NertoolError


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA where there is one."""
    try:
        device = torch.device(("cuda" if torch.cuda.is_available() else "cpu") if name == "auto" else name)
    except RuntimeError as error:
        raise NertoolError(f"Unknown device {name!r}. Use auto, cpu or cuda.") from error
    if device.type == "cuda" and not torch.cuda.is_available():
        raise NertoolError("torch finds no CUDA device here. Use --device cpu.")
    return device


def has_fast_bfloat16(device: torch.device) -> bool:
    """Whether this is a CPU that multiplies bfloat16 natively, which is about three times as quick."""
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def torch_threads(count: int | None) -> Iterator[None]:
    """Use `count` threads for a while, or torch's own choice for None."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)
