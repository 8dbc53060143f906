import json
import shutil
from pathlib import Path

import pytest

import nertool

STORED = Path(__file__).with_name("stored-format-1")
RECORDED = [
    pytest.param(file.with_name(name), output, id=f"{file.parent.name}/{name}")
    for file in sorted(STORED.parent.glob("stored-format-*/output.json"))
    for name, output in json.loads(file.read_text(encoding="utf-8")).items()
]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED / "en", tmp_path / "model")


@pytest.mark.parametrize(("model", "output"), RECORDED)
def test_a_model_of_an_earlier_format_keeps_its_output(model, output):
    """Never write these folders again: users hold models like them."""
    texts, wanted = zip(*output.items(), strict=True)
    for document, entities in zip(nertool.load(model).tag(texts), wanted, strict=True):
        assert [list(each[:4]) for each in document.entities] == [each[:4] for each in entities]
        assert [each.score for each in document.entities] == pytest.approx([e[4] for e in entities], abs=0.01)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:-9])])
def test_any_file_that_is_missing_or_cut_short_is_named(folder, damage):
    for path in sorted(folder.iterdir()):
        content = path.read_bytes()
        damage(path)
        with pytest.raises(nertool.NertoolError, match=f"{path.name} is missing, cut short"):
            nertool.load(folder)
        path.write_bytes(content)


def test_a_newer_format_is_refused(folder):
    (folder / "model.json").write_text('{"format": 99}')
    with pytest.raises(nertool.NertoolError, match="format 99, from a newer nertool"):
        nertool.load(folder)
