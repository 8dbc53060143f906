import json

import pytest
from typer.testing import CliRunner

from nertool.cli.main import make_app
from nertool.corpus.stored import write_corpus


@pytest.fixture
def listing(tmp_path):
    words = ["list", "--workdir", str(tmp_path / "work")]
    return lambda *more: (
        CliRunner().invoke(make_app(["list"]), [*words, *more], catch_exceptions=False).stdout
    )


def test_an_absent_workspace_is_not_created(listing, tmp_path):
    assert listing().count("*  builtin") == 2
    assert not (tmp_path / "work").exists()


def test_defaults_and_scores(listing, tmp_path, describe_model):
    for name in ("old", "new"):
        (folder := tmp_path / "work/corpora" / name).mkdir(parents=True)
        write_corpus(folder, {"train": [], "valid": [], "test": []}, "en", "word", starter=False)
    describe_model(tmp_path / "work/models/mine", "en", 1, True)
    describe_model(tmp_path / "work/models/trial", "en", 2, False)
    found = json.loads(listing("--json"))
    assert [(row["name"], row["default"]) for row in found["corpora"]] == [("new", True), ("old", False)]
    defaults = [(row["name"], row["lang"]) for row in found["models"] if row["default"]]
    assert defaults == [("mine", "en"), ("builtin", "ko")]
    assert ["*", "mine", "en", "gru", "old", "81.25"] in [row.split()[:6] for row in listing().splitlines()]
    assert [row["name"] for row in json.loads(listing("--json", "--lang", "ko"))["models"]] == ["builtin"]
