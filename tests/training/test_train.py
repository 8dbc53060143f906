import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import nertool
from nertool.features.tables import read_arrays
from nertool.variants import VARIANTS

SENTENCES = {
    "en": ("Mei Chen flew to Oslo on day 99.", [("Mei Chen", "PER", 0, 8), ("Oslo", "LOC", 17, 21)]),
    "ko": ("이서아가 대전에서 99번 일한다.", [("이서아", "PER", 0, 3), ("대전", "LOC", 5, 7)]),
}
each_recipe = pytest.mark.parametrize("recipe", ["default", "paper"])


@pytest.fixture(scope="module")
def workdir(tmp_path_factory, prepare_toy):
    return prepare_toy(prepare_toy(tmp_path_factory.mktemp("work"), "ko"), "en")


def about(folder):
    return json.loads((folder / "model.json").read_text())


def tagged(folder, text):
    return [each[:4] for each in nertool.load(folder)(text).entities]


@each_recipe
@pytest.mark.parametrize("lang", SENTENCES)
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_learns_evaluates_and_tags(workdir, eager, variant, lang, recipe):
    options = {"recipe": recipe} if variant == "crf" else eager[recipe] | {"epochs": 6 if lang == "en" else 4}
    folder = nertool.train(variant, lang=lang, workdir=workdir, **options)
    assert about(folder)["variant"] == variant
    assert nertool.evaluate(model=folder, workdir=workdir).scores.micro.f1 > 80
    text, entities = SENTENCES[lang]
    assert tagged(folder, text) == entities
    tagger, lines = nertool.load(folder), [text, "", "\ud800😀", text[:5], text * 30, "\u200b"]
    assert tagger.tag(lines) == list(map(tagger, lines))


@pytest.mark.parametrize(
    ("variant", "recipe"), [("bi-lstm-crf", "default"), ("scrn", "paper"), ("crf", "default")]
)
def test_the_same_seed_gives_the_same_files(workdir, tiny, variant, recipe):
    def files(seed):
        sizes = {} if variant == "crf" else tiny
        folder = nertool.train(variant, lang="en", recipe=recipe, seed=seed, workdir=workdir, **sizes)
        return {name: (folder / name).read_bytes() for name in about(folder)["files"]}

    first = files(1)
    assert files(1) == first
    assert variant == "crf" or files(2)["network.onnx"] != first["network.onnx"]


def test_a_span_that_ends_inside_a_token_is_learnt(tmp_path, eager):
    cities = ["Lima", "Oslo", "Cairo", "Leeds"] * 10
    spans = [{"start": 2, "end": 2 + len(city), "label": "LOC"} for city in cities]
    texts = [f"A {city}-based firm hired {n} staff" for n, city in enumerate(cities)]
    records = [
        json.dumps({"text": text, "entities": [span]}) for text, span in zip(texts, spans, strict=True)
    ]
    (tmp_path / "firms.jsonl").write_text("\n".join(records))
    nertool.prepare(tmp_path / "firms.jsonl", workdir=tmp_path)
    folder = nertool.train(workdir=tmp_path, **eager["default"])
    assert tagged(folder, "A Oslo-based firm hired 77 staff") == [("Oslo", "LOC", 2, 6)]


@pytest.mark.parametrize("batch_size", [64, 10_000], ids=["midway", "in the last step"])
@each_recipe
def test_a_run_that_diverges_gives_a_message_and_no_model(workdir, tmp_path, tiny, recipe, batch_size):
    wild = tiny | {"learning_rate": 1e30, "batch_size": batch_size, "epochs": 1, "projection": 0}
    with pytest.raises(nertool.NertoolError, match=r"finite.*--learning-rate"):
        nertool.train(lang="en", recipe=recipe, out=tmp_path / "model", workdir=workdir, **wild)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "bert"}, "--model can't be 'bert'.*scrn-crf"),
        ({"hidden": 0}, "--hidden can't be 0"),
        ({"window": 4}, "--window must be odd"),
        ({"dropout": 1}, "--dropout can't be"),
        ({"learning_rate": float("nan")}, "--learning-rate can't be"),
        ({"model": "gru", "context": 5}, "no context units"),
        ({"model": "crf", "hidden": 5}, "no --hidden"),
        ({"device": "abacus"}, "device 'abacus'"),
        ({"data": "toy-ko", "lang": "en"}, "is in ko"),
        ({"data": "lost"}, "No corpus 'lost'"),
    ],
)
def test_wrong_options_are_refused(workdir, options, message):
    with pytest.raises(nertool.NertoolError, match=message):
        nertool.train(workdir=workdir, **options)


