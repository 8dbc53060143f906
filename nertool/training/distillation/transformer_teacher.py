"""A Hugging Face token classifier as a teacher."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from nertool.crf.batches import by_length, padded_indices
from nertool.crf.scheme import Scheme
from nertool.digests import digest
from nertool.features.splitter import Splitter
from nertool.formats.common.tags import parse_tag
from nertool.nn.devices import choose_device, has_fast_bfloat16
from nertool.nn.hugging_face import load_pretrained, piece_limit
from nertool.tagging.recogniser import BatchScorer, Recogniser
from nertool.text.arrays import owners
from nertool.text.kinds import JOINED, LOWER
from nertool.text.units import DEFAULT_UNITS, Units
from nertool.training.distillation.opinions import Opinion, opinions_of

_BATCH_PIECES = 2048
_OVERLAP = 0.25  # of the pieces that the model reads at once, when a text has more


def _continues_compound(units: Units) -> np.ndarray:
    """The later units of `Lima-based` or `pro-Western`, which teachers learnt as one word."""
    first = units.edges[:-1]
    kinds, joined = units.chars.kinds.take(first), units.gaps == JOINED
    hyphen = (units.chars.codes.take(first) == ord("-")) & (np.diff(units.edges) == 1)
    hyphen &= joined[:-1] & joined[1:] & ((np.roll(kinds, 1) == LOWER) | (np.roll(kinds, -1) == LOWER))
    return hyphen | np.roll(hyphen, 1)


class TransformerTeacher:
    """`name` is a model on the hub or in a folder, with tags of any scheme and a fast tokenizer."""

    def __init__(self, name: str, lang: str, device: str = "auto") -> None:
        self._name, self.lang, self._device = name, lang, choose_device(device)
        self.identity = digest(Path(name)) if Path(name).is_dir() else name
        config, self._tokenizer = load_pretrained("AutoConfig", name), load_pretrained("AutoTokenizer", name)
        self._limit = piece_limit(self._tokenizer, config)
        names = [config.id2label[index] for index in range(config.num_labels)]
        tags = [parse_tag(name) or ("I", name) for name in names]
        self.labels = sorted({label for _, label in tags} - {""})
        self._label_of = np.array([[own == label for label in self.labels] for _, own in tags], np.float32)
        self._opens = np.array([role in "BS" for role, _ in tags])[:, None]

    @cached_property
    def _model(self) -> Any:
        dtype = torch.bfloat16 if has_fast_bfloat16(self._device) else torch.float32
        return load_pretrained("AutoModelForTokenClassification", self._name).to(self._device, dtype).eval()

    def _pieces(self, units: Units) -> tuple[np.ndarray, np.ndarray]:
        """Each word piece's start in the joined texts, and its tag probabilities."""
        plain = np.full(units.ends[-1], ord(" "), np.uint32)
        plain[units.chars.starts] = units.chars.codes
        joined = plain.tobytes().decode("utf-32-le", "replace")
        texts = [
            joined[start:end] for start, end in zip(units.origins, [*units.origins[1:], None], strict=True)
        ]
        encoded = self._tokenizer(
            texts,
            truncation=True,
            max_length=self._limit,
            stride=int(self._limit * _OVERLAP),
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        lengths, parts = np.array([len(ids) for ids in encoded["input_ids"]]), []
        for group in by_length(lengths, _BATCH_PIECES, waste=2):
            batch = self._tokenizer.pad(
                {"input_ids": [encoded["input_ids"][i] for i in group]}, return_tensors="pt"
            )
            with torch.inference_mode():
                found = self._model(**batch.to(self._device)).logits.float().softmax(-1).cpu().numpy()
            for index, row in zip(group, found, strict=True):
                starts, ends = np.array(encoded["offset_mapping"][index]).T
                real = (ends > starts).nonzero()[0]
                origin = units.origins[encoded["overflow_to_sample_mapping"][index]]
                parts.append((starts[real] + origin, np.minimum(real, lengths[index] - real), row[real]))
        starts, context, probabilities = map(np.concatenate, zip(*parts, strict=True))
        order = np.lexsort([-context, starts])  # where windows overlap, the one with more context speaks
        starts, first = np.unique(starts[order], return_index=True)
        return starts, probabilities[order[first]]

    def _scorer(self, units: Units) -> BatchScorer:
        """Each unit takes the opinion on its first word piece. An I that continues nothing opens."""
        starts, probabilities = self._pieces(units)
        piece = np.maximum.accumulate(np.where(_continues_compound(units), 0, owners(starts, units.starts)))
        tags = probabilities[piece]
        opens, inside = tags @ (self._label_of * self._opens), tags @ (self._label_of * ~self._opens)
        same_piece = np.append(False, np.diff(piece) == 0)[:, None]
        opens, inside = opens * ~same_piece, inside + opens * same_piece
        outside, before = 1 - (opens + inside).sum(axis=1, keepdims=True), np.roll(opens + inside, 1, axis=0)
        before[units.bounds[:-1].clip(max=len(before) - 1)] = 0
        opens = opens + inside * (1 - before)
        by_prefix = np.stack([opens, inside, inside, opens], axis=2).reshape(len(opens), -1)
        scores = np.log(np.hstack([outside, by_prefix]).clip(min=1e-6))
        return lambda first, lengths: (scores[padded_indices(first, lengths)], None)

    def opinions(self, paragraphs: Sequence[str]) -> list[Opinion]:
        scheme, splitter = Scheme(self.labels), Splitter(self.lang, DEFAULT_UNITS[self.lang])
        transitions = np.where(scheme.legal, 0, -np.inf)
        return opinions_of(Recogniser(splitter, self._scorer, scheme, transitions), paragraphs)
