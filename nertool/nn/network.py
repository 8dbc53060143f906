"""The one network behind fourteen of the variants."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from nertool.crf.scheme import Scheme
from nertool.nn.cells import CELLS, activation
from nertool.nn.dropout import Dropout
from nertool.nn.embedder import Embedder
from nertool.nn.ops import RELU_LIMIT, Ops, TensorOps
from nertool.tagging.config import Architecture
from nertool.variants import VARIANTS


class Network(nn.Module):
    def __init__(
        self, shape: Architecture, embedder: Embedder, scheme: Scheme, dropout: tuple[float, float] = (0, 0)
    ) -> None:
        """`dropout` is for the embeddings and for the hidden layer."""
        super().__init__()
        self.shape, self.embedder, self.scheme = shape, embedder, scheme
        self.variant = VARIANTS[shape.variant]
        self.drop_input, self.drop_hidden = map(Dropout, dropout)

        width = shape.window * (shape.projection or embedder.width)
        if shape.projection:
            self.project = nn.Linear(embedder.width, shape.projection)
            self.mix = nn.Linear(width, shape.projection)
            width = shape.projection
        cell = CELLS.get(self.variant.cell or "")
        self.cells = nn.ModuleList(cell(width, shape) for _ in range(1 + self.variant.bidirectional) if cell)
        if not cell:
            self.hidden = nn.Linear(width, shape.hidden)
        width = (shape.hidden + shape.context) * (1 + self.variant.bidirectional)
        if shape.projection:
            self.head = nn.Linear(width, shape.projection)
            width = shape.projection
        self.output = nn.Linear(width, len(scheme))
        self.transition_scores = nn.Parameter(torch.zeros(len(scheme), len(scheme)), self.variant.crf)

    def transitions(self) -> np.ndarray:
        """[from, to], with minus infinity where the scheme forbids."""
        return np.where(self.scheme.legal, self.transition_scores.detach().cpu().numpy(), -np.inf)

    def layout(self, ops: Ops, embedded: Any) -> Any:
        """The layers in order, for training and export alike."""

        def relu(layer: nn.Linear, values: Any) -> Any:
            return ops.bounded(ops.linear(layer, values), 0, RELU_LIMIT)

        shape = self.shape
        (value,) = ops.dropout(self.drop_input, [embedded])
        if shape.projection:
            mixed = relu(self.mix, ops.window(relu(self.project, [value]), shape.window))
            values = ops.dropout(self.drop_input, [mixed])
        else:
            values = ops.window(value, shape.window)
        if not self.cells:
            hidden = [ops.bounded(activation(shape)(ops.linear(self.hidden, values)), -1, 1)]
        else:
            hidden = list(ops.scan(self.cells[0], values))
        if self.variant.bidirectional:
            hidden += ops.reverse(ops.scan(self.cells[1], ops.reverse(values)))
        values = ops.dropout(self.drop_hidden, hidden)
        return ops.linear(self.output, [relu(self.head, values)] if shape.projection else values)

    def forward(self, embedded: Tensor, lengths: Tensor) -> Tensor:
        """[margin + time + margin, batch, width] to tag scores, [time, batch, tag]."""
        return self.layout(TensorOps(lengths), embedded).float()
