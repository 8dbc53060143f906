"""Training speed of every network, against a packed `nn.LSTM` with pytorch-crf.

Both train on the start of CoNLL03, on one thread, and count the same tokens per second of wall time.
nertool's figure is the second epoch's in the model's history, which leaves out validation and export. The
batch size is the one that the recipe chooses for all of CoNLL03.

The baseline has the input width of nertool's cell, its hidden units, directions and tags, and the same mean
number of sentences in a batch. It has none of nertool's other layers, nor SCRN's context units, and uses
plain SGD with sparse embeddings. As is usual, its batches are shuffled and it computes in float32. nertool
batches by length, and its default recipe computes in bfloat16 where the processor has it.
"""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from benchmarks.bench import CONLL_TRAIN, Bench
from benchmarks.lstm_baseline import Sizes, tokens_per_second
from benchmarks.processes import nertool, run
from benchmarks.results import Row, Table
from nertool.crf.batches import by_length
from nertool.document import Document
from nertool.formats.writing import write_documents
from nertool.nn.devices import torch_threads
from nertool.tagging.choosing import open_model
from nertool.tagging.model import Model
from nertool.training.examples import annotate
from nertool.training.recipes.default import Recipe
from nertool.training.recipes.paper import PaperRecipe
from nertool.training.train import train
from nertool.training.train_settings import TrainSettings
from nertool.variants import VARIANTS
from nertool.workspace import Workspace

_SENTENCES = {"default": 3000, "paper": 1000}
_HELD_OUT = 30


def _prepare(documents: list[Document], held_out: list[Document], name: str, folder: Path) -> None:
    files = [folder / f"{name}-{split}.conll" for split in ("train", "valid", "test")]
    for file, some in zip(files, (documents, held_out[::2], held_out[1::2]), strict=True):
        file.write_bytes(write_documents(some, "conll"))
    run(
        nertool(
            "prepare", files[0], "--valid", files[1], "--test", files[2], "--name", name, "--workdir", folder
        )
    )


def _sizes(model: Model, documents: list[Document]) -> tuple[Sizes, tuple[int, ...]]:
    """The baseline that matches a model, and the lengths of the sentences as the model cuts them."""
    shape, schedule, recogniser = model.config.architecture, model.config.schedule, model.recogniser
    assert shape and schedule
    lengths = np.diff(annotate(documents, recogniser.splitter, model.labels).starts.nonzero()[0])
    batch = round(len(lengths) / len(list(by_length(lengths, schedule.batch_size))))
    width = shape.projection or shape.window * len(model.featuriser.scaling()[0])
    directions = 1 + VARIANTS[shape.variant].bidirectional
    return Sizes(width, shape.hidden, directions, len(recogniser.scheme), batch), tuple(lengths.tolist())


def _rows(bench: Bench, recipe: Literal["default", "paper"], variants: list[str], folder: Path) -> list[Row]:
    corpus, workspace, rows = bench.corpus(CONLL_TRAIN), Workspace(folder), list[Row]()
    documents, baseline = corpus[: bench.scaled(_SENTENCES[recipe])], cache(tokens_per_second)
    _prepare(documents, documents[:_HELD_OUT], recipe, folder)
    tokens = sum(len(document.tokens or ()) for document in corpus)
    size = (PaperRecipe() if recipe == "paper" else Recipe()).schedule(tokens, len(corpus)).batch_size
    for name in variants:
        settings = TrainSettings(
            model=name, data=recipe, recipe=recipe, batch_size=size, epochs=2, device="cpu", threads=1
        )
        model = open_model(train(settings, workspace), "en", workspace)
        epoch = model.config.history[-1]
        sizes, lengths = _sizes(model, documents)
        with torch_threads(1):
            ours, theirs = epoch.units / epoch.seconds, baseline(sizes, lengths)
        rows.append(
            {
                "Model": f"`{name}`",
                "Input": sizes.input,
                "Hidden": f"{sizes.directions} x {sizes.hidden}",
                "Sentences a batch": sizes.batch,
                "Tokens/s": ours,
                "Baseline's tokens/s": theirs,
                "Ratio": ours / theirs,
            }
        )
    return rows


def measure(bench: Bench) -> list[Table]:
    networks = [name for name, variant in VARIANTS.items() if variant.cell]
    with bench.scratch() as folder:
        return [
            Table("The default recipe", _rows(bench, "default", ["bi-lstm-crf"], Path(folder))),
            Table("The paper's recipe", _rows(bench, "paper", networks, Path(folder))),
        ]
