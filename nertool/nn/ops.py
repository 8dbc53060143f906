"""The operations that a network's layout is written in, on tensors. `export` has their twins for ONNX."""

from collections.abc import Sequence
from typing import Any, Protocol

import torch
from torch import Tensor, nn

RELU_LIMIT = 4.0  # a bounded activation needs no calibration to be quantised


class Ops(Protocol):
    """A value is [time, batch, width]. A sequence of values stands for them joined along their width."""

    def linear(self, layer: nn.Linear, values: Sequence[Any]) -> Any: ...
    def bounded(self, value: Any, low: float, high: float) -> Any: ...
    def dropout(self, layer: nn.Module, values: Sequence[Any]) -> Sequence[Any]: ...
    def window(self, value: Any, size: int) -> Sequence[Any]: ...
    def group(self, value: Any, size: int) -> Sequence[Any]: ...
    def add_to_members(self, groups: Any, members: Any, size: int) -> Any: ...
    def reverse(self, values: Sequence[Any]) -> Sequence[Any]: ...
    def scan(self, cell: Any, values: Sequence[Any]) -> Sequence[Any]: ...


def _joined(values: Sequence[Tensor]) -> Tensor:
    return torch.cat(list(values), dim=-1) if values[1:] else values[0]


class TensorOps:
    def __init__(self, lengths: Tensor) -> None:
        """`lengths` counts each sentence's recurrent steps."""
        self._lengths = lengths

    def linear(self, layer: nn.Linear, values: Sequence[Tensor]) -> Tensor:
        return layer(_joined(values))

    def bounded(self, value: Tensor, low: float, high: float) -> Tensor:
        return nn.functional.hardtanh(value, low, high)

    def dropout(self, layer: nn.Module, values: Sequence[Tensor]) -> list[Tensor]:
        return [layer(_joined(values))]

    def window(self, value: Tensor, size: int) -> list[Tensor]:
        """From [margin + time + margin, ...], each unit's neighbours from left to right."""
        steps = len(value) - size + 1
        return [value[shift : shift + steps] for shift in range(size)]

    def group(self, value: Tensor, size: int) -> list[Tensor]:
        """The first unit of every `size`, the second, and so on."""
        return list(value.unflatten(0, (-1, size)).unbind(1))

    def add_to_members(self, groups: Tensor, members: Tensor, size: int) -> Tensor:
        return (members.unflatten(0, (-1, size)) + groups[:, None]).flatten(0, 1)

    def reverse(self, values: Sequence[Tensor]) -> list[Tensor]:
        """Each sentence backwards, with its padding still at the end."""
        value, lengths = _joined(values), self._lengths
        steps, batch, width = value.shape
        if int(lengths.min()) == steps:
            return [value.flip(0)]
        time = torch.arange(steps, device=value.device)[:, None]
        rows = torch.where(time < lengths, lengths - 1 - time, time)
        places = rows * batch + torch.arange(batch, device=value.device)
        return [value.reshape(-1, width).index_select(0, places.ravel()).view(steps, batch, width)]

    def scan(self, cell: nn.Module, values: Sequence[Tensor]) -> list[Tensor]:
        return [cell(_joined(values))]
