from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from nertool.atomic import scratch_folder
from nertool.errors import NertoolError, NertoolWarning
from nertool.tagging.config import ModelConfig
from nertool.workspace import Workspace, publish


def add(target, content, **options):
    with scratch_folder(target) as scratch:
        (scratch / "file").write_text(content)
        return publish(scratch, target, **options)


def test_folders_published_at_once_under_one_name_all_survive(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        folders = list(pool.map(add, [tmp_path / "news"] * 4, "abcd"))
    assert sorted(each.name for each in tmp_path.iterdir()) == ["news", "news-2", "news-3", "news-4"]
    assert [(each / "file").read_text() for each in folders] == list("abcd")


def test_a_name_that_the_user_chose_is_neither_replaced_nor_changed(tmp_path):
    add(tmp_path / "news", "old")
    with pytest.raises(NertoolError, match="news exists"):
        add(tmp_path / "news", "new", renumber=False)
    assert [path.read_text() for path in tmp_path.glob("*/file")] == ["old"]


def test_the_root_is_the_option_then_the_variable_then_the_default(monkeypatch):
    assert Workspace().root == Path("nertool-work")
    monkeypatch.setenv("NERTOOL_WORKDIR", "elsewhere")
    assert (Workspace().root, Workspace("given").root) == (Path("elsewhere"), Path("given"))


@pytest.mark.parametrize("name", ["", "..", ".hidden", "a/b", "/tmp"])
def test_a_name_stays_inside_the_workspace(name):
    with pytest.raises(NertoolError, match="can't be a name"):
        Workspace().path("models", name)


def test_a_path_is_not_taken_for_a_name_in_the_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace = Workspace()
    for folder in (workspace.path("models", "news"), Path("news")):
        folder.mkdir(parents=True)
    assert workspace.find(ModelConfig, "news") == workspace.path("models", "news")
    for path in ("./news", "news/", Path("news"), "."):
        assert workspace.find(ModelConfig, path) == Path(path)


def test_an_empty_folder_is_no_model_but_a_damaged_one_is_reported(tmp_path):
    workspace = Workspace(tmp_path)
    (folder := workspace.path("models", "news")).mkdir(parents=True)
    assert workspace.contents(ModelConfig) == []
    (folder / "model.json").write_text('{"format": 1, "la')
    with pytest.warns(NertoolWarning, match="news is not a whole model"):
        assert workspace.contents(ModelConfig) == []
