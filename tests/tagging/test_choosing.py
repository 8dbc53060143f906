import shutil
import time

import pytest

import nertool
from nertool.tagging.choosing import use_model
from nertool.workspace import Workspace


@pytest.fixture
def workdir(tmp_path, monkeypatch, describe_model):
    monkeypatch.chdir(tmp_path)
    models = tmp_path / "nertool-work" / "models"
    describe_model(models / "old", "en", 1)
    describe_model(models / "new", "en", 2)
    describe_model(models / "starter-en", "en", 3, default=False)
    describe_model(models / "starter-ko", "ko", 4, default=False)
    describe_model(models / ".unfinished.part", "ko", 5)
    describe_model(tmp_path / "mine", "ko", 6)
    return models.parent


@pytest.mark.parametrize(
    ("names", "lang", "wanted"),
    [
        (None, "auto", {"en": "new", "ko": "builtin"}),
        (None, "en", {"en": "new"}),
        ("builtin", "auto", {"en": "builtin", "ko": "builtin"}),
        ("builtin", "ko", {"ko": "builtin"}),
        ("old", "auto", {"en": "old"}),
        ("mine", "auto", {"ko": "mine"}),
        (["starter-en", "mine"], "auto", {"en": "starter-en", "ko": "mine"}),
        (["builtin", "mine"], "auto", {"en": "builtin", "ko": "mine"}),
        (["old", "mine"], "ko", {"ko": "mine"}),
    ],
)
def test_which_models_are_used(workdir, names, lang, wanted):
    assert {each: model.name for each, model in nertool.load(names, lang=lang).models.items()} == wanted


@pytest.mark.parametrize(
    ("names", "lang", "message"),
    [(["old", "new"], "auto", "both for en"), ("old", "ko", "--lang ko"), ("lost", "auto", "nertool list")],
)
def test_a_choice_that_cannot_be_met_is_refused(workdir, names, lang, message):
    with pytest.raises(nertool.NertoolError, match=message):
        nertool.load(names, lang=lang)


def test_without_a_workspace_the_bundled_models_serve_and_none_is_made(tmp_path):
    assert [model.name for model in nertool.load(workdir=tmp_path / "work").models.values()] == [
        "builtin"
    ] * 2
    assert not any(tmp_path.iterdir())


def test_one_named_model_gets_every_line(tmp_path):
    lines = ["Ana Ruiz flew to Lima.", "Ana Ruiz가 어제 Lima에 갔다"]
    english = nertool.load("builtin", lang="en")
    documents = nertool.load(english.models["en"].folder).tag(lines)
    assert [each.entities for each in documents] == [each.entities for each in english.tag(lines)]
    assert documents[1].entities


def test_a_choice_holds_until_a_good_model_is_trained_after_it(workdir, describe_model):
    def defaults():
        return [model.name for model in nertool.load().models.values()]

    use_model("old", None, Workspace())
    use_model("mine", None, Workspace())
    assert defaults() == ["old", "mine"]
    use_model("builtin", "ko", Workspace())
    assert defaults() == ["old", "builtin"]
    describe_model(workdir / "models" / "poor", "en", time.time(), default=False)
    assert defaults() == ["old", "builtin"]
    describe_model(workdir / "models" / "good", "en", time.time())
    assert defaults() == ["good", "builtin"]


def test_a_chosen_model_that_is_gone_is_skipped_with_a_warning(workdir):
    use_model("old", None, Workspace())
    shutil.rmtree(workdir / "models" / "old")
    with pytest.warns(nertool.NertoolWarning, match="nertool use"):
        assert nertool.load(lang="en").models["en"].name == "new"