def test_training_before_preparing_says_what_to_do(tmp_path):
    with pytest.raises(nertool.NertoolError, match="nertool prepare"):
        nertool.train(workdir=tmp_path)


def test_the_last_model_becomes_the_default_and_earlier_ones_stay(tmp_path, prepare_toy, tiny, eager):
    prepare_toy(tmp_path, valid=0.25)
    first, second = (nertool.train(workdir=tmp_path, **eager["default"]) for _ in range(2))
    assert first != second
    assert nertool.load(workdir=tmp_path).models["en"].folder == second
    with pytest.raises(nertool.NertoolError, match="never overwrites"):
        nertool.train(out=first, workdir=tmp_path, **tiny)


def test_the_working_directory_is_never_replaced(workdir, tmp_path, tiny, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(nertool.NertoolError, match="--out"):
        nertool.train(out=".", workdir=workdir, **tiny)


def test_a_model_needs_nothing_outside_its_folder(tmp_path, prepare_toy, eager):
    folder = nertool.train(workdir=prepare_toy(tmp_path / "work"), **eager["default"])
    wanted = nertool.load(folder)(SENTENCES["en"][0])
    moved = folder.rename(tmp_path / "moved")
    shutil.rmtree(tmp_path / "work")
    assert nertool.load(moved)(wanted.text) == wanted
    assert wanted.entities
    assert {path.suffix for path in moved.iterdir()} == {".json", ".onnx", ".safetensors"}
    assert about(moved)["shared_tables"] == {}


def test_the_best_epoch_is_kept(workdir, tiny, monkeypatch):
    """The paper's rate does not depend on the number of epochs, so a shorter run ends at the same weights."""

    def weights(scores):
        monkeypatch.setattr("nertool.training.validation.Validation.f1", lambda *_: scores.pop(0))
        folder = nertool.train(lang="en", recipe="paper", workdir=workdir, **tiny | {"epochs": len(scores)})
        return read_arrays(folder / "weights.safetensors")[0]["output.weight"]

    best = weights([50.0, 60.0])
    assert np.array_equal(weights([50.0, 60.0, 55.0]), best)
    assert not np.array_equal(weights([50.0, 60.0, 65.0]), best)


MORPHEME_RUN = """
import json, sys, nertool
folder, text, runs = sys.argv[1:]
nertool.prepare(f"{folder}/toy.txt", unit="morpheme", embeddings=f"{folder}/vectors.txt",
                gazetteers=f"{folder}/lists", workdir=folder)
for options in json.loads(runs):
    model = nertool.train(workdir=folder, **options)
    result = nertool.evaluate(workdir=folder)
    assert min(result.scores.micro.f1, (result.raw or result.scores).micro.f1) > 80
    blank, found = nertool.load(model).tag([" ", text])
    print([each[:4] for each in blank.entities + found.entities])
"""


@pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
def test_morpheme_models_tag_raw_text(toy_source, eager):
    """In a process of its own, since one that has started Java can no longer fork safely."""
    text, runs = "  박지수가 부산에서 99번 일한다.😀", json.dumps([*eager.values(), {"model": "crf"}])
    command = [sys.executable, "-c", MORPHEME_RUN, toy_source("ko"), text, runs]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stdout.splitlines() == [str([("박지수", "PER", 2, 5), ("부산", "LOC", 7, 9)])] * 3, (
        done.stderr
    )
