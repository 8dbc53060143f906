"""A spaCy pipeline as a teacher."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from nertool.crf.batches import by_length
from nertool.digests import digest
from nertool.errors import NertoolError, require
from nertool.nn.devices import has_fast_bfloat16
from nertool.training.distillation.opinions import Opinion

PREFIX = "spacy:"
_UNUSED = ["tagger", "morphologizer", "parser", "attribute_ruler", "lemmatizer"]
_BATCH_CHARACTERS = 5000


def _use_bfloat16(transformer: Any) -> None:
    """Only in the linear layers, which take the time."""
    modules = (each for node in transformer.walk() for shim in node.shims for each in shim._model.modules())
    for layer in modules:
        if isinstance(layer, torch.nn.Linear):
            layer.to(torch.bfloat16)
            layer.register_forward_pre_hook(lambda _, inputs: inputs[0].to(torch.bfloat16))
            layer.register_forward_hook(lambda _, __, output: output.float())


class SpacyTeacher:
    """`name` is an installed pipeline or its folder. It is loaded only for text that it has not labelled."""

    def __init__(self, name: str) -> None:
        require("teacher", "spacy")
        from spacy.util import get_package_path, is_package, load_meta

        self._name = name
        try:
            meta = load_meta((get_package_path(name) if is_package(name) else Path(name)) / "meta.json")
        except (OSError, ValueError) as error:
            raise NertoolError(f"{name!r} is neither an installed spaCy pipeline nor its folder.") from error
        by_pipe = meta.get("labels", {})
        self.lang, self.labels = (
            meta["lang"],
            sorted({*by_pipe.get("ner", ()), *by_pipe.get("entity_ruler", ())}),
        )
        self.identity = f"{PREFIX}{meta['lang']}_{meta['name']}-{meta['version']}"
        if not is_package(name) and meta.get("author") != "Explosion":  # a user's own may change unnumbered
            self.identity += digest(Path(name))

    @cached_property
    def _pipeline(self) -> Any:
        import spacy

        pipeline = spacy.load(self._name, exclude=_UNUSED)
        if pipeline.has_pipe("transformer") and has_fast_bfloat16(torch.device("cpu")):
            _use_bfloat16(pipeline.get_pipe("transformer").model)
        return pipeline

    def opinions(self, paragraphs: Sequence[str]) -> list[Opinion]:
        """spaCy gives no probabilities, so each entity is taken as certain."""
        found: dict[int, Opinion] = {}
        for group in by_length(np.array(list(map(len, paragraphs))), _BATCH_CHARACTERS):
            docs = self._pipeline.pipe([paragraphs[index] for index in group], batch_size=len(group))
            for index, doc in zip(group, docs, strict=True):
                found[index] = [(each.start_char, each.end_char, each.label_, 1.0) for each in doc.ents]
        return [found[index] for index in range(len(paragraphs))]
