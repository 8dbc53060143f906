"""Running an exported network in ONNX Runtime, on one thread, which gives the most per CPU second."""

from pathlib import Path
from typing import Any

import numpy as np

from nertool.crf.batches import padded_indices
from nertool.features.featuriser import Featuriser
from nertool.tagging.config import Architecture
from nertool.tagging.recogniser import BatchScorer
from nertool.text.units import Units

# A network's stages. Only the middle one is in every folder.
UNITS, NETWORK, SPANS = "units.onnx", "network.onnx", "spans.onnx"
_ROWS_AT_ONCE = 1024  # so that they stay in the cache between the tables and the first layer


def _session(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class ExportedNetwork:
    def __init__(self, folder: Path, featuriser: Featuriser, shape: Architecture) -> None:
        self._featuriser, self._shape = featuriser, shape
        self._units, self._sentences, self._spans = (
            _session(folder / name) if (folder / name).exists() else None for name in (UNITS, NETWORK, SPANS)
        )

    def _unit_rows(self, ids: np.ndarray) -> np.ndarray:
        inputs = self._featuriser.inputs(ids)
        return self._units.run(None, {"inputs": inputs})[0] if self._units else inputs

    def scorer(self, units: Units) -> BatchScorer:
        ids, kinds = self._featuriser.distinct_ids(units)
        parts = [
            self._unit_rows(ids[:, at : at + _ROWS_AT_ONCE]) for at in range(0, ids.shape[1], _ROWS_AT_ONCE)
        ]
        rows, margin, stride = np.concatenate(parts), self._shape.window // 2, self._shape.stride

        def score(first: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, Any]:
            inputs = rows.take(kinds.take(padded_indices(first, lengths, margin, stride)), axis=0)
            steps = -(-lengths.astype(np.int64) // stride)
            scores, *states = self._sentences.run(None, {"inputs": inputs, "lengths": steps})  # type: ignore[union-attr]
            return scores[: lengths.max()], states

        return score

    def type_scores(self, states: Any, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        _, batch, width = states[0].shape
        flat, lengths, places = states[0].reshape(-1, width), ends - starts, starts * batch + rows
        first = flat.take(places, axis=0)
        sums, going, step = first.astype(np.float32), (lengths > 1).nonzero()[0], 1
        while len(going):  # most spans are short, so this is several times as quick as `reduceat`
            sums[going] += flat.take(places.take(going) + step * batch, axis=0)
            step += 1
            going = going[lengths.take(going) > step]
        mean = (sums / lengths[:, None].astype(np.float32) + 0.5).astype(np.uint8)
        pooled = np.concatenate([first, flat.take(places + (lengths - 1) * batch, axis=0), mean], axis=1)
        return self._spans.run(None, {"inputs": pooled})[0]  # type: ignore[union-attr]
