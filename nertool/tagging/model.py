"""A stored model, which is a folder of JSON, ONNX and safetensors: loading it and saving it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from msgspec.structs import replace
from safetensors.numpy import save

from nertool.crf.batches import padded_indices
from nertool.crf.scheme import Scheme
from nertool.digests import file_digest
from nertool.errors import NertoolError
from nertool.features.featuriser import Column, Featuriser
from nertool.features.splitter import Splitter
from nertool.features.tables import Table, read_arrays
from nertool.features.vectors import default_vectors
from nertool.tagging.config import ModelConfig, StoredFile
from nertool.tagging.linear import LinearScorer
from nertool.tagging.recogniser import BatchScorer, Recogniser, Scorer
from nertool.text.units import Units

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
        self._featuriser, self._margin = featuriser, window // 2

    def __call__(self, units: Units) -> BatchScorer:
        read = self._featuriser.reader(units)

        def score(first: np.ndarray, lengths: np.ndarray) -> np.ndarray:
            inputs = read(padded_indices(first, lengths, self._margin))
            return self._session.run(None, {"inputs": inputs, "lengths": lengths.astype(np.int64)})[0]

        return score


class Model:
    """Opening checks that the folder is whole. Its tables and network load on first use."""

    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.folder = folder.absolute()
        self.name = name or self.folder.name
        self.config = config = ModelConfig.read(folder)
        self.lang, self.unit, self.labels = config.lang, config.unit, config.labels
        for file, stored in config.files.items():
            path = folder / file
            whole = path.is_file() and path.stat().st_size == stored.size
            if not whole or stored.sha256 not in (None, stored.sha256 and file_digest(path)):
                raise config.damaged(folder, file)

    @classmethod
    def save(
        cls,
        folder: Path,
        config: ModelConfig,
        featuriser: Featuriser,
        transitions: np.ndarray,
        files: Mapping[str, bytes],
    ) -> Self:
        """Fill an empty folder. `files` are the scorer's own."""
        for name, content in {**files, DECODER: save({"transitions": transitions})}.items():
            (folder / name).write_bytes(content)
        for name in featuriser.tables.keys() - config.shared_tables.keys():
            featuriser.tables[name].save(folder / f"{name}.safetensors")
        stored = {each.name: StoredFile(each.stat().st_size, file_digest(each)) for each in folder.iterdir()}
        tables, columns = sorted(featuriser.tables), list(map(tuple, featuriser.columns))
        replace(config, columns=columns, tables=tables, files=dict(sorted(stored.items()))).write(folder)
        return cls(folder)

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        return Model, (self.folder, self.name)

    def _table(self, name: str) -> Table:
        shared = self.config.shared_tables.get(name)
        if shared is None:
            return Table.load(self.folder / f"{name}.safetensors")
        table = default_vectors(shared.name)
        if table.digest != shared.digest:
            raise NertoolError(f"{self.folder} was built on other default vectors than this nertool's.")
        return table

    @cached_property
    def featuriser(self) -> Featuriser:
        columns = [Column(*column) for column in self.config.columns]
        return Featuriser(self.lang, columns, {name: self._table(name) for name in self.config.tables})

    def _scorer(self) -> Scorer:
        if self.config.architecture is None:
            return LinearScorer(self.featuriser, read_arrays(self.folder / WEIGHTS)[0])
        return NetworkScorer(self.folder / NETWORK, self.featuriser, self.config.architecture.window)

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(
            Splitter(self.lang, self.unit, self.config.whole_tokens),
            self._scorer(),
            Scheme(self.labels, self.config.prefixes),
            read_arrays(self.folder / DECODER)[0]["transitions"],
            self.config.temperature,
        )
