"""Fine-tuning with `--from`."""

import random
import re
import subprocess
import sys

import pytest
from msgspec.structs import replace

import nertool
from nertool.corpus.stored import PreparedCorpus
from nertool.tagging.model import Model
from nertool.text.batch import Batch
from nertool.training.networks import network_from
from nertool.training.recipes.fine_tuning import FineTuning

TEXT = "Mei Chen flew to Oslo on day 99."


@pytest.fixture(scope="module")
def base(tmp_path_factory, prepare_toy, eager):
    return nertool.train(workdir=prepare_toy(tmp_path_factory.mktemp("base")), **eager["default"])


def found(folder, text=TEXT):
    return [each[:2] for each in nertool.load(folder)(text).entities]


@pytest.mark.parametrize(("person", "place"), [("PER", "LOC"), ("PS", "LC"), ("PERSON", "LOCATION")])
def test_known_labels_start_where_the_base_ended(base, tmp_path, toy_source, person, place):
    nertool.prepare(toy_source("en", person, place) / "toy.txt", workdir=tmp_path)
    folder = nertool.train(base=base, workdir=tmp_path, epochs=1, learning_rate=1e-9, threads=1)
    assert found(folder) == [("Mei Chen", person), ("Oslo", place)]


def test_a_label_is_added(base, tmp_path, toy_source, eager):
    more = [f"It rained on <Monday:DAY> for {n} hours." for n in range(20)]
    nertool.prepare(toy_source("en", more=more) / "toy.txt", workdir=tmp_path)
    folder = nertool.train(base=base, workdir=tmp_path, **eager["default"])
    assert found(folder) == [("Mei Chen", "PER"), ("Oslo", "LOC")]
    assert found(folder, "It rained on Monday for 99 hours.") == [("Monday", "DAY")]


def test_wholly_new_labels_are_learnt(base, tmp_path, toy_source, eager):
    nertool.prepare(toy_source("en", "PILOT", "PORT") / "toy.txt", workdir=tmp_path)
    assert found(nertool.train(base=base, workdir=tmp_path, **eager["default"])) == [
        ("Mei Chen", "PILOT"),
        ("Oslo", "PORT"),
    ]


def test_labels_that_are_aliases_of_each_other_stay_apart(base):
    model = Model(base)
    corpus = PreparedCorpus.open(base.parent.parent / "corpora" / "toy-en")
    batches = [model.config.splitter.units(Batch.of_texts([TEXT]))]

    def type_weights(labels):
        return network_from(model, FineTuning(), corpus, batches, labels, model.config.schedule).types.weight

    wanted = type_weights(model.labels)
    model.config = replace(model.config, labels=["GPE", "LOC"])
    assert type_weights(["GPE", "LOC"]).equal(wanted)


def test_a_bundled_model_keeps_what_the_new_corpus_never_shows(tmp_path, toy_source):
    nertool.prepare(toy_source("ko") / "toy.txt", workdir=tmp_path)
    folder = nertool.train(base="builtin", epochs=1, threads=1, workdir=tmp_path)
    assert found(folder, "정하준이 인천에서 일한다.") == [("정하준", "PER"), ("인천", "LOC")]


@pytest.mark.parametrize(
    ("lang", "options", "message"),
    [
        ("ko", {}, "language en"),
        ("en", {"hidden": 9}, "hidden 16"),
        ("en", {"model": "gru"}, "model bi-lstm-crf"),
    ],
)
def test_what_the_base_fixes_cannot_be_changed(base, tmp_path, toy_source, lang, options, message):
    nertool.prepare(toy_source(lang) / "toy.txt", workdir=tmp_path)
    with pytest.raises(nertool.NertoolError, match=message):
        nertool.train(base=base, workdir=tmp_path, **options)


def test_the_base_supplies_its_recipe(tmp_path, prepare_toy, toy_source, eager):
    paper = nertool.train(workdir=prepare_toy(tmp_path), **eager["paper"])
    nertool.prepare(toy_source("en") / "toy.txt", workdir=tmp_path)
    folder = nertool.train(base=paper, epochs=1, learning_rate=1e-9, threads=1, workdir=tmp_path)
    assert found(folder) == [("Mei Chen", "PER"), ("Oslo", "LOC")]


