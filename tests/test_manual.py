"""The manual's examples are true."""

import json
import re
from pathlib import Path

import pytest

import nertool
from nertool.formats.reading import read_file

ROOT = Path(__file__).parent.parent
PAGES = {
    path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
RECORDS = [
    pytest.param(json.loads(block), id=name)
    for name, page in sorted(PAGES.items())
    for block in re.findall(r"```json\n(.*?)```", page, re.DOTALL)
    if '"entities"' in block
]


@pytest.mark.parametrize("record", RECORDS)
def test_tagged_records_are_what_the_bundled_models_give(record):
    found = nertool.load("builtin")(record["text"]).to_dict()
    scores = [[entity.pop("score") for entity in each["entities"]] for each in (found, record)]
    assert found == record
    assert scores[0] == pytest.approx(scores[1], abs=0.01)


@pytest.mark.parametrize("record", re.findall(r'`(\{"(?:text|tokens)".*?\})`', PAGES["formats.md"]))
def test_the_shapes_of_records_are_read(tmp_path, record):
    (tmp_path / "corpus").write_text(record)
    (document,) = read_file(tmp_path / "corpus").documents
    assert (document.text, document.entities) == ("Lima now", [("Lima", "LOC", 0, 4, None)])
