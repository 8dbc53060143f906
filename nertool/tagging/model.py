"""A stored model, which is a folder of JSON, ONNX and safetensors: loading it and saving it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from msgspec.structs import replace
from safetensors.numpy import save

from nertool.crf.scheme import BOUNDARIES, Scheme
from nertool.digests import file_digest
from nertool.errors import NertoolError
from nertool.features.featuriser import Column, Featuriser
from nertool.features.tables import Table, read_arrays
from nertool.features.vectors import default_vectors
from nertool.resources import data_folder
from nertool.tagging.config import ModelConfig, StoredFile
from nertool.tagging.exported import ExportedNetwork
from nertool.tagging.linear import LinearScorer
from nertool.tagging.recogniser import Recogniser, Scorer, SpanHead

WEIGHTS, DECODER = "weights.safetensors", "decoder.safetensors"


class Model:
    """Opening checks that the folder is whole. Its tables and network load on first use."""

    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.folder = folder.absolute()
        self.name = name or self.folder.name
        self.config = config = ModelConfig.read(folder)
        self.lang, self.unit, self.labels = config.lang, config.unit, config.labels
        self.all_labels = [*config.labels, *config.identifiers]
        is_bundled = self.folder.parent == data_folder("bundled")  # the wheel has checksums of its own
        for file, stored in config.files.items():
            path = folder / file
            whole = path.is_file() and path.stat().st_size == stored.size
            if not whole or (stored.sha256 and not is_bundled and stored.sha256 != file_digest(path)):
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

    @cached_property
    def recogniser(self) -> Recogniser:
        config, shape, decoder = self.config, self.config.architecture, read_arrays(self.folder / DECODER)[0]
        scorer: Scorer
        head = None
        if shape is None:
            scorer = LinearScorer(self.featuriser, read_arrays(self.folder / WEIGHTS)[0])
        else:
            network = ExportedNetwork(self.folder, self.featuriser, shape)
            scorer = network.scorer
            if shape.span_head:
                head = SpanHead(
                    config.network_labels,
                    network.type_scores,
                    np.array(config.context) if config.context else None,
                ).with_min_scores(config.min_scores)
        scheme = BOUNDARIES if head else Scheme(config.network_labels, config.prefixes)
        return Recogniser(
            config.splitter,
            scorer,
            scheme,
            decoder["transitions"],
            config.temperature,
            head,
            config.silent_labels,
        )
