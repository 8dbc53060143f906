"""The paper's linear baseline, trained by CRFsuite and kept as arrays."""

import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pycrfsuite
from msgspec.structs import replace
from safetensors.numpy import save
from scipy.cluster.vq import kmeans2, vq

from nertool.atomic import in_temporary_folder
from nertool.crf.scheme import OUTSIDE, Scheme
from nertool.document import Document
from nertool.errors import NertoolError
from nertool.features.featuriser import VECTORS, Featuriser
from nertool.tagging.linear import REACH, LinearScorer, neighbours
from nertool.tagging.model import WEIGHTS
from nertool.text.arrays import owners
from nertool.text.units import Units, joined_spans
from nertool.training.examples import annotate
from nertool.training.feature_plan import new_featuriser
from nertool.training.job import Job
from nertool.training.recipes.paper import PaperRecipe
from nertool.training.saving import Trained

_CLUSTERS = (64, 512)
_WINDOW = 2 * REACH + 1
_NETWORK_ONLY = (
    "hidden context alpha window activation projection dropout hidden_dropout learning_rate batch_size swaps"
)


def _clusters(featuriser: Featuriser, units: Units) -> np.ndarray:
    """[grain, vector]: k-means clusters of the corpus's words, from 1 up. Padding keeps 0."""
    vectors = featuriser.tables[VECTORS].values()
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
    used = vectors[np.unique(featuriser.ids(units)[0])]
    with warnings.catch_warnings(action="ignore"):  # an empty cluster does no harm
        centres = [kmeans2(used, min(count, len(used)), minit="points", seed=0)[0] for count in _CLUSTERS]
    clusters = np.array([vq(vectors, some)[0] + 1 for some in centres], np.int16)
    clusters[:, 0] = 0
    return clusters


def _items(values: np.ndarray, vectors: np.ndarray, around: np.ndarray) -> Iterator[dict[str, float]]:
    """Each unit's attributes: `n` is value `n // slots` in slot `n % slots`; `vN` is a dimension."""
    slots = len(values) * _WINDOW
    dimensions = [f"v{number}" for number in range(vectors.shape[1])]
    for unit, places in enumerate(around.T):
        numbers = values[:, places].ravel().astype(np.int64) * slots + np.arange(slots)
        item = dict.fromkeys(map(str, numbers.tolist()), 1.0)
        item.update(zip(dimensions, vectors[unit].tolist(), strict=False))
        yield item


def _fit(
    sequences: Iterable[tuple[list[dict[str, float]], Iterable[int]]], algorithm: str, **parameters: Any
) -> Any:
    trainer = pycrfsuite.Trainer(algorithm, parameters, verbose=False)
    for items, outputs in sequences:
        trainer.append(items, list(map(str, outputs)))
    with in_temporary_folder():
        trainer.train("model")
        tagger = pycrfsuite.Tagger()
        with tagger.open("model"):
            return tagger.info()


def _weights(
    stage: str, fitted: Any, sizes: Sequence[int], dimensions: int, outputs: int
) -> dict[str, np.ndarray]:
    tables = [np.zeros((size, _WINDOW, outputs), np.float16) for size in sizes]
    dense = np.zeros((dimensions, outputs), np.float32)
    for (attribute, output), weight in fitted.state_features.items():
        if attribute[0] == "v":
            dense[int(attribute[1:]), int(output)] = weight
        else:
            value, slot = divmod(int(attribute), len(sizes) * _WINDOW)
            tables[slot // _WINDOW][value, slot % _WINDOW, int(output)] = weight
    return {f"{stage}.vector": dense, **{f"{stage}.{number}": table for number, table in enumerate(tables)}}


def _parts_of_speech(documents: Sequence[Document], units: Units) -> np.ndarray | None:
    """Each word's part of speech as a number, if the corpus has them all. Morphemes bring their own."""
    names = [token.pos for each in documents for token in each.tokens or ()]
    if units.pos or not all(each.tokens for each in documents) or not all(names):
        return None
    starts = joined_spans(units.origins, [each.tokens for each in documents])[:, 0]
    return np.unique(np.array(names), return_inverse=True)[1][owners(starts, units.starts)]


def train_linear(documents: Sequence[Document], job: Job) -> Trained:
    """`--epochs` bounds the L-BFGS iterations, and `--weight-decay` is the L2 coefficient."""
    settings, corpus, scheme = job.settings, job.corpus, Scheme(job.config.labels, job.recipe.prefixes)
    for name in _NETWORK_ONLY.split():
        if getattr(settings, name) is not None:
            raise NertoolError(f"crf is a linear model, and has no --{name.replace('_', '-')}.")
    documents = [each for each in documents if not each.unknown]  # CRFsuite can't leave a tag open
    units, spans, starts, _ = annotate(documents, job.splitter, scheme.labels)
    tags = scheme.encode(len(units), spans.starts, spans.ends, spans.labels)
    featuriser, _ = new_featuriser(
        PaperRecipe().linear_features(corpus.lang, corpus.unit), corpus, [units], 0
    )
    arrays = {"clusters": _clusters(featuriser, units)}
    scorer = LinearScorer(featuriser, arrays)
    sizes = [
        len(featuriser.tables[column.table].rows) for column in featuriser.columns if column.table != VECTORS
    ]
    sizes += [count + 1 for count in _CLUSTERS]
    values, vectors = scorer.features(units)

    parts = _parts_of_speech(documents, units) if corpus.unit == "word" else None
    if parts is not None:
        words = zip(_items(values, vectors[:, :0], neighbours(units.bounds)), parts, strict=True)
        fitted = _fit((([item], [part]) for item, part in words), "ap", max_iterations=4)
        arrays |= _weights("pos", fitted, sizes, vectors.shape[1], parts.max() + 1)
        sizes.append(parts.max() + 2)
        values, _ = scorer.features(units)

    edges, began = starts.nonzero()[0], time.perf_counter()
    items = _items(values, vectors, neighbours(edges))
    sentences = (
        ([next(items) for _ in range(first, last)], tags[first:last]) for first, last in pairwise(edges)
    )
    iterations, decay = (
        settings.epochs or 100,
        1.0 if settings.weight_decay is None else settings.weight_decay,
    )
    fitted = _fit(
        sentences, "lbfgs", c2=decay, max_iterations=iterations, **{"feature.possible_transitions": True}
    )
    transitions = np.zeros((len(scheme), len(scheme)), np.float32)
    for (before, after), weight in fitted.transitions.items():
        transitions[int(before), int(after)] = weight
    arrays |= _weights("tags", fitted, sizes, vectors.shape[1], len(scheme))
    arrays |= {"from_outside": transitions[OUTSIDE].copy(), "to_outside": transitions[:, OUTSIDE].copy()}
    # CRFsuite knows nothing of a tag that the corpus never has, so it must never win.
    allowed = scheme.legal & np.isin(np.arange(len(scheme)), [OUTSIDE, *np.unique(tags)])
    config = replace(
        job.config,
        parameters=len(fitted.state_features) + len(fitted.transitions),
        sentences_per_second=iterations * (len(edges) - 1) / (time.perf_counter() - began),
    )
    return Trained(config, featuriser, np.where(allowed, transitions, -np.inf), {WEIGHTS: save(arrays)})
