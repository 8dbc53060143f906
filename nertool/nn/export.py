"""A network as ONNX. A traced loop would fix the sentence length, so a cell's step goes inside a `Scan`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper

from nertool.features.featuriser import Featuriser
from nertool.nn.network import SPAN_PARTS, Network
from nertool.nn.symbols import Graph, Sum, Symbol, Value
from nertool.tagging.exported import NETWORK, SPANS, UNITS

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

    def group(self, value: Value, size: int) -> list[Value]:
        ends, axes, steps = np.array([_END]), np.array([0]), np.array([size])
        return [_moved(value, "Slice", np.array([first]), ends, axes, steps) for first in range(size)]

    def add_to_members(self, groups: Symbol, members: Symbol, size: int) -> Value:
        graph, each = groups.graph, members.floats()
        shape = graph.node("Shape", each)
        by_group = graph.node("Concat", np.array([-1, size]), graph.node("Shape", each, start=1), axis=0)
        spread = graph.node("Unsqueeze", groups.floats(), np.array([1]))
        total = graph.node("Add", graph.node("Reshape", each, by_group), spread)
        return Value(graph, graph.node("Reshape", total, shape), groups.width)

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


def _model(inputs: Value, outputs: Sequence[Symbol], *leading: str) -> bytes:
    graph, declared = inputs.graph, [_declared(inputs, *leading)]
    results = [
        each if isinstance(each, Value) else Value(graph, each.floats(), each.width) for each in outputs
    ]
    if leading[1:]:
        declared.append(helper.make_tensor_value_info("lengths", TensorProto.INT64, ["batch"]))
    unnamed = [f"out_{axis}" for axis in leading]
    whole = helper.make_graph(
        graph.nodes, "nertool", declared, [_declared(each, *unnamed) for each in results], graph.constants
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(whole, opset_imports=opsets, ir_version=9).SerializeToString()


def _as_input(value: Value, copies: int = 1) -> Value:
    """What an earlier stage gave, as the input of a new graph."""
    scale, offset = (np.tile(each, copies) for each in (value.scale, value.offset) if each is not None)
    return Value(Graph(int8=True), "inputs", copies * value.width, scale, offset)


def export(network: Network, featuriser: Featuriser, *, int8: bool) -> dict[str, bytes]:
    """Each stage's file. The first reads the featuriser's bytes; in int8, bytes pass between them too."""
    ops, files = _SymbolOps(), {}
    inputs = Value(Graph(int8=int8), "inputs", network.embedder.width, *featuriser.scaling())
    units = network.lay_units(ops, inputs if int8 else Value(inputs.graph, inputs.floats(), inputs.width))
    if int8 and network.shape.projection:
        files[UNITS] = _model(inputs, [units], "units")
        inputs = units = _as_input(units)
    scores, states = network.lay_sentences(ops, units)
    files[NETWORK] = _model(
        inputs, [scores, states] if network.shape.span_head else [scores], "time", "batch"
    )
    if network.shape.span_head:
        pooled = _as_input(states, SPAN_PARTS)
        files[SPANS] = _model(pooled, [network.lay_spans(ops, pooled)], "spans")
    return files
