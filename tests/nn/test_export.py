import numpy as np
import pytest
import torch

from nertool.crf.batches import padded_indices
from nertool.features.featuriser import Column, Featuriser
from nertool.features.tables import Table
from nertool.nn.embedder import Embedder
from nertool.nn.export import export
from nertool.nn.network import Network
from nertool.tagging.exported import ExportedNetwork
from nertool.training.recipes.default import Recipe
from nertool.training.recipes.paper import PaperRecipe
from nertool.training.train_settings import TrainSettings
from nertool.variants import VARIANTS

NETWORKS = [name for name, variant in VARIANTS.items() if variant.cell]
each_precision = pytest.mark.parametrize("int8", [False, True], ids=["float32", "int8"])


class RandomFeatures(Featuriser):
    """Gives 200 units, whatever the text."""

    def ids(self, units):
        return np.pad(np.random.default_rng(0).integers(1, 32, (2, 200)), [(0, 0), (0, 1)])


def build(path, int8, recipe, **sizes):
    """A random network in torch and exported. Each gives its tag scores, and each sentence's as one span."""
    torch.manual_seed(0)
    rng, keys = np.random.default_rng(0), np.arange(30, dtype=np.uint32)
    tables = {f"t{bits}": Table.quantise(keys, rng.normal(0, 0.6, (32, 12)), bits) for bits in (4, 8)}
    featuriser = RandomFeatures("en", [Column("lower", name) for name in tables], tables)
    settings = TrainSettings(recipe=recipe, projection=None if recipe == "paper" else 20, **sizes)
    shape = settings.over(
        (PaperRecipe() if recipe == "paper" else Recipe()).architecture(settings.model, "syllable")
    )
    network = Network(shape, Embedder(featuriser, {"t8": tables["t8"].values()}), "xy").eval()
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            if not name.startswith("embedder"):  # large enough for every weight to show in the scores
                parameter.normal_(0, 1.2 * parameter.shape[-1] ** -0.5)
    for name, content in export(network, featuriser, int8=int8).items():
        (path / name).write_bytes(content)
    exported = ExportedNetwork(path, featuriser, shape)

    @torch.no_grad()
    def in_torch(first, lengths):
        ids = featuriser.ids(None).take(
            padded_indices(first, lengths, shape.window // 2, shape.stride), axis=1
        )
        return with_types(*network(network.embedder(ids), torch.tensor(lengths)), network, lengths)

    def in_onnx(first, lengths):
        return with_types(*exported.scorer(range(200))(first, lengths), exported, lengths)

    def with_types(scores, states, typer, lengths):
        if not shape.span_head:
            return np.asarray(scores)
        types = np.asarray(typer.type_scores(states, np.arange(len(lengths)), lengths * 0, lengths))
        return np.concatenate(
            [np.asarray(scores), np.broadcast_to(types, (len(scores), *types.shape))], axis=2
        )

    return in_torch, in_onnx


def assert_alike(in_torch, exported, int8):
    """Errors are measured against how much the scores vary from unit to unit."""
    spread = in_torch(np.array([0]), np.array([40])).std(axis=0)[:5].mean()
    errors = []
    for lengths in map(np.array, ([1], [23], [3, 3], [2, 17, 1, 9])):
        first = lengths.cumsum() - lengths
        real = np.arange(lengths.max())[:, None] < lengths
        errors += list(np.abs(exported(first, lengths) - in_torch(first, lengths))[real] / spread)
    assert np.max(errors) < (0.7 if int8 else 1e-4)
    assert np.mean(errors) < 0.15


@pytest.mark.parametrize(("recipe", "int8"), [("default", True), ("paper", False), ("paper", True)])
@pytest.mark.parametrize("variant", NETWORKS)
def test_the_export_matches_torch(tmp_path, variant, recipe, int8):
    assert_alike(*build(tmp_path, int8, recipe, model=variant, hidden=12), int8)


@each_precision
@pytest.mark.parametrize("variant", ["senna", "rnn", "bi-gru", "scrn-crf"])
def test_the_export_with_sigmoid_and_no_window(tmp_path, variant, int8):
    sizes = {"model": variant, "hidden": 12, "activation": "sigmoid", "window": 1}
    assert_alike(*build(tmp_path, int8, "paper", **sizes), int8)


@pytest.mark.parametrize(("recipe", "int8"), [("default", True), ("paper", False)])
@pytest.mark.parametrize("variant", ["senna", "r-crf", "bi-lstm-crf", "bi-gru-crf", "scrn-crf"])
def test_a_sentence_scores_the_same_to_the_bit_in_any_batch(tmp_path, variant, recipe, int8):
    _, exported = build(tmp_path, int8, recipe, model=variant, hidden=37)
    lengths = np.array([1, 9, 2, 30, 9, 5, 1, 14, 3, 3, 7, 21, 4])
    first = lengths.cumsum() - lengths
    together = exported(first, lengths)
    for rows in ([0], [1], [3], [0, 6], [4, 1], [12, 2, 5], range(1, 8)):
        some = exported(first[rows], lengths[rows])
        for place, row in enumerate(rows):
            np.testing.assert_array_equal(some[: lengths[row], place], together[: lengths[row], row])
