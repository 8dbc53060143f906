"""A featuriser's tables as the first layer of a network."""

import numpy as np
import torch
from torch import Tensor, nn

from nertool.features.featuriser import Featuriser
from nertool.features.tables import Table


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
