import json

import pytest
from typer.testing import CliRunner

from nertool.cli import list as module
from nertool.cli.main import make_app


def describe(folder, kind, lang, created, **about):
    folder.mkdir(parents=True)
    about |= {"format": 1, "lang": lang, "created": created, "labels": ["LOC", "PER"]}
    (folder / f"{kind}.json").write_text(json.dumps(about))


def model(folder, lang, created, default):
    scores = {"valid": {"micro": {"f1": 81.234}}}
    describe(
        folder, "model", lang, created, default=default, variant="gru", corpus={"name": "old"}, scores=scores
    )


@pytest.fixture
def listing(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "data_folder", lambda name: tmp_path / name)
    for lang in ("en", "ko"):
        model(tmp_path / "bundled" / lang, lang, 0, False)
    words = ["list", "--workdir", str(tmp_path / "work")]
    return lambda *more: (
        CliRunner().invoke(make_app(["list"]), [*words, *more], catch_exceptions=False).stdout
    )


def test_an_absent_workspace_is_not_created(listing, tmp_path):
    assert listing().count("*  builtin") == 2
    assert not (tmp_path / "work").exists()


def test_defaults_and_scores(listing, tmp_path):
    counts = {split: {"sentences": 1200} for split in ("train", "valid", "test")}
    for created, name in enumerate(["old", "new"]):
        describe(tmp_path / "work/corpora" / name, "corpus", "en", created, unit="word", counts=counts)
    model(tmp_path / "work/models/mine", "en", 1, True)
    model(tmp_path / "work/models/trial", "en", 2, False)
    found = json.loads(listing("--json"))
    assert [(row["name"], row["default"]) for row in found["corpora"]] == [("new", True), ("old", False)]
    defaults = [(row["name"], row["lang"]) for row in found["models"] if row["default"]]
    assert defaults == [("mine", "en"), ("builtin", "ko")]
    assert ["*", "mine", "en", "gru", "old", "81.23"] in [row.split()[:6] for row in listing().splitlines()]
    assert [row["name"] for row in json.loads(listing("--json", "--lang", "ko"))["models"]] == ["builtin"]
