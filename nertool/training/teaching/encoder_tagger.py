"""A Hugging Face encoder under a small tagger of nertool's own units, so an entity may end inside a piece."""

from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from nertool.crf.batches import padded_indices
from nertool.crf.scheme import Scheme
from nertool.errors import NertoolError
from nertool.features.splitter import Splitter
from nertool.nn.devices import has_fast_bfloat16, reduced_precision
from nertool.nn.hugging_face import load_pretrained, piece_limit
from nertool.nn.ops import TensorOps
from nertool.scores import Scores
from nertool.tagging.config import Reference
from nertool.tagging.recogniser import BatchScorer, Recogniser
from nertool.text.arrays import owners
from nertool.text.kinds import JOINED
from nertool.text.units import Units
from nertool.workspace import Config

_HEAD = "head.safetensors"
_WIDTH, _CHARACTER_ROWS, _PLACES = 192, 16_384, 4
_BATCH_UNITS = 1500  # an encoder is quickest on a CPU while its batch fits the cache


class TeacherConfig(Config, frozen=True, kw_only=True):
    KIND: ClassVar[str] = "teacher"
    PLURAL: ClassVar[str] = "teachers"
    FORMAT: ClassVar[int] = 1

    encoder: str
    corpus: Reference
    digest: str = ""
    """Of its weights."""
    scores: list[Scores] = []
    """On each validation set."""


class _Head(nn.Module):
    """Each unit has its word piece's vector, its own character's and its place in the piece."""

    def __init__(self, encoder_width: int, tags: int) -> None:
        super().__init__()
        self.piece = nn.Linear(encoder_width, _WIDTH)
        self.character, self.place = nn.Embedding(_CHARACTER_ROWS, 32), nn.Embedding(2 * _PLACES**2, 32)
        self.cells = nn.ModuleList(nn.LSTM(_WIDTH + 64, _WIDTH // 2) for _ in range(2))
        self.dropout, self.output = nn.Dropout(0.1), nn.Linear(2 * _WIDTH, tags)
        self.transitions = nn.Parameter(torch.zeros(tags, tags))

    def forward(self, pieces: Tensor, characters: Tensor, places: Tensor, lengths: Tensor) -> Tensor:
        own, ops = self.piece(self.dropout(pieces)), TensorOps(lengths)
        values = torch.cat([own, self.character(characters).to(own), self.place(places).to(own)], dim=-1)
        (backwards,) = ops.reverse([self.cells[1](ops.reverse([values])[0])[0]])
        return self.output(
            self.dropout(torch.cat([own, self.cells[0](values)[0], backwards], dim=-1))
        ).float()


class EncoderTagger(nn.Module):
    def __init__(self, name: str, config: TeacherConfig, layers: int | None = None) -> None:
        super().__init__()
        self.config, self.scheme = config, Scheme(config.labels)
        self.splitter = Splitter(config.lang, config.unit)
        self.tokenizer: Any = load_pretrained("AutoTokenizer", name)
        depth = load_pretrained("AutoConfig", name).num_hidden_layers
        if layers and layers > depth:
            raise NertoolError(f"--layers is {layers}, and {name} has only {depth}.")
        self.encoder: Any = load_pretrained("AutoModel", name, num_hidden_layers=layers or depth).float()
        self.head = _Head(self.encoder.config.hidden_size, len(self.scheme))
        self._frozen: list[nn.Module] = []

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> Self:
        tagger = cls(str(folder), TeacherConfig.read(folder))
        tagger.head.load_state_dict(load_file(folder / _HEAD))
        tagger.encoder.to(torch.bfloat16 if has_fast_bfloat16(device) else torch.float32)
        return tagger.to(device).eval()

    def save(self, folder: Path) -> None:
        """The encoder is halved in size, and can't be trained further."""
        self.encoder.to(torch.bfloat16).save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_file(self.head.state_dict(), folder / _HEAD)

    def freeze(self, count: int) -> None:
        """Fix the word embeddings and the first layers."""
        self._frozen = [self.encoder.get_input_embeddings(), *self._layers()[:count]]
        if count and hasattr(self.encoder, "embeddings"):  # so no gradient passes the frozen layers
            self._frozen.append(self.encoder.embeddings)
        for module in self._frozen:
            module.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        """Frozen layers have no dropout, which on a CPU takes a fifth of their time."""
        super().train(mode)
        for module in self._frozen:
            module.eval()
        return self

    def _layers(self) -> list[nn.Module]:
        count = self.encoder.config.num_hidden_layers
        return next(
            (list(m) for m in self.encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == count), []
        )

    def transitions(self) -> np.ndarray:
        return np.where(self.scheme.legal, self.head.transitions.detach().cpu().numpy(), -np.inf)

    def forward(self, units: Units, first: np.ndarray, lengths: np.ndarray) -> Tensor:
        """Tag scores, [time, batch, tag], of the sentences that start at the units `first`."""
        sentences = [
            _spelt(units, start, start + length) for start, length in zip(first, lengths, strict=True)
        ]
        encoded = self.tokenizer(
            [text for text, _ in sentences],
            padding=True,
            truncation=True,
            max_length=piece_limit(self.tokenizer, self.encoder.config),
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        pieces, places = np.zeros((2, lengths.max(), len(first)), np.int64)
        for row, (offsets, (_, starts)) in enumerate(
            zip(encoded.pop("offset_mapping").numpy(), sentences, strict=True)
        ):
            real = np.append(0, (offsets[:, 1] > offsets[:, 0]).nonzero()[0])
            own = real[owners(offsets[real, 0], starts)]
            before, after = starts - offsets[own, 0], offsets[own, 1] - starts - 1
            pieces[: len(own), row] = own
            places[: len(own), row] = before.clip(0, _PLACES - 1) * _PLACES + after.clip(0, _PLACES - 1)
        at = padded_indices(first, lengths)
        places = 2 * places + (units.gaps[at] != JOINED)
        characters = (
            units.chars.codes[units.edges[at].clip(max=len(units.chars.codes) - 1)] % _CHARACTER_ROWS
        ).astype(np.int64)
        device = self.head.transitions.device
        pieces_at, *others = (
            torch.from_numpy(each).to(device) for each in (pieces, characters, places, lengths)
        )
        with reduced_precision(device):
            vectors = self.encoder(**encoded.to(device)).last_hidden_state
            return self.head(vectors[torch.arange(len(first), device=device), pieces_at], *others)

    def recogniser(self) -> Recogniser:
        def scorer(units: Units) -> BatchScorer:
            def score(first: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, None]:
                with torch.no_grad():
                    return self.eval()(units, first, lengths).cpu().numpy(), None

            return score

        return Recogniser(self.splitter, scorer, self.scheme, self.transitions(), batch_places=_BATCH_UNITS)


def _spelt(units: Units, first: int, last: int) -> tuple[str, np.ndarray]:
    """Some units as normalised text with single spaces, and where each starts in it."""
    edges = units.edges[first : last + 1]
    spaced = (units.gaps[first + 1 : last] != JOINED).nonzero()[0] + 1
    codes = np.insert(units.chars.codes[edges[0] : edges[-1]], edges[spaced] - edges[0], ord(" "))
    starts = edges[:-1] - edges[0] + spaced.searchsorted(np.arange(last - first), side="right")
    return codes.tobytes().decode("utf-32-le", "replace"), starts