TOOLS = ["wrench", "chisel", "mallet", "trowel", "awl", "rasp", "clamp", "spade"]
NEWS = "Helena Vogt of Volkswagen flew to Nairobi with a mallet."


@pytest.fixture
def tools(tmp_path):
    """A corpus whose only names are of one new label."""
    frames = ["Pass me the {}, please.", "She left with a {}.", "A {} lay on the bench.", "Who took my {}?"]
    lines = [frame.format(f"<{tool}:TOOL>") for frame in frames for tool in TOOLS]
    (tmp_path / "tools.txt").write_text("\n".join(lines))
    nertool.prepare(tmp_path / "tools.txt", workdir=tmp_path)
    return tmp_path


def test_a_new_label_does_not_swallow_the_names_that_the_base_knows(tools):
    command = [sys.executable, "-m", "nertool", "train", "--from", "builtin", "--out", tools / "model"]
    said = subprocess.run([*command, "--workdir", tools], capture_output=True, text=True, check=True).stderr
    assert found(tools / "model", NEWS) == [("mallet", "TOOL")]
    assert "Its labels: TOOL." in said
    assert re.search("Dropped from its base: .*LOC.*PER", said)


def test_kept_labels_join_the_new_one(tools):
    folder = nertool.train(base="builtin", keep_labels=True, workdir=tools)
    assert found(folder, f"{NEWS} Write to hv@example.org.") == [
        ("Helena Vogt", "PER"),
        ("Volkswagen", "ORG"),
        ("Nairobi", "LOC"),
        ("mallet", "TOOL"),
        ("hv@example.org", "EMAIL"),
    ]


def test_labels_can_only_be_kept_from_a_base(tools):
    with pytest.raises(nertool.NertoolError, match="needs --from"):
        nertool.train(keep_labels=True, workdir=tools)


def test_new_words_and_name_lists_leave_the_base_as_it_was_until_they_are_learnt(base, tmp_path, toy_source):
    source = toy_source("en", more=["<Zed Quux:PER> abseiled into <Ulm:LOC>."] * 3)
    (tmp_path / "sports.txt").write_text("abseiled\n")
    nertool.prepare(source / "toy.txt", gazetteers=tmp_path / "sports.txt", workdir=tmp_path)
    folder = nertool.train(base=base, epochs=1, learning_rate=1e-9, threads=1, workdir=tmp_path)
    old, new = (Model(each) for each in (base, folder))
    assert len(new.featuriser.tables["lower"].keys) > len(old.featuriser.tables["lower"].keys)
    new.recogniser.temperature = old.recogniser.temperature
    before, after = (each.recogniser.candidates(Batch.of_texts([TEXT]), 0.3) for each in (old, new))
    assert after.labels.tolist() == before.labels.tolist() == ["PER", "LOC"]
    assert after.scores == pytest.approx(before.scores, abs=0.03)


@pytest.mark.parametrize("start", [None, "builtin"])
def test_lists_of_any_type_decide_words_that_only_they_tell_apart(tmp_path, eager, start):
    rng, kinds = random.Random(0), ["ALLOY", "DYE", "FERN", "GLUE", "RESIN"]
    names = {kind: ["".join(rng.choices("bdgklmnprsaeiou", k=7)) for _ in range(45)] for kind in kinds}
    (tmp_path / "lists").mkdir()
    for kind, some in names.items():
        (tmp_path / "lists" / f"{kind.lower()}s.txt").write_text("\n".join(some))
    lines = [f"We ordered more <{name}:{kind}> again." for kind in kinds for name in names[kind][:40]]
    (tmp_path / "orders.txt").write_text("\n".join(lines))
    nertool.prepare(tmp_path / "orders.txt", gazetteers=tmp_path / "lists", workdir=tmp_path)
    folder = nertool.train(
        workdir=tmp_path, **({"base": start} if start else eager["default"] | {"epochs": 15})
    )
    unseen = [(name, kind) for kind in kinds for name in names[kind][40:]]
    right = sum(found(folder, f"We ordered more {name} again.") == [(name, kind)] for name, kind in unseen)
    assert right >= 22  # of 25; chance gives 5
