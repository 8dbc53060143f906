"""A stage is known by the content of what it read and made."""

import json
import shutil

import pytest

import nertool

CHAIN = """
[prepare]
sources = ["x.txt"]
[train]
model = "crf"
epochs = 20
[evaluate]
report = "report.html"
"""


@pytest.mark.parametrize("delete", [True, False], ids=["workspace emptied", "nothing deleted"])
def test_going_back_to_earlier_data_gives_all_of_its_results(sh, write, trips, folder, delete):
    write("chain.toml", CHAIN)
    for person in ("PILOT", "GUEST", "PILOT"):
        write("x.txt", trips(person))
        scores = sh("nertool run chain.toml").stdout
        if delete and not (folder / "emptied").exists():
            shutil.rmtree("nertool-work/models")
            shutil.move("nertool-work/corpora", "emptied")
    assert "PILOT" in scores and "GUEST" not in scores
    assert "PILOT" in (folder / "report.html").read_text()
    assert "PILOT" in nertool.load().models["en"].labels
    assert "PILOT" in json.loads(sh("nertool list --json").stdout)["corpora"][0]["labels"]


def test_an_evaluation_of_the_default_model_is_redone_when_that_changes(sh, write, trips):
    write("gold.txt", trips("PILOT"))
    write("eval.toml", '[evaluate]\ngold = "gold.txt"\n')
    assert "builtin on" in sh("nertool run eval.toml").stdout
    assert "unchanged" in sh("nertool run eval.toml").stderr
    nertool.prepare("gold.txt")
    nertool.train("crf", epochs=20)
    assert "gold-crf on" in sh("nertool run eval.toml").stdout


def test_a_changed_embed_stage_is_redone_but_the_user_s_own_file_is_safe(sh, write, trips, folder):
    write("raw.txt", trips())
    write("embed.toml", '[embed]\nfiles = ["raw.txt"]\nout = "v.vec"\ndimensions = 4\nepochs = 1\n')
    sh("nertool run embed.toml")
    sh("nertool run embed.toml --set embed.dimensions=6")
    assert (folder / "v.vec").read_text().split()[1] == "6"
    write("v.vec", "mine")
    assert "exists" in sh("nertool run embed.toml", 1).stderr
    assert (folder / "v.vec").read_text() == "mine"


def test_a_comparison_is_redone_after_an_upgrade(write, trips, monkeypatch):
    from nertool.training.comparison.compare import CompareSettings, compare
    from nertool.workspace import Workspace

    nertool.prepare(write("x.txt", trips(size=30)))
    done = []
    for version in ("7.0", "7.0", "8.0"):
        monkeypatch.setattr(nertool, "__version__", version, raising=False)
        compare(CompareSettings(variants=["crf"]), Workspace(), lambda *_, v=version: done.append(v))
    assert done == ["7.0", "8.0"]
