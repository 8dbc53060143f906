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


def test_the_pandas_page_does_what_it_says():
    (code,), names = re.findall(r"```python\n(.*?)```", PAGES["pandas.md"], re.DOTALL), {}
    exec(code, names)
    assert names["mentions"]["text"].tolist() == ["Maria Lopez", "London", "박지수", "부산"]
    assert names["mentions"].index.tolist() == [0, 0, 2, 2]
    assert len(names["counts"]) == 4
    assert names["frame"]["shared"][0] == "[PER_1] flew to [LOC_1]."


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_pages_and_headings(name):
    folder = ROOT if name == "README.md" else ROOT / "docs"
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[name]):
        page = (folder / (file or name)).read_text(encoding="utf-8")
        titles = re.findall(r"(?m)^#+ (.*)", page)
        assert heading in ["", *(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles)]
