"""A network in torch as a recogniser, for scoring it while it trains."""

import numpy as np
import torch
from torch import Tensor

from nertool.crf.batches import padded_indices
from nertool.features.splitter import Splitter
from nertool.nn.devices import has_fast_bfloat16, reduced_precision
from nertool.nn.network import Network
from nertool.tagging.recogniser import BatchScorer, Recogniser, SpanHead
from nertool.text.units import Units


def forward(network: Network, ids: np.ndarray, lengths: np.ndarray) -> tuple[Tensor, Tensor]:
    device = network.transition_scores.device
    with reduced_precision(device):
        embedded = network.embedder(ids, torch.bfloat16 if has_fast_bfloat16(device) else torch.float32)
        return network(embedded, torch.from_numpy(lengths).to(device))


def recogniser_of(network: Network, splitter: Splitter) -> Recogniser:
    shape = network.shape

    def scorer(units: Units) -> BatchScorer:
        ids = network.embedder.featuriser.ids(units)

        def score(first: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, Tensor]:
            places = padded_indices(first, lengths, shape.window // 2, shape.stride)
            scores, states = forward(network, ids.take(places, axis=1), lengths)
            return scores.cpu().numpy(), states

        return score

    def typer(states: Tensor, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        with reduced_precision(states.device):
            return network.type_scores(states, rows, starts, ends).cpu().numpy()

    head = SpanHead(network.labels, typer) if shape.span_head else None
    return Recogniser(splitter, scorer, network.scheme, network.transitions(), head=head)
