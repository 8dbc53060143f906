import shutil

import pytest

from nertool.errors import NertoolError
from nertool.pipeline.pipeline_files import read_pipeline
from nertool.pipeline.stages import check, run
from nertool.resources import data_folder
from nertool.tagging.config import ModelConfig
from nertool.workspace import Workspace

PIPELINE = """
[settings]
data = "nowhere"
epochs = 1

[embed]
files = ["{data}/en.txt"]
out = "{data}/vectors.vec"
dimensions = 4
min_count = 2
epochs = 1

[prepare]
sources = ["{data}/en.txt"]
embeddings = "{embed}"
gazetteers = "{data}/person.txt"

[small]
do = "train"
hidden = 4
projection = 8
epochs = "{epochs}"

[evaluate]
labels = ["PER"]
"""


@pytest.fixture
def folder(tmp_path):
    shutil.copy(data_folder("bundled") / "starter" / "en.txt", tmp_path)
    (tmp_path / "person.txt").write_text("Ana Ruiz\n")
    (tmp_path / "mine.toml").write_text(PIPELINE)
    return tmp_path


def redone(folder, *assignments):
    pipeline = read_pipeline(str(folder / "mine.toml"), [f"data={folder}", *assignments])
    return [each.stage for each in run(pipeline, Workspace(folder / "work")) if each.redone]


def test_only_stages_whose_inputs_changed_are_redone(folder):
    assert redone(folder) == ["embed", "prepare", "small", "evaluate"]
    assert redone(folder) == []
    assert redone(folder, "evaluate.labels=['LOC']") == ["evaluate"]
    assert redone(folder, "epochs=2") == ["small", "evaluate"]
    (folder / "person.txt").write_text("Ana Ruiz\nLi Wei\n")
    assert redone(folder) == ["prepare", "small", "evaluate"]
    shutil.rmtree(Workspace(folder / "work").contents(ModelConfig)[0][0])
    assert redone(folder) == ["small", "evaluate"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("labels =", "lables =", "Did you mean 'labels'"),
        ("[evaluate]", "[evalute]", "Did you mean 'evaluate'"),
        ("{epochs}", "{epoch}", "nothing uses the setting 'epochs'"),
        ("{embed}", "{small}", "has no key 'small'"),
        ("hidden = 4", 'hidden = "four"', "hidden can't be 'four'"),
        ("hidden = 4", "hidden 4", "line 20"),
    ],
)
def test_a_mistake_stops_the_run_before_any_work(folder, old, new, message):
    (folder / "mine.toml").write_text(PIPELINE.replace(old, new))
    with pytest.raises(NertoolError, match=message):
        redone(folder)
    assert not (folder / "vectors.vec").exists()


@pytest.mark.parametrize("assignment", ["epoch=2", "smal.epochs=2", "small.epoch=2", "epochs"])
def test_a_misspelt_assignment_is_an_error(folder, assignment):
    with pytest.raises(NertoolError, match=r"Did you mean|KEY=VALUE"):
        redone(folder, assignment)


@pytest.mark.parametrize("path", sorted(data_folder("pipelines").glob("*.toml")), ids=lambda path: path.stem)
def test_shipped_pipelines_are_valid_and_read_the_data_folder(path):
    first = check(read_pipeline(path.stem, ["data=/elsewhere"]))[0]
    assert (getattr(first, "lists", None) or first.sources[0]).startswith("/elsewhere/")
