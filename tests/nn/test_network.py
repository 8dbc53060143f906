from types import SimpleNamespace

import pytest
import torch

from nertool.nn.network import Network
from nertool.training.recipes.paper import PaperRecipe
from nertool.training.train_settings import TrainSettings

# Hidden units, context units and thousands of parameters. The paper says 900 for BI-LSTM-CRF, but its count
# is that of 1,100.
TABLE_3 = {
    "senna": (700, None, 389),
    "ffnn": (900, None, 471),
    "rnn": (900, None, 1282),
    "lstm": (500, None, 1909),
    "bi-lstm": (500, None, 3717),
    "gru": (500, None, 1458),
    "bi-gru": (500, None, 2815),
    "scrn": (1300, 50, 2412),
    "r-crf": (700, None, 880),
    "lstm-crf": (700, None, 3192),
    "bi-lstm-crf": (1100, None, 13335),
    "gru-crf": (1300, None, 6749),
    "bi-gru-crf": (1100, None, 10030),
    "scrn-crf": (900, 100, 1413),
}
FEATURE_EMBEDDINGS = 102_000


def paper_network(variant, width, **sizes):
    shape = TrainSettings(**sizes).over(PaperRecipe().architecture(variant, "word"))
    return Network(shape, SimpleNamespace(width=width), ["PER", "LOC", "ORG", "MISC"], "BI")


@pytest.mark.parametrize("variant", TABLE_3)
def test_parameter_counts_match_the_paper(variant):
    hidden, context, thousands = TABLE_3[variant]
    with torch.device("meta"):
        network = paper_network(variant, 80, hidden=hidden, context=context)
    count = sum(each.numel() for each in network.parameters() if each.requires_grad)
    assert count + FEATURE_EMBEDDINGS == pytest.approx(thousands * 1000, abs=4000)


@pytest.mark.parametrize("variant", ["ffnn", "scrn-crf", "bi-gru", "bi-lstm-crf"])
def test_scores_are_a_linear_layer_over_the_cells_reading_windows_each_way(variant):
    """Equations 2, 8, 9, 16, 17, 22 and 23, for each sentence of a padded batch on its own."""
    torch.manual_seed(0)
    network = paper_network(variant, 3, hidden=4, activation="tanh")
    embedded, lengths = torch.randn(2 + 6 + 2, 3, 3), [6, 1, 4]
    scores, _ = network(embedded, torch.tensor(lengths))
    for row, length in enumerate(lengths):
        xs = torch.stack([embedded[step : step + 5, row].flatten() for step in range(length)])[:, None]
        states = [network.cells[0](xs) if network.cells else torch.tanh(network.hidden(xs))]
        if variant.startswith("bi-"):
            states.append(network.cells[1](xs.flip(0)).flip(0))
        wanted = torch.cat(states, -1)[:, 0] @ network.output.weight.T + network.output.bias
        torch.testing.assert_close(scores[:length, row], wanted)
