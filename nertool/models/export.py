"""A network as ONNX. A traced loop would fix the sentence length, so a cell's step goes inside a `Scan`."""

from dataclasses import replace
from typing import Any

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper

from nertool.features.featuriser import Featuriser
from nertool.models.architecture import RELU_LIMIT
from nertool.models.network import Network
from nertool.models.symbols import Graph, Sum, Value

_END = np.iinfo(np.int64).max


def _declared(value: Value, *leading: str) -> ValueInfoProto:
    return helper.make_tensor_value_info(value.name, value.element_type, [*leading, value.width])


def _windows(value: Value, size: int) -> list[Value]:
    cuts = [(np.array([shift]), np.array([shift - size + 1 or _END])) for shift in range(size)]
    return [replace(value, name=value.graph.node("Slice", value.name, start, end)) for start, end in cuts]


def _reversed(value: Value) -> Value:
    return replace(
        value, name=value.graph.node("ReverseSequence", value.name, "lengths", batch_axis=1, time_axis=0)
    )


def _scan(cell: Any, inputs: list[Value]) -> list[Value]:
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
    graph, shape = Graph(int8=int8), network.shape
    inputs = Value(graph, "inputs", network.embedder.width, *featuriser.scaling())

    def relu(layer: object, values: list[Value]) -> Value:
        return Sum.linear(layer, values).bounded(0, RELU_LIMIT)

    if shape.projection:
        values = [relu(network.mix, _windows(relu(network.project, [inputs]), shape.window))]
    else:
        values = _windows(Value(graph, inputs.floats(), inputs.width), shape.window)
    if network.cells:
        hidden = _scan(network.cells[0], values)
        if network.variant.bidirectional:
            hidden += map(_reversed, _scan(network.cells[1], list(map(_reversed, values))))
    else:
        hidden = [shape.activate(Sum.linear(network.hidden, values)).bounded(-1, 1)]
    if shape.projection:
        hidden = [relu(network.head, hidden)]
    scores = Value(graph, Sum.linear(network.output, hidden).floats(), len(network.scheme))

    lengths = helper.make_tensor_value_info("lengths", TensorProto.INT64, ["batch"])
    declared = [_declared(inputs, "padded_time", "batch"), lengths], [_declared(scores, "time", "batch")]
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    whole = helper.make_graph(graph.nodes, "nertool", *declared, graph.constants)
    return helper.make_model(whole, opset_imports=opsets, ir_version=9).SerializeToString()
