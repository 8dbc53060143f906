"""Learning how far a name's other mentions should sway its label."""

from collections.abc import Sequence

import numpy as np

from nertool.document import EITHER, Document
from nertool.tagging.context import RELATIONS, softmax
from nertool.tagging.recogniser import Recogniser
from nertool.text.batch import Batch
from nertool.text.units import joined_spans
from nertool.training.examples import chunks

_PRIOR = (1.5, 2.0, 1.0)  # by relation: what is left where a corpus marks no documents
_LEAST = 0.5  # a vote for a label never counts against it
_SHARED_PULL, _LABEL_PULL = 0.25, 0.3  # toward the prior, and of each label toward the others


def _cases(recogniser: Recogniser, documents: Sequence[Document], labels: Sequence[str]) -> list[np.ndarray]:
    """For each right span that has related mentions: its own scores, their votes and its right labels."""
    batch = Batch.of(documents)
    units, spans, types = mentions = recogniser.mentions(batch)
    offsets = joined_spans(batch.chars.origins, [each.entities for each in documents]).tolist()
    entities = (entity for each in documents for entity in each.entities)
    gold = {tuple(span): entity.label.split(EITHER) for span, entity in zip(offsets, entities, strict=True)}
    if not len(spans.starts):
        return []
    heard, shares = recogniser.votes(batch, mentions)
    found = zip(
        units.starts[spans.starts[heard]].tolist(), units.ends[spans.ends[heard] - 1].tolist(), strict=True
    )
    right = np.array([np.isin(labels, gold.get(span, [""])) for span in found], bool).reshape(-1, len(labels))
    return [each[right.any(axis=1)] for each in (types[spans.labels[heard]], shares, right)]


def fit_context(
    recogniser: Recogniser, documents: Sequence[Document], prior: Sequence[Sequence[float]]
) -> np.ndarray:
    """[relation, label], by penalised likelihood on documents that the network did not learn from."""
    from scipy.optimize import minimize

    labels = recogniser.head.labels if recogniser.head else ()
    start = np.array(prior) if prior else np.tile(np.array(_PRIOR)[:, None], len(labels))
    if not (cases := list(filter(None, (_cases(recogniser, some, labels) for some in chunks(documents))))):
        return start
    own, shares, right = map(np.concatenate, zip(*cases, strict=True))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(len(RELATIONS), -1)
        shared = change.mean(axis=1, keepdims=True)
        beliefs = softmax(own + (shares * (start + change)).sum(axis=1))
        likelihood = (beliefs * right).sum(axis=1, keepdims=True).clip(min=1e-12)
        gradient = np.einsum("sl,srl->rl", beliefs - beliefs * right / likelihood, shares)
        penalty = _SHARED_PULL * (shared**2).sum() + _LABEL_PULL * ((change - shared) ** 2).sum()
        gradient += 2 * _SHARED_PULL * shared / len(labels) + 2 * _LABEL_PULL * (change - shared)
        return penalty - np.log(likelihood).sum(), gradient.ravel()

    bounds = [(min(0, _LEAST - weight), None) for weight in start.ravel()]
    fitted = minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B", bounds=bounds)
    return (start + fitted.x.reshape(start.shape)).round(2)
