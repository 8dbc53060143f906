import runpy
from pathlib import Path

import pytest
from datasets import Dataset

import nertool

EXAMPLE = Path(__file__).parents[2] / "examples" / "datasets_map.py"
TEXTS = ["", None, "Maria Lopez flew to London.", "박지수가 부산에서 일한다"]


@pytest.mark.parametrize("processes", [None, 2])
def test_the_column_holds_the_taggers_entities(processes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with_entities = runpy.run_path(str(EXAMPLE))["with_entities"]
    tagged = with_entities(Dataset.from_dict({"text": TEXTS}), processes)
    tagger = nertool.load()
    wanted = [[entity._asdict() for entity in tagger(text or "").entities] for text in TEXTS]
    assert wanted[2]
    assert tagged.to_dict() == {"text": TEXTS, "entities": wanted}
