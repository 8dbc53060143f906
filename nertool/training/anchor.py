"""Holding a fine-tuned network's states near its base's.

They say far more about a word than its tag does, so a little text pins much of what the base knew.
"""

from collections.abc import Collection
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor

from nertool.nn.network import Network
from nertool.nn.running import forward
from nertool.text.arrays import ranges
from nertool.training.examples import Examples


class Anchor:
    def __init__(self, network: Network, known: Collection[str], weight: float) -> None:
        """`network` is still as its base was, and `known` are those of its labels that the base has."""
        featuriser = network.embedder.featuriser
        self._base, self._weight = deepcopy(network, {id(featuriser): featuriser}).eval(), weight
        self._is_new = ~np.isin(network.labels, list(known))

    def loss(self, batch: Examples, ids: np.ndarray, states: Tensor) -> Tensor:
        """Summed over the units, but for those in and beside an entity with a new label."""
        with torch.no_grad():
            _, wanted = forward(self._base, ids, batch.lengths)
        is_new = self._is_new[batch.spans.labels]
        first, sizes = batch.spans.starts[is_new] - 1, (batch.spans.ends - batch.spans.starts)[is_new] + 2
        held = np.arange(len(states))[:, None] < batch.lengths
        held[ranges(first, sizes).clip(0, len(states) - 1), batch.span_rows[is_new].repeat(sizes)] = False
        distances = (states.float() - wanted).square().mean(-1)
        return self._weight * distances[torch.from_numpy(held).to(states.device)].sum()
