"""No output harms a file, and each is in the format that its name promises."""

import csv
import errno
import json
import sys

import pytest

LINE = "Maria Lopez flew to London.\n"


@pytest.mark.parametrize(
    "line",
    [
        "nertool tag a.txt --names n.csv --output n.csv",
        "nertool tag a.txt >> a.txt",
        "nertool tag < a.txt >> a.txt",
        "nertool tag a.txt n.csv --input text >> n.csv",
        "nertool convert marked.txt >> marked.txt",
    ],
)
def test_a_file_that_is_read_is_never_written(sh, write, folder, line):
    files = {"a.txt": LINE, "n.csv": "Lima,LOC\n", "marked.txt": "<Lima:LOC>\n"}
    for name, content in files.items():
        write(name, content)
    assert "both read and written" in sh(f"ulimit -f 100; {line}", 1).stderr
    assert {name: (folder / name).read_text() for name in files} == files


def test_standard_output_by_name_is_appended_to(sh, write, folder):
    write("a.txt", LINE), write("log", "earlier\n")
    sh("nertool tag a.txt --output /dev/stdout >> log")
    earlier, tagged = (folder / "log").read_text().splitlines()
    assert (earlier, json.loads(tagged)["text"]) == ("earlier", LINE.strip())


def test_a_write_protected_file_stays(sh, write, folder):
    write("a.txt", LINE), write("kept.jsonl", "mine").chmod(0o444)
    assert "write-protected" in sh("nertool tag a.txt --output kept.jsonl", 1).stderr
    assert (folder / "kept.jsonl").read_text() == "mine"


def test_the_output_s_name_gives_its_format_or_a_refusal(sh, write, folder):
    write("a.txt", LINE * 2)
    sh("nertool tag a.txt --output x.tsv; nertool tag a.txt --output x.json")
    header, *rows = csv.reader((folder / "x.tsv").read_text("utf-8-sig").splitlines(), delimiter="\t")
    assert (header, len(rows)) == (["text", "lang", "entities"], 2)
    assert [record["text"] for record in json.loads((folder / "x.json").read_text())] == [LINE.strip()] * 2
    for name in ("x.parquet", "x.pdf"):
        assert "can't write" in sh(f"nertool tag a.txt --output {name}", 1).stderr
        assert not (folder / name).exists()


def test_korean_columns_read_back_as_they_were(sh, write):
    write("a.txt", "박지수가 부산에서 일한다\n")
    record = json.loads(sh("nertool tag a.txt --output x.conll; nertool convert x.conll").stdout)
    assert record["text"] == "박지수가 부산에서 일한다"
    assert [entity["text"] for entity in record["entities"]] == ["박지수", "부산"]


def test_a_table_s_numbers_and_other_cells_pass_unchanged(sh, write, folder):
    cells = ["-0.25", "+44-20-5550", "two\r\nlines", "- a list item"]
    write("in.csv", 'a,b,c,text\r\n-0.25,+44-20-5550,"two\r\nlines",- a list item\r\n=1+1,-A1(),@x,\r\n')
    sh("nertool tag in.csv --output out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        _, plain, formulas = csv.reader(file)
    assert (plain[:4], formulas[:3]) == (cells, ["'=1+1", "'-A1()", "'@x"])


def test_a_closed_pipe_is_quiet_on_windows_too(monkeypatch):
    import typer

    from nertool.cli.results import results

    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(typer.Exit) as ended, results(None, []):
        raise OSError(errno.EINVAL, "Invalid argument")
    assert ended.value.exit_code == 141


def test_a_report_names_files_without_their_folders(sh, write, folder):
    write("gold.txt", "<Maria:ORG> flew to <London:PER>.\n")
    sh(f"nertool evaluate {folder}/gold.txt --report report.html")
    page = (folder / "report.html").read_text()
    assert "gold.txt:1" in page and folder.name not in page
