"""The one network behind fourteen of the variants."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from nertool.crf.scheme import BOUNDARIES, Scheme
from nertool.nn.cells import CELLS, activation
from nertool.nn.dropout import Dropout
from nertool.nn.embedder import Embedder
from nertool.nn.ops import RELU_LIMIT, Ops, TensorOps
from nertool.tagging.config import Architecture
from nertool.text.arrays import ranges
from nertool.variants import VARIANTS

SPAN_PARTS = 3


def _relu(ops: Ops, layer: nn.Linear, values: Sequence[Any]) -> Any:
    return ops.bounded(ops.linear(layer, values), 0, RELU_LIMIT)


class Network(nn.Module):
    """Each `lay_*` method is one stage's layers in order, for training and export alike."""

    def __init__(
        self,
        shape: Architecture,
        embedder: Embedder,
        labels: Sequence[str],
        prefixes: str = "BIES",
        dropout: tuple[float, float] = (0, 0),
    ) -> None:
        """`dropout` is for the embeddings and for the hidden layer."""
        super().__init__()
        self.shape, self.embedder, self.labels = shape, embedder, list(labels)
        self.scheme = BOUNDARIES if shape.span_head else Scheme(labels, prefixes)
        self.variant = VARIANTS[shape.variant]
        self.drop_input, self.drop_hidden = map(Dropout, dropout)

        width = shape.window * (shape.projection or embedder.width)
        if shape.projection:
            self.project = nn.Linear(embedder.width, shape.projection)
            self.mix = nn.Linear(width, shape.projection)
            width = shape.projection
        if shape.stride > 1:
            self.merge = nn.Linear(shape.stride * width, width)
            self.skip = nn.Linear(width, width)
        cell = CELLS.get(self.variant.cell or "")
        self.cells = nn.ModuleList(cell(width, shape) for _ in range(1 + self.variant.bidirectional) if cell)
        if not cell:
            self.hidden = nn.Linear(width, shape.hidden)
        width = (shape.hidden + shape.context) * (1 + self.variant.bidirectional)
        if shape.projection:
            self.head = nn.Linear(width, shape.projection)
            width = shape.projection
        self.output = nn.Linear(width, len(self.scheme))
        self.transition_scores = nn.Parameter(
            torch.zeros(len(self.scheme), len(self.scheme)), self.variant.crf
        )
        if shape.span_head:
            self.span = nn.Linear(SPAN_PARTS * width, shape.span_head)
            self.types = nn.Linear(shape.span_head, len(labels))

    def add_auxiliary(self, count: int) -> None:
        """Layers that learn `count` more labels from its units and spans. They are not stored."""
        self.auxiliary_units = nn.Linear(self.output.in_features, 1 + count)
        self.auxiliary_spans = nn.Linear(self.shape.span_head, count)

    def transitions(self) -> np.ndarray:
        """[from, to], with minus infinity where the scheme forbids."""
        return np.where(self.scheme.legal, self.transition_scores.detach().cpu().numpy(), -np.inf)

    def lay_units(self, ops: Ops, embedded: Any) -> Any:
        """Each unit alone, so that a word which comes again need not be redone."""
        (value,) = ops.dropout(self.drop_input, [embedded])
        return _relu(ops, self.project, [value]) if self.shape.projection else value

    def lay_sentences(self, ops: Ops, value: Any) -> tuple[Any, Any]:
        """From [margin + time + margin, batch, width], the tag scores and the states that they come from."""
        shape = self.shape
        units = values = ops.window(value, shape.window)
        if shape.projection:
            units = values = ops.dropout(self.drop_input, [_relu(ops, self.mix, values)])
        if shape.stride > 1:
            values = [_relu(ops, self.merge, ops.group(units[0], shape.stride))]
        if self.cells:
            hidden = list(ops.scan(self.cells[0], values))
        else:
            hidden = [ops.bounded(activation(shape)(ops.linear(self.hidden, values)), -1, 1)]
        if self.variant.bidirectional:
            hidden += ops.reverse(ops.scan(self.cells[1], ops.reverse(values)))
        states = ops.dropout(self.drop_hidden, hidden)
        if shape.stride > 1:
            total = ops.add_to_members(
                ops.linear(self.head, states), ops.linear(self.skip, units), shape.stride
            )
            states = [ops.bounded(total, 0, RELU_LIMIT)]
        elif shape.projection:
            states = [_relu(ops, self.head, states)]
        return ops.linear(self.output, states), states[0]

    def lay_spans(self, ops: Ops, pooled: Any, types: nn.Linear | None = None) -> Any:
        """From the states of a span's first unit, its last and their mean, its label scores."""
        return ops.linear(types or self.types, [_relu(ops, self.span, [pooled])])

    def forward(self, embedded: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Tag scores and states, each [time, batch, ...]."""
        ops = TensorOps(-(-lengths // self.shape.stride))
        scores, states = self.lay_sentences(ops, self.lay_units(ops, embedded))
        return scores[: int(lengths.max())].float(), states

    def type_scores(
        self,
        states: Tensor,
        rows: np.ndarray,
        starts: np.ndarray,
        ends: np.ndarray,
        types: nn.Linear | None = None,
    ) -> Tensor:
        """[span, label], for spans of the sentences `rows`."""
        lengths, flat = ends - starts, states.flatten(0, 1)
        inside = ranges(starts, lengths) * states.shape[1] + np.repeat(rows, lengths)
        first = lengths.cumsum() - lengths
        members, offsets = torch.from_numpy(inside).to(flat.device), torch.from_numpy(first).to(flat.device)
        mean = nn.functional.embedding_bag(members, flat, offsets, mode="mean")
        edges = flat.index_select(
            0, members[torch.from_numpy(np.column_stack([first, first + lengths - 1]).ravel())]
        )
        pooled = torch.cat([edges.view(len(rows), -1), mean], dim=-1)
        return self.lay_spans(TensorOps(offsets), pooled, types).float()
