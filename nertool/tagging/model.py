"""A stored model: a folder of JSON, ONNX and safetensors."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from nertool.errors import NertoolError
from nertool.features.featuriser import Column, Featuriser
from nertool.features.splitter import Splitter
from nertool.features.tables import Table, read_arrays
from nertool.features.vectors import default_vectors
from nertool.tagging.batches import side_by_side
from nertool.tagging.linear import LinearScorer
from nertool.tagging.recogniser import BatchScorer, Recogniser, Scorer
from nertool.tagging.scheme import Scheme
from nertool.text.units import Units
from nertool.workspace import read_description

FORMAT = 1
_LARGE_BLOCK = 30 << 20
NETWORK, WEIGHTS, DECODER = "network.onnx", "weights.safetensors", "decoder.safetensors"


class NetworkScorer:
    """Runs an exported network on one thread, which gives the most per CPU second."""

    def __init__(self, path: Path, featuriser: Featuriser, window: int) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        # glibc keeps freed memory up to the largest block it has seen, so later batches need no new pages.
        np.empty(_LARGE_BLOCK, np.uint8)
        self._featuriser, self._margin = featuriser, window // 2

    def __call__(self, units: Units) -> BatchScorer:
        read = self._featuriser.reader(units)

        def score(first: np.ndarray, lengths: np.ndarray) -> np.ndarray:
            inputs = read(side_by_side(first, lengths, self._margin))
            return self._session.run(None, {"inputs": inputs, "lengths": lengths.astype(np.int64)})[0]

        return score


class Model:
    """Opening checks that the folder is whole. Its tables and network load on first use."""

    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.folder = folder.absolute()
        self.name = name or self.folder.name
        self.about: dict[str, Any] = read_description(folder, "model", FORMAT)
        for file, size in self.about["files"].items():
            if not (folder / file).is_file() or (folder / file).stat().st_size != size:
                raise NertoolError(
                    f"{folder} is not a whole model: {file} is missing or cut short. Copy it again."
                )
        self.lang: str = self.about["lang"]
        self.unit: str = self.about["unit"]
        self.labels: list[str] = self.about["labels"]

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        return Model, (self.folder, self.name)

    def _table(self, name: str) -> Table:
        shared = self.about["shared_tables"].get(name)
        if shared is None:
            return Table.load(self.folder / f"{name}.safetensors")
        table = default_vectors(shared["name"])
        if table.digest != shared["digest"]:
            raise NertoolError(f"{self.folder} was built on other default vectors than this nertool's.")
        return table

    @cached_property
    def featuriser(self) -> Featuriser:
        columns = [Column(*column) for column in self.about["columns"]]
        return Featuriser(self.lang, columns, {name: self._table(name) for name in self.about["tables"]})

    def _scorer(self) -> Scorer:
        if self.about["variant"] == "crf":
            return LinearScorer(self.featuriser, read_arrays(self.folder / WEIGHTS)[0])
        return NetworkScorer(self.folder / NETWORK, self.featuriser, self.about["architecture"]["window"])

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(
            Splitter(self.lang, self.unit, self.about["whole_tokens"]),
            self._scorer(),
            Scheme(self.labels, self.about["prefixes"]),
            read_arrays(self.folder / DECODER)[0]["transitions"],
            self.about["temperature"],
        )
