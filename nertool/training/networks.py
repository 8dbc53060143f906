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
from nertool.tagging.model import WEIGHTS, Model
from nertool.text.units import Units
from nertool.training.feature_plan import grown_featuriser, new_featuriser
from nertool.training.recipes.default import Recipe
from nertool.training.saving import Trained


def new_network(
    shape: Architecture,
    recipe: Recipe,
    corpus: PreparedCorpus,
    batches: Iterable[Units],
    labels: list[str],
    schedule: Schedule,
) -> Network:
    torch.manual_seed(schedule.seed)
    plan = recipe.features(corpus.lang, corpus.unit, own_vectors=bool(corpus.vectors))
    featuriser, trained = new_featuriser(plan, corpus, batches, schedule.seed)
    if recipe.tunes_vectors:
        trained = {VECTORS: featuriser.tables[VECTORS].values()} | trained
    embedder = Embedder(featuriser, trained, sparse=recipe.tunes_vectors)
    return Network(shape, embedder, labels, recipe.prefixes, (schedule.dropout, schedule.hidden_dropout))


def _inheritance(old: list[str], new: list[str]) -> np.ndarray:
    """[new label, old label]: a known label starts as it was, and a new one as the mean of them all."""
    known = match_labels(new, old)
    shares = np.array([[known.get(label) == each for each in old] for label in new], np.float32)
    shares[~shares.any(axis=1)] = 1
    return shares / shares.sum(axis=1, keepdims=True)


def _with_typed_tags(weights: dict[str, np.ndarray], old: Scheme, new: Scheme) -> dict[str, np.ndarray]:
    shares = np.zeros((len(new), len(old)), np.float32)
    shares[0, 0] = 1
    shares[1:, 1:] = np.kron(_inheritance(old.labels, new.labels), np.eye(len(new.prefixes)))
    # Transitions inside an entity are averaged apart from those between entities.
    moves = [
        shares @ (weights["transition_scores"] * kind) @ shares.T / (shares @ kind @ shares.T).clip(min=1e-6)
        for kind in (old.continues, ~old.continues)
    ]
    changed = {name: shares @ weights[name] for name in ("output.weight", "output.bias")}
    return weights | changed | {"transition_scores": np.where(new.continues, *moves)}


def inherited_context(base: Model, labels: list[str]) -> list[list[float]]:
    shares = _inheritance(base.config.network_labels, labels)
    return [(shares @ weights).tolist() for weights in base.config.context]


def network_from(
    base: Model,
    recipe: Recipe,
    corpus: PreparedCorpus,
    batches: Iterable[Units],
    labels: list[str],
    schedule: Schedule,
) -> Network:
    """The base model's features and weights, with an output layer for `labels`."""
    torch.manual_seed(schedule.seed)
    embedder = Embedder(*grown_featuriser(base, corpus, batches, schedule.seed), sparse=recipe.tunes_vectors)
    shape = base.config.architecture or recipe.architecture(base.config.variant, base.unit)
    network = Network(shape, embedder, labels, recipe.prefixes, (schedule.dropout, schedule.hidden_dropout))
    weights = {
        name: array.astype(np.float32) for name, array in read_arrays(base.folder / WEIGHTS)[0].items()
    }
    if shape.projection:  # new name lists come last, with new weights
        known = weights["project.weight"]
        weights["project.weight"] = np.hstack([known, network.project.weight.detach()[:, known.shape[1] :]])
    if shape.span_head:
        shares = _inheritance(base.config.network_labels, labels)
        weights |= {name: shares @ weights[name] for name in ("types.weight", "types.bias")}
    else:
        weights = _with_typed_tags(
            weights, Scheme(base.config.network_labels, recipe.prefixes), network.scheme
        )
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, strict=False)
    return network


def finished(
    network: Network, config: ModelConfig, recipe: Recipe, schedule: Schedule, history: list[Epoch]
) -> Trained:
    featuriser, state = network.cpu().embedder.stored(), network.state_dict()
    weights = {
        name: each.half() for name, each in state.items() if not name.startswith(("embedder", "auxiliary"))
    }
    files = export(network, featuriser, int8=recipe.int8) | {WEIGHTS: save(weights)}
    # As in the paper's tables, pretrained vectors are not counted.
    named = network.named_parameters()
    counted = [each for name, each in named if not name.endswith(VECTORS) and "auxiliary" not in name]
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
