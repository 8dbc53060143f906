"""A Hugging Face token classifier as a teacher."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from nertool.errors import NertoolError, require
from nertool.models.devices import choose_device, has_fast_bfloat16
from nertool.tagging.batches import by_length
from nertool.tagging.scheme import Scheme
from nertool.text.arrays import owners
from nertool.text.normalise import JOINED, LOWER
from nertool.text.units import Units
from nertool.training.distillation.labelling import marginals_from_bio

_BATCH_PIECES = 2048


def _continues_compound(units: Units) -> np.ndarray:
    """The later units of `Lima-based` or `pro-Western`, which teachers learnt as one word."""
    first = units.edges[:-1]
    kinds, joined = units.chars.kinds.take(first), units.gaps == JOINED
    hyphen = (units.chars.codes.take(first) == ord("-")) & (np.diff(units.edges) == 1)
    hyphen &= joined[:-1] & joined[1:] & ((np.roll(kinds, 1) == LOWER) | (np.roll(kinds, -1) == LOWER))
    return hyphen | np.roll(hyphen, 1)


class TransformerTeacher:
    """`name` is a model on the hub or in a folder, with BIO, BIOES or IO tags and a fast tokenizer."""

    def __init__(self, name: str, device: str = "auto") -> None:
        require("teacher", "transformers")
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.identity, self._device = name, choose_device(device)
        try:
            config = transformers.AutoConfig.from_pretrained(name)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise NertoolError(f"Can't load the teacher {name!r}: {str(error).splitlines()[0]}") from error
        self._limit = min(self._tokenizer.model_max_length, getattr(config, "max_position_embeddings", 512))
        tags = [config.id2label[index] for index in range(config.num_labels)]
        names = [tag[2:] if tag[1:2] in ("-", "_") else tag for tag in tags]
        self.labels = sorted(set(names) - {"O"})
        self._label_of = np.array([[name == label for label in self.labels] for name in names], np.float32)
        self._opens = np.array([tag[:2] in ("B-", "B_", "S-", "U-") for tag in tags])[:, None]

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForTokenClassification

        dtype = torch.bfloat16 if has_fast_bfloat16(self._device) else torch.float32
        return AutoModelForTokenClassification.from_pretrained(self.identity).to(self._device, dtype).eval()

    def _piece_probabilities(self, texts: Sequence[str]) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """For each text, the span and the tag probabilities of each word piece."""
        encoded = self._tokenizer(
            list(texts), truncation=True, max_length=self._limit, return_offsets_mapping=True
        )
        lengths = np.array([len(ids) for ids in encoded["input_ids"]])
        probabilities: list[np.ndarray] = [np.empty(0)] * len(texts)
        for group in by_length(lengths, _BATCH_PIECES, waste=2):
            batch = self._tokenizer.pad(
                {"input_ids": [encoded["input_ids"][index] for index in group]}, return_tensors="pt"
            )
            with torch.inference_mode():
                found = self._model(**batch.to(self._device)).logits.float().softmax(-1).cpu().numpy()
            for index, row in zip(group, found, strict=True):
                probabilities[index] = row[: lengths[index]]
        return [np.array(spans) for spans in encoded["offset_mapping"]], probabilities

    def marginals(self, texts: Sequence[str], units: Units) -> np.ndarray:
        """Each unit takes the opinion on its first word piece."""
        plain = np.full(units.origins[-1] + len(texts[-1]), ord(" "), np.uint32)
        plain[units.chars.starts] = units.chars.codes
        joined = plain.tobytes().decode("utf-32-le", "replace")
        spans, probabilities = self._piece_probabilities(
            [joined[origin : origin + len(text)] for origin, text in zip(units.origins, texts, strict=True)]
        )
        joined_spans = np.concatenate(
            [some + origin for some, origin in zip(spans, units.origins, strict=True)]
        )
        real = joined_spans[:, 1] > joined_spans[:, 0]
        pieces = joined_spans[real]
        piece = owners(pieces[:, 0], units.starts).clip(min=0)
        piece = np.maximum.accumulate(np.where(_continues_compound(units), 0, piece))
        tags = np.concatenate(probabilities)[real][piece]
        opens, inside = tags @ (self._label_of * self._opens), tags @ (self._label_of * ~self._opens)
        same_piece = np.append(False, np.diff(piece) == 0)[:, None]
        opens, inside = opens * ~same_piece, inside + opens * same_piece
        return marginals_from_bio(opens, inside, units.bounds, Scheme(self.labels))
