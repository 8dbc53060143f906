"""A network to start training from, new or taken from a model, and the same network ready to be saved."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from safetensors.torch import save

from nertool.corpus.labels import canonical
from nertool.errors import NertoolError
from nertool.features.splitter import Splitter
from nertool.features.tables import read_arrays
from nertool.models.architecture import Architecture
from nertool.models.export import export
from nertool.models.network import Embedder, Network
from nertool.tagging.model import NETWORK, WEIGHTS, Model
from nertool.tagging.scheme import Scheme
from nertool.tagging.variants import VARIANTS
from nertool.text.units import Units
from nertool.training.columns import FeaturePlan, new_featuriser
from nertool.training.saving import Trained
from nertool.training.settings import Schedule, TrainSettings, given


def choose_architecture(settings: TrainSettings) -> Architecture:
    name = settings.model or "bi-lstm-crf"
    variant, paper = VARIANTS[name], settings.recipe == "paper"
    if settings.context and variant.cell != "scrn":
        raise NertoolError(f"{name} has no context units. Leave --context out, or use scrn or scrn-crf.")
    defaults = Architecture(
        name,
        hidden=128 if variant.bidirectional and not paper else 200,
        window=3 if variant.bidirectional and not paper else 5,
        context=50 if variant.cell == "scrn" else 0,
        activation="sigmoid" if paper else "tanh",
        peepholes=paper and variant.cell == "lstm",
        projection=0 if paper else 128,
    )
    return given(settings, defaults)


def new_network(
    shape: Architecture, plan: FeaturePlan, batches: Iterable[Units], scheme: Scheme, schedule: Schedule
) -> Network:
    torch.manual_seed(schedule.seed)
    embedder = Embedder(*new_featuriser(plan, batches, schedule.seed), sparse=schedule.paper)
    return Network(shape, embedder, scheme, (schedule.dropout, schedule.hidden_dropout))


def _inheritance(old: Scheme, new: Scheme) -> np.ndarray:
    """[new tag, old tag]: a known label takes its own tags, and a new one the mean of all labels' tags."""
    same = np.array(new.labels)[:, None] == np.array(old.labels)
    alike = [[canonical(label) == canonical(each) for each in old.labels] for label in new.labels]
    labels = np.where(same.any(axis=1, keepdims=True), same, alike).astype(np.float32)
    labels[~labels.any(axis=1)] = 1
    shares = np.zeros((len(new), len(old)), np.float32)
    shares[0, 0] = 1
    shares[1:, 1:] = np.kron(labels / labels.sum(axis=1, keepdims=True), np.eye(len(new.prefixes)))
    return shares


def network_from(base: Model, scheme: Scheme, schedule: Schedule) -> Network:
    """The base model's features and weights, with an output layer for `scheme`."""
    torch.manual_seed(schedule.seed)
    tables = {name: base.featuriser.tables[name].values() for name in base.about["trained_tables"]}
    embedder = Embedder(base.featuriser, tables, sparse=schedule.paper)
    shape = Architecture(**base.about["architecture"])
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
    network: Network, splitter: Splitter, schedule: Schedule, history: list[dict[str, Any]]
) -> Trained:
    """The paper's recipe is exported in float32, and the default one in int8."""
    featuriser = network.cpu().embedder.stored()
    weights = {
        name: each.half() for name, each in network.state_dict().items() if not name.startswith("embedder")
    }
    files = {NETWORK: export(network, featuriser, int8=not schedule.paper), WEIGHTS: save(weights)}
    # As in the paper's tables, pretrained vectors are not counted.
    counted = [
        each
        for name, each in network.named_parameters()
        if each.requires_grad and not name.endswith("vectors")
    ]
    about = {
        "variant": network.shape.variant,
        "architecture": asdict(network.shape),
        "schedule": asdict(schedule),
        "trained_tables": list(network.embedder.tables),
        "parameters": sum(each.numel() for each in counted),
        "sentences_per_second": sum(each["sentences"] for each in history)
        / sum(each["seconds"] for each in history),
        "history": history,
    }
    return Trained(splitter, network.scheme, featuriser, network.transitions(), files, about)
