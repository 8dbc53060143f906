"""`nertool count` and `tag --by entity`. A names file makes the answers the same for any model."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from selectolax.lexbor import LexborHTMLParser

import nertool

NAMES = "name,label,same as\nAna Ruiz,WHO,\nBig Blue,WHO,IBM\nIBM,WHO,\nReuters,IGNORE,\n"
OWN = ("--names", "names.csv", "--labels", "WHO")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("names.csv").write_text(NAMES)


def run(*arguments, code=0):
    done = subprocess.run([sys.executable, "-m", "nertool", *arguments], capture_output=True, timeout=120)
    assert done.returncode == code, done.stderr.decode()
    return done.stdout.decode("utf-8-sig") if code != 1 else done.stderr.decode()


def lines(output):
    return list(map(json.loads, output.splitlines()))


def test_a_file_is_one_document_and_so_is_a_row():
    Path("a.txt").write_text("We met Ana Ruiz.\nThen Ana Ruiz left IBM.\n")
    Path("b.csv").write_text("text,entities\nWe met Ana Ruiz.,\nAna Ruiz joined Big Blue.,\n")
    assert lines(run("count", "a.txt", "b.csv", *OWN)) == [
        {"name": "Ana Ruiz", "label": "WHO", "mentions": 4, "documents": 3, "variants": []},
        {"name": "IBM", "label": "WHO", "mentions": 2, "documents": 2, "variants": ["Big Blue"]},
    ]


def test_variants_meet_across_blocks_with_any_number_of_workers():
    padding = ("." + " " * 4000 + "\n") * 300
    Path("a.txt").write_text(f"Maria Lopez said no.\n{padding}Mrs Lopez said yes.\n")
    outputs = {run("count", "a.txt", "--format", "html", "--workers", count) for count in "12"}
    assert len(outputs) == 1
    places = LexborHTMLParser(outputs.pop()).css("details:first-of-type p[data-place]")
    assert [place.attributes["data-place"] for place in places] == ["a.txt:1", "a.txt:302"]


def test_the_api_leaves_out_the_stop_list_and_numbers():
    texts = ["Maria Lopez told Reuters on 3 March 2024.", None, "Maria Lopez left. Lopez paid $5 million."]
    assert nertool.count(texts, names="names.csv") == [("Maria Lopez", "PER", 3, 2, ["Lopez"])]
    with pytest.raises(nertool.NertoolError, match="either"):
        nertool.count()


def test_text_stays_text():
    Path("patterns.txt").write_text("=\\S+\tWHO\n")
    Path("a.txt").write_text("see =A1<script>\x1b[2J <b>now\n")
    own = ("count", "a.txt", "--patterns", "patterns.txt", "--labels", "WHO")
    assert list(csv.reader(io.StringIO(run(*own, "--format", "csv"))))[1][0].startswith("'=A1")
    assert "\x1b" not in run(*own, "--format", "table")
    assert not LexborHTMLParser(run(*own, "--format", "html")).css("script, details b")
    run(*own, "--output", "counts.xlsx")
    assert openpyxl.load_workbook("counts.xlsx").active["A2"].data_type == "s"


def test_a_chain_of_aliases_is_refused():
    Path("names.csv").write_text("name,label,same as\nBig Blue,ORG,IBM\nIBM,ORG,Big Blue\n")
    assert "names.csv:2" in run("count", "names.csv", "--names", "names.csv", code=1)


def test_a_row_for_each_entity_keeps_the_other_fields():
    Path("a.csv").write_text("label,Text\nnone,Nothing here.\nyes,Ana Ruiz left IBM.\n")
    rows = csv.DictReader(io.StringIO(run("tag", "a.csv", "--by", "entity", "--format", "csv", *OWN)))
    shared = {
        "label": "WHO",
        "score": "1.0",
        "lang": "en",
        "file": "a.csv",
        "line": "3",
        "original_label": "yes",
    }
    assert list(rows) == [
        {"text": "Ana Ruiz", "start": "0", "end": "8", **shared},
        {"text": "IBM", "start": "14", "end": "17", **shared},
    ]


def test_entities_say_which_field_they_are_from():
    Path("a.jsonl").write_text('{"title": "At IBM", "body": "Ana Ruiz left."}\n')
    found = json.loads(
        run(
            "tag",
            "a.jsonl",
            "--by",
            "entity",
            "--format",
            "json",
            "--field",
            "title",
            "--field",
            "body",
            *OWN,
        )
    )
    assert [(each["field"], each["start"]) for each in found] == [("title", 3), ("body", 0)]


def test_rows_by_entity_need_a_format_with_rows():
    Path("a.txt").write_text("Nothing.\n")
    run("tag", "a.txt", "--by", "entity", "--format", "html", code=2)
    assert json.loads(run("tag", "a.txt", "--by", "entity", "--format", "json", *OWN)) == []
