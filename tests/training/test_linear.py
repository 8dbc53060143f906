from itertools import pairwise

import numpy as np
import pycrfsuite
import pytest

import nertool
from nertool.tagging.linear import neighbours
from nertool.tagging.model import Model
from nertool.text.batch import Batch
from nertool.training import linear

ROWS = [
    "Ana NNP B-PER|Ruiz NNP I-PER|left VBD O|Lima NNP B-LOC",
    "in IN O|Oslo NNP B-LOC|we PRP O|met VBD O|Omar NNP B-PER",
    "Lima NNP B-PER|left VBD O|New NNP B-LOC|York NNP I-LOC|. . O",
]


def test_stored_weights_give_crfsuites_own_probabilities(tmp_path, monkeypatch):
    (corpus := tmp_path / "corpus.conll").write_text("\n\n".join(ROWS * 3).replace("|", "\n"))
    (tmp_path / "person.txt").write_text("Omar\n")
    (vectors := tmp_path / "v.txt").write_text("ana 1 0\nomar 0.9 0.1\nlima 0 1\noslo 0.1 0.8\nleft -1 0\n")
    (valid := tmp_path / "valid.conll").write_text(ROWS[0].replace("|", "\n"))
    nertool.prepare(
        corpus, valid=valid, test=0, embeddings=vectors, gazetteers=tmp_path / "person.txt", workdir=tmp_path
    )
    fit = pycrfsuite.Trainer.train

    class Keeping(pycrfsuite.Trainer):
        def train(self, path):
            fit(self, path)
            fit(self, str(tmp_path / "kept"))

    monkeypatch.setattr(pycrfsuite, "Trainer", Keeping)
    recogniser = Model(nertool.train("crf", recipe="paper", workdir=tmp_path)).recogniser

    texts = ["Omar left New York", "we met Ruiz in Quito", "Lima"]
    units = recogniser.splitter.units(Batch.of_texts(texts))
    values, vectors = recogniser.scorer.features(units)
    assert values[-1, 0] == values[-1, 2] != values[-1, 1]  # the learnt parts of speech: NNP VBD NNP
    items = list(linear._items(values, vectors, neighbours(units.bounds)))
    ((batch, lattice, _),) = recogniser.lattices(Batch.of_texts(texts), units)
    peer = pycrfsuite.Tagger()
    peer.open(str(tmp_path / "kept"))
    for first, last in pairwise(units.bounds):
        peer.set(items[first:last])
        theirs = [[peer.marginal(str(tag), step) for tag in range(5)] for step in range(last - first)]
        ours = lattice.marginals()[: last - first, list(batch.first).index(first)]
        assert ours == pytest.approx(np.array(theirs), abs=0.003)
