"""A network to start training from, new or taken from a model, and the same network ready to be saved."""

from collections.abc import Iterable

import numpy as np
import torch
from msgspec.structs import replace
from safetensors.torch import save

from nertool.corpus.stored import PreparedCorpus
from nertool.crf.scheme import Scheme
from nertool.features.featuriser import VECTORS
from nertool.features.tables import read_arrays
from nertool.labels import match_labels
from nertool.nn.embedder import Embedder
from nertool.nn.export import export
from nertool.nn.network import Network
from nertool.tagging.config import Architecture, Epoch, ModelConfig, Schedule
from nertool.tagging.model import NETWORK, WEIGHTS, Model
from nertool.text.units import Units
from nertool.training.feature_plan import new_featuriser
from nertool.training.recipes.default import Recipe
from nertool.training.saving import Trained


def new_network(
    shape: Architecture,
    recipe: Recipe,
    corpus: PreparedCorpus,
    batches: Iterable[Units],
    scheme: Scheme,
    schedule: Schedule,
) -> Network:
    torch.manual_seed(schedule.seed)
    plan = recipe.features(corpus.lang, corpus.unit, own_vectors=bool(corpus.vectors))
    featuriser, trained = new_featuriser(plan, corpus, batches, schedule.seed)
    if recipe.tunes_vectors:
        trained = {VECTORS: featuriser.tables[VECTORS].values()} | trained
    embedder = Embedder(featuriser, trained, sparse=recipe.tunes_vectors)
    return Network(shape, embedder, scheme, (schedule.dropout, schedule.hidden_dropout))


def _inheritance(old: Scheme, new: Scheme) -> np.ndarray:
    """[new tag, old tag]: a known label takes its own tags, and a new one the mean of all labels' tags."""
    known = match_labels(new.labels, old.labels)
    labels = np.array([[known.get(label) == each for each in old.labels] for label in new.labels], np.float32)
    labels[~labels.any(axis=1)] = 1
    shares = np.zeros((len(new), len(old)), np.float32)
    shares[0, 0] = 1
    shares[1:, 1:] = np.kron(labels / labels.sum(axis=1, keepdims=True), np.eye(len(new.prefixes)))
    return shares


def network_from(base: Model, recipe: Recipe, scheme: Scheme, schedule: Schedule) -> Network:
    """The base model's features and weights, with an output layer for `scheme`."""
    torch.manual_seed(schedule.seed)
    tables = {name: base.featuriser.tables[name].values() for name in base.config.trained_tables}
    embedder = Embedder(base.featuriser, tables, sparse=recipe.tunes_vectors)
    shape = base.config.architecture or recipe.architecture(base.config.variant)
    network = Network(shape, embedder, scheme, (schedule.dropout, schedule.hidden_dropout))
    weights = {
        name: array.astype(np.float32) for name, array in read_arrays(base.folder / WEIGHTS)[0].items()
    }
    old = Scheme(base.labels, scheme.prefixes)
    shares = _inheritance(old, scheme)
    for name in ("output.weight", "output.bias"):
        weights[name] = shares @ weights[name]
    # Transitions inside an entity are averaged apart from those between entities.
    moves = [
        shares @ (weights["transition_scores"] * kind) @ shares.T / (shares @ kind @ shares.T).clip(min=1e-6)
        for kind in (old.continues, ~old.continues)
    ]
    weights["transition_scores"] = np.where(scheme.continues, *moves)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, strict=False)
    return network


def finished(
    network: Network, config: ModelConfig, recipe: Recipe, schedule: Schedule, history: list[Epoch]
) -> Trained:
    featuriser, state = network.cpu().embedder.stored(), network.state_dict()
    weights = {name: each.half() for name, each in state.items() if not name.startswith("embedder")}
    files = {NETWORK: export(network, featuriser, int8=recipe.int8), WEIGHTS: save(weights)}
    # As in the paper's tables, pretrained vectors are not counted.
    counted = [each for name, each in network.named_parameters() if not name.endswith(VECTORS)]
    config = replace(
        config,
        architecture=network.shape,
        schedule=schedule,
        trained_tables=list(network.embedder.tables),
        parameters=sum(each.numel() for each in counted if each.requires_grad),
        sentences_per_second=sum(each.sentences for each in history) / sum(each.seconds for each in history),
        history=history,
    )
    return Trained(config, featuriser, network.transitions(), files)
