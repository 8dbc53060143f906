"""The recurrent cells. Equation numbers are those of Lee (2017).

A cell's `step` is its only definition: training loops over it, and export runs it once on symbols. So it
keeps to `@`, `+`, `-`, `*`, `chunk`, `split`, `sigmoid` and `tanh`.
"""

from collections.abc import Callable
from functools import cache
from operator import methodcaller
from typing import Any

import torch
from torch import Tensor, nn

from nertool.tagging.config import Architecture

State = tuple[Any, ...]


def activation(shape: Architecture) -> Callable[[Any], Any]:
    return methodcaller(shape.activation)


def _matrix(rows: int, columns: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(rows, columns).uniform_(-(rows**-0.5), rows**-0.5))


class Cell(nn.Module):
    """`input` does every product with the input, for all steps at once. A state starts with `h`."""

    def __init__(self, inputs: int, outputs: int, states: tuple[int, ...], shown: int = 1) -> None:
        super().__init__()
        self.input = nn.Linear(inputs, outputs)
        self.state_sizes, self.shown = states, shown
        """The first `shown` parts of the state feed the output layer."""

    def step(self, x: Any, state: State) -> State:
        raise NotImplementedError

    def forward(self, inputs: Tensor) -> Tensor:
        """[time, batch, inputs] to [time, batch, shown units]."""
        products = self.input(inputs)
        products = products.float() if products.dtype == torch.bfloat16 else products
        state = tuple(products.new_zeros(inputs.shape[1], size) for size in self.state_sizes)
        states = []
        with torch.autocast("cpu", enabled=False):  # one step is too small to gain from bfloat16
            for x in products.unbind():
                state = self.step(x, state)
                states.append(state[: self.shown])
        return torch.cat([torch.stack(part) for part in zip(*states, strict=True)], dim=-1)


class Elman(Cell):
    def __init__(self, inputs: int, shape: Architecture) -> None:
        super().__init__(inputs, shape.hidden, (shape.hidden,))
        self.recurrent = _matrix(shape.hidden, shape.hidden)
        self.activate = activation(shape)

    def step(self, x: Any, state: State) -> State:
        return (self.activate(x + state[0] @ self.recurrent),)  # (1)


@cache
def _kernel(inputs: int, hidden: int) -> nn.LSTM:
    return nn.LSTM(inputs, hidden, device="meta")


class LSTM(Cell):
    """The gates lie in torch's order: input, forget, candidate, output."""

    def __init__(self, inputs: int, shape: Architecture) -> None:
        super().__init__(inputs, 4 * shape.hidden, (shape.hidden, shape.hidden))
        self.recurrent = _matrix(shape.hidden, 4 * shape.hidden)
        self.peepholes = nn.ParameterList(torch.zeros(shape.hidden) for _ in range(3 * shape.peepholes))
        self._peepholes = tuple(self.peepholes)  # the list's own indexing is slow

    def step(self, x: Any, state: State) -> State:
        h, c = state
        i, f, g, o = (x + h @ self.recurrent).chunk(4, -1)
        if peepholes := self._peepholes:
            i, f = i + c * peepholes[0], f + c * peepholes[1]
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()  # (3) to (5)
        if peepholes:
            o = o + c * peepholes[2]
        return o.sigmoid() * c.tanh(), c  # (6), (7)

    def forward(self, inputs: Tensor) -> Tensor:
        if self.peepholes or inputs.is_cuda:
            return super().forward(inputs)
        # Without peepholes, torch's own LSTM has these steps as one kernel.
        names = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
        weights = (self.input.weight, self.recurrent.T.contiguous(), self.input.bias, self.input.bias * 0)
        parameters = {name: each.to(inputs.dtype) for name, each in zip(names, weights, strict=True)}
        kernel = _kernel(self.input.in_features, self.state_sizes[0]).train(self.training)
        return torch.func.functional_call(kernel, parameters, inputs)[0]


class GRU(Cell):
    """The reset gate acts before the matrix, unlike in `torch.nn.GRU`."""

    def __init__(self, inputs: int, shape: Architecture) -> None:
        super().__init__(inputs, 3 * shape.hidden, (shape.hidden,))
        self.reset, self.update, self.candidate = (_matrix(shape.hidden, shape.hidden) for _ in range(3))
        self.activate = activation(shape)

    def step(self, x: Any, state: State) -> State:
        (h,) = state
        r, z, g = x.chunk(3, -1)
        r = (r + h @ self.reset).sigmoid()  # (12)
        z = (z + h @ self.update).sigmoid()  # (13)
        g = self.activate(g + (r * h) @ self.candidate)  # (14)
        return (g + z * (h - g),)  # (15)


class SCRN(Cell):
    """The slow context units `z` feed both the hidden units and the output layer."""

    def __init__(self, inputs: int, shape: Architecture) -> None:
        super().__init__(inputs, shape.hidden + shape.context, (shape.hidden, shape.context), shown=2)
        self.recurrent = _matrix(shape.hidden, shape.hidden)
        self.from_context = _matrix(shape.context, shape.hidden)
        self.alpha, self.activate = shape.alpha, activation(shape)

    def step(self, x: Any, state: State) -> State:
        h, z = state
        fast, slow = x.split(self.state_sizes, -1)
        z = slow * (1 - self.alpha) + z * self.alpha  # (20), with b_z as (1 - alpha) times the input's bias
        return self.activate(fast + h @ self.recurrent + z @ self.from_context), z  # (21)


CELLS = {"rnn": Elman, "lstm": LSTM, "gru": GRU, "scrn": SCRN}
