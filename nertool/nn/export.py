"""A network as ONNX. A traced loop would fix the sentence length, so a cell's step goes inside a `Scan`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper

from nertool.features.featuriser import Featuriser
from nertool.nn.network import Network
from nertool.nn.symbols import Graph, Sum, Symbol, Value

_END = np.iinfo(np.int64).max


def _declared(value: Value, *leading: str) -> ValueInfoProto:
    return helper.make_tensor_value_info(value.name, value.element_type, [*leading, value.width])


def _moved(value: Value, operator: str, *inputs: Any, **attributes: Any) -> Value:
    """The same numbers in other places."""
    return replace(value, name=value.graph.node(operator, value.name, *inputs, **attributes))


class _SymbolOps:
    """The `Ops` that write ONNX nodes."""

    def linear(self, layer: Any, values: Sequence[Value]) -> Sum:
        return Sum.linear(layer, values)

    def bounded(self, value: Symbol, low: float, high: float) -> Value:
        return value.bounded(low, high)

    def dropout(self, layer: Any, values: Sequence[Value]) -> Sequence[Value]:
        return values

    def window(self, value: Value, size: int) -> list[Value]:
        cuts = [(np.array([shift]), np.array([shift - size + 1 or _END])) for shift in range(size)]
        return [_moved(value, "Slice", start, end) for start, end in cuts]

    def reverse(self, values: Sequence[Value]) -> list[Value]:
        return [_moved(value, "ReverseSequence", "lengths", batch_axis=1, time_axis=0) for value in values]

    def scan(self, cell: Any, inputs: Sequence[Value]) -> list[Value]:
        """The shown parts of the cell's state at every step."""
        graph, body = inputs[0].graph, inputs[0].graph.inner()
        step_inputs = [replace(value, graph=body, name=body.name()) for value in inputs]
        state = [Value(body, body.name(), size) for size in cell.state_sizes]
        if graph.int8:  # `h` lies between -1 and 1, so it travels as bytes
            state[0] = replace(
                Value(graph.inner(), "", state[0].width).bounded(-1, 1), graph=body, name=body.name()
            )
        following = list(cell.step(Sum.linear(cell.input, step_inputs), tuple(state)))
        if graph.int8:
            following[0] = following[0].bounded(-1, 1)
        shown = [replace(value, name=body.node("Identity", value.name)) for value in following[: cell.shown]]

        starts = []
        for value in state:
            size = graph.node("Concat", graph.node("Shape", "lengths"), np.array([value.width]), axis=0)
            zero = np.zeros(1, np.float32) if value.scale is None else np.full(1, 128, np.uint8)
            starts.append(graph.node("ConstantOfShape", size, value=numpy_helper.from_array(zero)))
        step = helper.make_graph(
            body.nodes,
            graph.name(),
            [_declared(value, "batch") for value in state + step_inputs],
            [_declared(value, "batch") for value in following + shown],
            body.constants,
        )
        outputs = [replace(value, graph=graph, name=graph.name()) for value in following + shown]
        names = starts + [value.name for value in inputs], [value.name for value in outputs]
        graph.nodes.append(helper.make_node("Scan", *names, body=step, num_scan_inputs=len(inputs)))
        return outputs[len(state) :]


def export(network: Network, featuriser: Featuriser, *, int8: bool) -> bytes:
    """`Network.forward` over the featuriser's bytes: `inputs` and `lengths` to tag scores."""
    graph = Graph(int8=int8)
    inputs = Value(graph, "inputs", network.embedder.width, *featuriser.scaling())
    embedded = inputs if int8 else Value(graph, inputs.floats(), inputs.width)
    scores = Value(graph, network.layout(_SymbolOps(), embedded).floats(), len(network.scheme))

    lengths = helper.make_tensor_value_info("lengths", TensorProto.INT64, ["batch"])
    declared = [_declared(inputs, "padded_time", "batch"), lengths], [_declared(scores, "time", "batch")]
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    whole = helper.make_graph(graph.nodes, "nertool", *declared, graph.constants)
    return helper.make_model(whole, opset_imports=opsets, ir_version=9).SerializeToString()
