import json
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from nertool.crf.scheme import BOUNDARIES
from nertool.document import Document, Entity
from nertool.features.splitter import Splitter
from nertool.tagging.recogniser import Recogniser, SpanHead
from nertool.text.batch import Batch
from nertool.training.context_weights import fit_context

LABELS = ["LOC", "PER"]
LEGAL = np.where(BOUNDARIES.legal, 0, -np.inf)


def capitals_recogniser(context):
    """Finds runs of capitalised words. Two words are surely a person, and one is more likely a place."""

    def scorer(units):
        upper = units.chars.codes[units.edges[:-1]]
        edges = np.diff(np.r_[0, (upper >= ord("A")) & (upper <= ord("Z")), 0])
        first, last = (edges == 1).nonzero()[0], (edges == -1).nonzero()[0]
        scores = 20.0 * np.eye(5)[BOUNDARIES.encode(len(units) + 1, first, last, first * 0)]
        return lambda first, lengths: (
            scores[(first + np.arange(lengths.max())[:, None]).clip(max=len(units))],
            None,
        )

    def typer(states, rows, starts, ends):
        return np.where((ends - starts > 1)[:, None], [0.0, 6.0], [0.5, 0.0])

    return Recogniser(
        Splitter("en", "word"), scorer, BOUNDARIES, LEGAL, head=SpanHead(LABELS, typer, context)
    )


def labels_of(documents):
    return capitals_recogniser(np.full((3, 2), 2.0)).find(Batch.of(documents)).labels.tolist()


def test_a_surname_follows_the_full_name_in_its_own_document_only():
    full, short = "we met Ida Welk there.", "then Welk left, with Oslo far."
    assert labels_of([Document(f"{full}\n\n{short}")]) == ["PER", "PER", "LOC"]
    assert labels_of([Document(full, group="a"), Document(short, group="a")]) == ["PER", "PER", "LOC"]
    assert labels_of([Document(full, group="a"), Document(short, group="b")]) == ["PER", "LOC", "LOC"]
    assert labels_of([Document(full), Document(short)]) == ["PER", "LOC", "LOC"]


@pytest.mark.parametrize(("label", "follows"), [("PER", True), ("LOC", False)])
def test_the_weights_are_learnt_from_what_documents_do(label, follows):
    entities = [Entity("Ida Welk", "PER", 3, 11), Entity("Welk", label, 16, 20)]
    documents = [Document("we Ida Welk and Welk", entities)] * 30
    weights = fit_context(capitals_recogniser(None), documents, [])
    found = capitals_recogniser(weights).find(Batch.of(documents[:1]))
    assert found.labels.tolist() == ["PER", label]
    assert (weights[1, 1] > 2) == follows


@pytest.mark.parametrize("seed", range(5))
def test_a_score_is_the_probability_of_the_span_over_all_paths_times_that_of_its_label(seed):
    rng = np.random.default_rng(seed)
    scores, types = rng.normal(0, 2, (5, 1, 5)), rng.normal(0, 1, (5, 6, 2))
    transitions = LEGAL + rng.normal(0, 1, (5, 5))
    head = SpanHead(LABELS, lambda states, rows, starts, ends: types[starts, ends])
    recogniser = Recogniser(
        Splitter("en", "word"),
        lambda units: lambda *_: (scores.copy(), None),
        BOUNDARIES,
        transitions,
        1.5,
        head,
    )
    wanted, total = np.zeros((5, 6)), 0
    for path in map(np.array, product(range(5), repeat=5)):
        moves = transitions[np.r_[0, path], np.r_[path, 0]].sum()
        total += (weight := np.exp((scores[np.arange(5), 0, path].sum() + moves) / 1.5))
        wanted[BOUNDARIES.decode(path)[:2]] += weight
    by_label = np.exp(types / 1.5) / np.exp(types / 1.5).sum(axis=2, keepdims=True)
    wanted = wanted[:, :, None] / total * by_label

    batch = Batch.of_texts(["a b c d e"])
    for spans in (recogniser.find(batch), candidates := recogniser.candidates(batch, 0.01)):
        numbers = [LABELS.index(label) for label in spans.labels]
        np.testing.assert_allclose(
            spans.scores, wanted[spans.starts // 2, spans.ends // 2 + 1, numbers], 1e-5
        )
    assert len(candidates.starts) == (wanted >= 0.01).sum() > 0


@pytest.mark.parametrize(
    ("span", "place", "given"),
    [
        (0.7, 0.9, ["LOC"]),
        (0.7, 0.6, []),
        (0.55, 0.8, []),
        (0.95, 0.51, ["LOC"]),
        (0.7, 0.4, [LABELS[1]]),
        (0.55, 0.4, []),
    ],
)
def test_a_guess_under_its_labels_least_score_is_left_out_unless_it_is_surely_an_entity(span, place, given):
    scores = np.log([[[1 - span, 1, 1, 1, span]]])  # one word can only be O or S
    head = SpanHead(LABELS, lambda *_: np.log([[place, 1 - place]]), min_scores=np.array([0.5, 0.35]))
    recogniser = Recogniser(
        Splitter("en", "word"), lambda _: lambda *_: (scores.copy(), None), BOUNDARIES, LEGAL, head=head
    )
    batch = Batch.of_texts(["Oslo"])
    assert recogniser.find(batch).labels.tolist() == given
    assert recogniser.find(batch, doubtful=True).scores == pytest.approx([span * max(place, 1 - place)])


def test_a_column_file_is_tagged_by_article_as_a_text_would_be(tmp_path):
    def tagged(name, text):
        (tmp_path / name).write_text(text)
        command = [sys.executable, "-m", "nertool", "tag", name, "--model", "builtin"]
        lines = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.splitlines()
        return [json.loads(line)["entities"] for line in lines]

    full, short = "The singer Ida Welkin arrived .", "Nobody saw Welkin again ."
    marker, rows = "-DOCSTART- O\n\n", [" O\n".join(each.split()) + " O\n\n" for each in (full, short)]
    _, together, alone = tagged("a.conll", marker + "".join(rows) + marker + rows[1])
    whole, sentence = tagged("a.txt", f"{full} {short}\n{short}\n")
    assert together[0]["score"] == whole[-1]["score"] != alone[0]["score"] == sentence[0]["score"]
