import json

import pytest

import nertool
from nertool.tagging.choosing import choose_models, labels_meant


def add_model(folder, lang, created, default=True):
    """Choosing reads no more than a description."""
    folder.mkdir(parents=True)
    about = {"format": 1, "lang": lang, "created": created, "default": default}
    (folder / "model.json").write_text(json.dumps(about | {"unit": "word", "labels": ["X"], "files": {}}))


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    models = tmp_path / "nertool-work" / "models"
    add_model(models / "old", "en", 1)
    add_model(models / "new", "en", 2)
    add_model(models / "starter-en", "en", 3, default=False)
    add_model(models / "starter-ko", "ko", 4, default=False)
    add_model(models / ".unfinished.part", "ko", 5)
    add_model(tmp_path / "mine", "ko", 6)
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
    assert {each: model.name for each, model in choose_models(names, lang, None).items()} == wanted


@pytest.mark.parametrize(
    ("names", "lang", "message"),
    [(["old", "new"], "auto", "both for en"), ("old", "ko", "--lang ko"), ("lost", "auto", "nertool list")],
)
def test_a_choice_that_cannot_be_met_is_refused(workdir, names, lang, message):
    with pytest.raises(nertool.NertoolError, match=message):
        choose_models(names, lang, workdir)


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


def test_a_label_is_meant_in_each_model_s_spelling_unless_a_model_tells_the_two_apart():
    assert labels_meant(["PER"], [["PER", "LOC"], ["PS", "LC"]]) == {"PER", "PS"}
    assert labels_meant("GPE", [["GPE", "LOC"]]) == {"GPE"}
    assert labels_meant(["drug"], [["PER"], ["DRUG"]]) == {"DRUG"}
