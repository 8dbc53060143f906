"""The usual BiLSTM-CRF, to time training against: a packed `nn.LSTM` under pytorch-crf."""

import time
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torchcrf import CRF

_VOCABULARY = 20_000
_WARM_UP_BATCHES = 2


class Sizes(NamedTuple):
    input: int
    hidden: int
    directions: int
    tags: int
    batch: int
    """In sentences."""


class LstmCrf(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.embedding = nn.Embedding(_VOCABULARY, sizes.input, sparse=True)
        self.dropout = nn.Dropout(0.3)
        self.lstm = nn.LSTM(sizes.input, sizes.hidden, bidirectional=sizes.directions == 2)
        self.output = nn.Linear(sizes.hidden * sizes.directions, sizes.tags)
        self.crf = CRF(sizes.tags)

    def forward(self, words: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
        """The loss of [time, batch] words and tags."""
        packed = pack_padded_sequence(self.dropout(self.embedding(words)), lengths, enforce_sorted=False)
        hidden, _ = pad_packed_sequence(self.lstm(packed)[0])
        mask = torch.arange(len(words))[:, None] < lengths
        return -self.crf(self.output(self.dropout(hidden)), tags, mask, reduction="token_mean")


def tokens_per_second(sizes: Sizes, lengths: tuple[int, ...]) -> float:
    """Over a shuffled epoch of sentences of these lengths. Random words and tags cost what real ones do."""
    torch.manual_seed(0)
    model = LstmCrf(sizes)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    batches = []
    for some in torch.tensor(lengths)[torch.randperm(len(lengths))].split(sizes.batch):
        words = pad_sequence([torch.randint(_VOCABULARY, (length,)) for length in some.tolist()])
        batches.append((words, words % sizes.tags, some))
    for some_batches in (batches[:_WARM_UP_BATCHES], batches):
        began = time.perf_counter()
        for batch in some_batches:
            optimiser.zero_grad()
            model(*batch).backward()
            optimiser.step()
    return sum(lengths) / (time.perf_counter() - began)
