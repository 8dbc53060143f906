"""Which model is used, and what training keeps."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
import torch

import nertool

QUICK = {"hidden": 16, "epochs": 8, "batch_size": 64, "dropout": 0, "hidden_dropout": 0, "threads": 1}


def default():
    return nertool.load().models["en"].name


def test_a_model_judged_on_a_handful_of_entities_is_not_the_default_until_chosen(sh, write, trips):
    nertool.prepare(write("x.txt", trips(size=12)))
    said = sh("nertool train --model crf").stderr
    assert "still uses builtin for English, and not this model: it was validated on only 2 entities" in said
    assert default() == "builtin"
    sh("nertool use x-crf")
    assert default() == "x-crf"
    sh("nertool use builtin")
    assert default() == "builtin"


def test_a_model_that_scores_badly_is_not_the_default(write, trips):
    nertool.prepare(write("x.txt", trips()), valid=write("other.txt", trips("LOC", "PER")), test=0)
    nertool.train("crf", epochs=20)
    assert default() == "builtin"


def test_a_flipped_byte_anywhere_in_a_model_is_refused(small_model):
    folder = Path(shutil.copytree(small_model, "model"))
    for path in sorted(folder.iterdir()):
        content = path.read_bytes()
        at = content.index(b'"temperature": ') + 17 if path.suffix == ".json" else len(content) - 9
        path.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        with pytest.raises(nertool.NertoolError, match=f"{path.name} is missing, cut short or changed"):
            nertool.load(folder)("Ana Ruiz")
        path.write_bytes(content)


@pytest.mark.parametrize("description", [None, "[]", '{"format": 1}', "\0"])
def test_a_stray_folder_in_the_workspace_is_skipped_with_a_note(sh, write, folder, description):
    (folder / "nertool-work/models/stray").mkdir(parents=True)
    write(f"nertool-work/models/stray/{'model.json' if description else 'notes.txt'}", description or "Hi")
    for command in ("echo Maria Lopez | nertool tag", "nertool list"):
        assert sh(command).stderr.count("Skipped: nertool-work/models/stray") == 1


def test_fine_tuning_keeps_the_paper_s_recipe_through_two_generations(write, trips):
    nertool.prepare(write("x.txt", trips()))
    model = nertool.train("gru-crf", recipe="paper", activation="tanh", learning_rate=0.03, **QUICK)
    for _ in range(2):
        model = nertool.train(base=model, epochs=1, threads=1)
    assert json.loads((model / "model.json").read_text())["schedule"]["learning_rate"] == 0.1
    assert nertool.evaluate(model=model).scores.micro.f1 > 90


def test_text_that_the_base_learnt_is_noted_as_a_leak(write, trips):
    nertool.prepare(write("first.txt", trips()))
    base = nertool.train(projection=16, **QUICK)
    nertool.prepare(write("second.txt", trips().replace("flew", "drove")))
    model = nertool.train(base=base, epochs=1, threads=1)
    assert "in the training data too" in " ".join(nertool.evaluate("first.txt", model=model).notes)


def test_entities_longer_than_a_window_are_found_whole(write):
    title = " ".join(["Alpha", "Beta", "Gamma", "Delta"] * 50)
    nertool.prepare(write("x.txt", "".join(f"clause {n} cites <{title}:TITLE> today\n" for n in range(20))))
    model = nertool.train("senna", projection=16, learning_rate=0.02, **QUICK)
    assert [entity.text for entity in nertool.load(model)(f"clause 77 cites {title} today").entities] == [
        title
    ]


def test_many_labels_take_the_usual_memory(write, peak_megabytes):
    nertool.prepare(write("x.txt", "".join(f"we met <Kel{n}:T{n % 100}> today\n" for n in range(300))))
    model = nertool.train(hidden=8, projection=8, epochs=1, threads=1)
    write("short.txt", "".join(f"with Kel{n} today\n" for n in range(3000)))
    assert peak_megabytes("tag", "short.txt", "--model", model) < 300


def test_an_excluded_sentence_is_left_out_of_the_training_split_too(sh, write, trips):
    nertool.prepare(write("x.txt", trips()), valid=write("v.txt", "<Ana:PER> saw <Lima:LOC>\n"), test=0)
    write("raw.txt", "Maria Lopez flew to London.\n"), write("test.txt", trips(size=7))
    said = sh("nertool distill raw.txt --teacher builtin --exclude test.txt --hidden 4 --epochs 1").stderr
    assert "x: 90 records, of which 7 are held out." in said
    assert nertool.load("x-distilled").models["en"].labels == ["LOC", "PER"]


@pytest.mark.parametrize(
    "quota",
    [{"cpu.max": "50000 100000"}, {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}],
)
def test_torch_keeps_to_a_container_s_quota(write, trips, folder, monkeypatch, quota):
    (folder / "cpu").mkdir()
    for name, content in quota.items():
        write(name, content)
    monkeypatch.setattr("nertool.cores._CGROUP", folder)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    monkeypatch.setattr(torch, "set_num_threads", (asked := []).append)
    nertool.prepare(write("x.txt", trips()))
    nertool.train(hidden=4, projection=4, epochs=1, batch_size=2000)
    assert asked[0] == 1


def test_a_device_that_cannot_train_is_refused(write, trips):
    nertool.prepare(write("x.txt", trips()))
    with pytest.raises(nertool.NertoolError, match="device 'mps'"):
        nertool.train(device="mps")


def test_c_libraries_get_no_hangul_path_and_an_empty_folder_is_no_rename_s_target(
    write, trips, folder, monkeypatch
):
    """Windows allows neither."""
    import pycrfsuite

    class Narrow(pycrfsuite.Trainer):
        def train(self, path):
            super().train(path.encode("ascii").decode())

    def rename(source, target, real=os.rename):
        if Path(target).exists():
            raise FileExistsError(17, "exists")
        real(source, target)

    for name in ("임시", "out"):
        (folder / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder / "임시"))
    monkeypatch.setattr(pycrfsuite, "Trainer", Narrow)
    monkeypatch.setattr(os, "rename", rename)
    nertool.prepare(write("x.txt", trips()))
    assert (nertool.train("crf", epochs=5, out="out") / "model.json").is_file()


def test_embed_writes_vectors_that_prepare_takes(sh, write, trips):
    write("x.txt", trips())
    assert "vectors to v.vec" in sh("nertool embed x.txt --out v.vec --dimensions 4 --epochs 1").stderr
    assert (
        json.loads(sh("nertool prepare x.txt --embeddings v.vec --json").stdout)[0]["coverage"]["vectors"]
        > 50
    )


def test_prepare_suggests_fine_tuning_for_a_small_corpus(sh, write, trips):
    write("x.txt", trips())
    assert "nertool train --from builtin --data x" in sh("nertool prepare x.txt").stderr
