"""The one network behind fourteen of the variants."""

import numpy as np
import torch
from torch import Tensor, nn

from nertool.features.featuriser import Featuriser
from nertool.features.tables import Table
from nertool.models.architecture import RELU_LIMIT, Architecture
from nertool.models.cells import CELLS
from nertool.models.dropout import Dropout
from nertool.tagging.scheme import Scheme
from nertool.tagging.variants import VARIANTS


class Embedder(nn.Module):
    """Looks up a featuriser's columns. The tables named in `trained` are parameters, and come last."""

    def __init__(
        self, featuriser: Featuriser, trained: dict[str, np.ndarray], *, sparse: bool = False
    ) -> None:
        super().__init__()
        self.featuriser, self.sparse = featuriser, sparse
        self.tables = nn.ParameterDict({name: torch.tensor(values) for name, values in trained.items()})
        self.frozen = sum(column.table not in trained for column in featuriser.columns)
        scale, offset = featuriser.scaling(self.frozen) if self.frozen else (np.empty(0), np.empty(0))
        self.scale, self.offset = (
            nn.Buffer(torch.tensor(each).float(), persistent=False) for each in (scale, offset)
        )
        self.width = len(scale) + sum(
            trained[column.table].shape[1] for column in featuriser.columns[self.frozen :]
        )

    def forward(self, ids: np.ndarray, dtype: torch.dtype = torch.float32) -> Tensor:
        """[column, time, batch] to [time, batch, width]."""
        device, parts = self.scale.device, []
        if self.frozen:
            levels = torch.from_numpy(self.featuriser.inputs(ids[: self.frozen])).to(device).to(dtype)
            parts.append(levels.mul_(self.scale.to(dtype)).add_(self.offset.to(dtype)))
        learnt = zip(
            self.featuriser.columns[self.frozen :],
            torch.from_numpy(ids[self.frozen :]).to(device),
            strict=True,
        )
        for column, rows in learnt:
            parts.append(
                nn.functional.embedding(rows, self.tables[column.table], sparse=self.sparse).to(dtype)
            )
        return torch.cat(parts, dim=-1)

    def stored(self) -> Featuriser:
        """The featuriser with the tables as they have been trained."""
        tables = dict(self.featuriser.tables)
        for name, values in self.tables.items():
            tables[name] = Table.quantise(
                tables[name].keys, values.detach().cpu().numpy(), senna=tables[name].senna
            )
        return Featuriser(self.featuriser.lang, self.featuriser.columns, tables)


def reverse(values: Tensor, lengths: Tensor) -> Tensor:
    """Each sentence of [time, batch, width] backwards, with its padding still at the end."""
    steps, batch, width = values.shape
    if int(lengths.min()) == steps:
        return values.flip(0)
    time = torch.arange(steps, device=values.device)[:, None]
    places = torch.where(time < lengths, lengths - 1 - time, time) * batch + torch.arange(
        batch, device=time.device
    )
    return values.reshape(-1, width).index_select(0, places.ravel()).view(steps, batch, width)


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

    def forward(self, embedded: Tensor, lengths: Tensor) -> Tensor:
        """[margin + time + margin, batch, width] to tag scores, [time, batch, tag]."""
        values = self.drop_input(embedded)
        if self.shape.projection:
            values = _relu(self.project(values))
        steps = len(values) - self.shape.window + 1
        values = torch.cat([values[shift : shift + steps] for shift in range(self.shape.window)], dim=-1)
        if self.shape.projection:
            values = self.drop_input(_relu(self.mix(values)))
        if not self.cells:
            values = self.shape.activate(self.hidden(values))
        elif self.variant.bidirectional:
            backwards = reverse(self.cells[1](reverse(values, lengths)), lengths)
            values = torch.cat([self.cells[0](values), backwards], dim=-1)
        else:
            values = self.cells[0](values)
        values = self.drop_hidden(values)
        if self.shape.projection:
            values = _relu(self.head(values))
        return self.output(values).float()


def _relu(values: Tensor) -> Tensor:
    return nn.functional.hardtanh(values, 0, RELU_LIMIT)
