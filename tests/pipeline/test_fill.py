import json
import lzma
import tomllib

import pytest

from nertool.errors import NertoolError
from nertool.pipeline.fill import FillSettings, fill
from nertool.pipeline.pipeline_files import read_pipeline
from nertool.pipeline.stages import run
from nertool.workspace import Workspace


def filled(folder, line, slots="", **keys):
    templates, out = folder / "templates.toml", folder / "out.jsonl"
    templates.write_text(f"[records]\nline = 1\n[slots]\nline = '{line}'\n{slots}", encoding="utf-8")
    out.unlink(missing_ok=True)
    fill(FillSettings(templates=str(templates), lists=str(folder), out=str(out), **{"words": 1} | keys))
    return [json.loads(row) for row in out.read_bytes().splitlines()]


def test_entities_are_marked_and_do_not_nest(tmp_path):
    [record] = filled(tmp_path, r"{name.upper}\n{Bank of {Peru:LOC}:LOC|ORG}", 'name = "{Strauß:PER}"')
    assert record == {
        "text": "STRAUSS\nBank of Peru",
        "entities": [{"start": 0, "end": 7, "label": "PER"}, {"start": 8, "end": 20, "label": "LOC|ORG"}],
    }


def test_a_numbered_filler_is_kept_within_a_record(tmp_path):
    pairs = [record["text"].split() for record in filled(tmp_path, "{00-99#1} {00-99#1}", words=100)]
    assert all(first == second and len(first) == 2 for first, second in pairs)
    assert len({first for first, _ in pairs}) > 1


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("{민준:PER}{이/가}", "민준이"),
        ("지우{아/야}", "지우야"),
        ("서울{으로/로} 부산{으로/로}", "서울로 부산으로"),
        ("IBM{은/는}", "IBM은"),
        ("기업(가나){을/를}", "기업(가나)을"),
    ],
)
def test_particles_agree(tmp_path, line, text):
    assert filled(tmp_path, line)[0]["text"] == text


def test_a_pattern_picks_names_from_a_list_and_the_seed_fixes_them(tmp_path):
    (tmp_path / "names.xz").write_bytes(lzma.compress(b"Oslo\ttown\nImre\tperson\nGraz\ttown\n"))
    slots = r"town = { file = 'names.xz', pattern = '(.+)\ttown$' }"
    first, again, other = (filled(tmp_path, "{town}", slots, words=40, seed=seed) for seed in (1, 1, 2))
    assert {record["text"] for record in first} == {"Oslo", "Graz"}
    assert first == again != other


@pytest.mark.parametrize(
    ("line", "message"), [("{lin}", "Did you mean 'line'"), ("{a|b", "do not pair up"), ("{line}", "itself")]
)
def test_mistakes_are_explained(tmp_path, line, message):
    with pytest.raises(NertoolError, match=message):
        filled(tmp_path, line)


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_shipped_templates_can_be_filled(tmp_path, lang):
    text = FillSettings(templates=f"made_up/{lang}.toml").templates_file.read_text(encoding="utf-8")
    tables = tomllib.loads(text)
    slots = [
        f"{name} = {json.dumps(slot if isinstance(slot, str) else 'Name', ensure_ascii=False)}"
        for name, slot in tables["slots"].items()
    ]
    line = "|".join(f"{{{name}}}" for name in tables["records"])
    for record in filled(tmp_path, line, "\n".join(slots), words=20_000):
        names = [record["text"][entity["start"] : entity["end"]] for entity in record["entities"]]
        assert all(name == name.strip() for name in names)
        assert not set("{}\\") & set(record["text"])


def test_the_stage_is_redone_when_templates_or_lists_change(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lists").mkdir()
    names, templates = tmp_path / "lists/names.txt", tmp_path / "templates.toml"
    names.write_text("Imre\n")
    templates.write_text('[records]\nline = 1\n[slots]\nname = { file = "names.txt" }\nline = "Hi {name}"')
    (tmp_path / "made.toml").write_text('[fill]\ntemplates = "templates.toml"\nlists = "lists"\nwords = 2')

    def redone():
        [outcome] = run(read_pipeline("made.toml"), Workspace(tmp_path / "workspace"))
        return outcome.redone

    assert [redone(), redone()] == [True, False]
    names.write_text("Noor\n")
    assert redone()
    templates.write_text(templates.read_text().replace("Hi", "Dear"))
    assert redone()
    assert "Dear Noor" in (tmp_path / "filled.jsonl").read_text()
