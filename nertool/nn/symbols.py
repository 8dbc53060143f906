"""Stand-ins for tensors that write ONNX nodes, so that a cell's own `step` can export it.

Products are kept as sums of terms until their value is needed. All the terms over bytes then become one
int8 product with fixed scales, whose result does not depend on the rest of the batch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor

_ZERO_POINT = 128
_WEIGHT_LIMIT = 63  # 7 bits: without VNNI, x86 sums two products in 16 bits, and 8 would overflow them


def _array(value: Any) -> np.ndarray:
    return np.asarray(value.detach().cpu().numpy() if isinstance(value, Tensor) else value, np.float32)


class Graph:
    """Collects nodes. Without `int8`, everything is computed in float32."""

    def __init__(self, *, int8: bool, names: Iterator[int] | None = None) -> None:
        self.int8, self._names = int8, names or count()
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._joined: dict[tuple[str, ...], str] = {}

    def inner(self) -> "Graph":
        return Graph(int8=self.int8, names=self._names)

    def name(self) -> str:
        return f"v{next(self._names)}"

    def node(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [output := self.name()], **attributes))
        return output

    def constant(self, value: np.ndarray | np.generic) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), name := self.name()))
        return name

    def join(self, names: Sequence[str]) -> str:
        if tuple(names) not in self._joined:
            self._joined[tuple(names)] = self.node("Concat", *names, axis=-1) if names[1:] else names[0]
        return self._joined[tuple(names)]


class Symbol:
    graph: Graph
    width: int

    def floats(self) -> str:
        """The name of this value as a float32 tensor."""
        raise NotImplementedError

    def _apply(self, operator: str, *others: Any) -> "Value":
        names = [other.floats() if isinstance(other, Symbol) else _array(other) for other in others]
        return Value(self.graph, self.graph.node(operator, self.floats(), *names), self.width)

    def __add__(self, other: Any) -> "Symbol":
        return self._apply("Add", other)

    def __sub__(self, other: Any) -> "Value":
        return self._apply("Sub", other)

    def __mul__(self, other: Any) -> "Value":
        return self._apply("Mul", other)

    def sigmoid(self) -> "Value":
        return self._apply("Sigmoid")

    def tanh(self) -> "Value":
        return self._apply("Tanh")

    def bounded(self, low: float, high: float) -> "Value":
        """Clipped to a range, and held in bytes if the graph is int8."""
        if not self.graph.int8:
            return self._apply("Clip", low, high)
        step = (high - low) / (254 if low else 255)
        zero = _ZERO_POINT if low else 0
        name = self.graph.node("QuantizeLinear", self.floats(), np.float32(step), np.uint8(zero))
        return Value(
            self.graph, name, self.width, np.full(self.width, step), np.full(self.width, -zero * step)
        )


@dataclass
class Value(Symbol):
    """A tensor of floats or, with `scale` and `offset`, of bytes worth `byte * scale + offset`."""

    graph: Graph
    name: str
    width: int
    scale: np.ndarray | None = None
    offset: np.ndarray | None = None

    @property
    def element_type(self) -> int:
        return TensorProto.FLOAT if self.scale is None else TensorProto.UINT8

    def floats(self) -> str:
        if self.scale is None:
            return self.name
        levels = self.graph.node("Cast", self.name, to=TensorProto.FLOAT)
        return self.graph.node("Add", self.graph.node("Mul", levels, _array(self.scale)), _array(self.offset))

    def __matmul__(self, weight: Any) -> "Sum":
        matrix = _array(weight)
        return Sum(self.graph, [(self, matrix)], np.zeros(matrix.shape[1]))


class Sum(Symbol):
    """Products of values with matrices, and a bias, not yet computed."""

    def __init__(self, graph: Graph, terms: list[tuple[Value, np.ndarray]], bias: np.ndarray) -> None:
        self.graph, self.terms, self.bias, self.width = graph, terms, bias, len(bias)

    @classmethod
    def linear(cls, layer: Any, values: Sequence[Value]) -> "Sum":
        """An `nn.Linear` over the joined values."""
        blocks = np.split(_array(layer.weight).T, np.cumsum([value.width for value in values])[:-1])
        return cls(values[0].graph, list(zip(values, blocks, strict=True)), _array(layer.bias))

    def __add__(self, other: Any) -> Symbol:
        if isinstance(other, Sum):
            return Sum(self.graph, self.terms + other.terms, self.bias + other.bias)
        return super().__add__(other)

    def split(self, sizes: Sequence[int], _axis: int) -> list["Sum"]:
        parts = [slice(end - size, end) for size, end in zip(sizes, np.cumsum(sizes), strict=True)]
        return [
            Sum(self.graph, [(value, matrix[:, part]) for value, matrix in self.terms], self.bias[part])
            for part in parts
        ]

    def chunk(self, parts: int, axis: int) -> list["Sum"]:
        return self.split([self.width // parts] * parts, axis)

    def floats(self) -> str:
        graph = self.graph
        coded = [term for term in self.terms if graph.int8 and term[0].scale is not None]
        plain = [term for term in self.terms if not graph.int8 or term[0].scale is None]
        total = self._int8_product(coded) if coded else graph.constant(_array(self.bias))
        if plain:
            joined = graph.join([value.floats() for value, _ in plain])
            total = graph.node(
                "Add", graph.node("MatMul", joined, np.vstack([matrix for _, matrix in plain])), total
            )
        return total

    def _int8_product(self, terms: list[tuple[Value, np.ndarray]]) -> str:
        matrix = np.vstack([matrix for _, matrix in terms])
        scale, offset = (
            np.hstack([getattr(value, part) for value, _ in terms]) for part in ("scale", "offset")
        )
        scaled = matrix * scale[:, None]
        steps = np.abs(scaled).max(axis=0).clip(min=1e-12) / _WEIGHT_LIMIT
        levels = np.rint(scaled / steps)
        # The byte that means zero in each input adds nothing, whatever the weights' rounding.
        bias = self.bias + (_ZERO_POINT + offset / scale) @ (levels * steps)
        return self.graph.node(
            "MatMulIntegerToFloat",
            self.graph.join([value.name for value, _ in terms]),
            np.ascontiguousarray(levels, np.int8),
            np.float32(1),
            _array(steps),
            np.uint8(_ZERO_POINT),
            "",
            _array(bias),
            domain="com.microsoft",
        )
