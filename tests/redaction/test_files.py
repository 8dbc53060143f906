"""Files come back as they were but for the names."""

import gzip
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import nertool
from nertool import NertoolError, NertoolWarning


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def redacted(name, content, **options):
    Path(name).write_bytes(content)
    return nertool.redact(files=name, output=f"out-{name}", **options).read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.txt", "  We met {0}.\r\n\r\n{1}가 일한다 \n\nno line end"),
        (
            "a.csv",
            'Calls to {0}\r\n\r\nid;note;sum\r\n007;"He said ""no"";\r\nwe met {0}.";1,50'
            "\r\n;;\r\n8;{1}가 일한다;=A1",
        ),
        ("a.csv", 'id, note\n1, "We met {0}, twice."\n'),
        ("a.csv", "{0},12\n{1},13\n"),
        ("a.tsv", 'id\tnote\n1\t"No" is what {0} said.\n'),
        (
            "a.jsonl",
            '{{ "n":1.10, "a":[{{"b":"\\u2014\\"no\\"\\n\\ud83d\\ude00'
            ' We met {0}.\\/"}}] }}\r\n\n{{"{0}":null}}',
        ),
        ("a.json", '[\n  {{"text": "We met {0}."}},\n  {{"고객명": "{1}"}}\n]\n'),
        ("a.csv", ""),
    ],
)
def test_all_else_is_unchanged(name, template, encoding):
    content = template.format("Maria Lopez", "박지수").encode(encoding)
    assert redacted(name, content, encoding=encoding) == template.format("[PER_1]", "[PER_2]").encode(
        encoding
    )


def test_a_name_that_is_wrapped_keeps_its_line_end():
    text = "\nThe committee met on the usual day, and after a long debate it thanked {}\n{} for the work.\n\n"
    output = redacted("a.txt", text.format("Maria", "Lopez").encode(), input="paragraphs")
    assert output.decode() == text.format("[PER_1]", "")


def test_headings_say_what_a_cell_is():
    content = b'{"last_name": "Will", "phone": 5550142, "id": 1700000000, "city": "N/A"}'
    assert redacted("a.jsonl", content) == content.replace(b"Will", b"[PER_1]").replace(
        b"5550142", b'"[PHONE_1]"'
    )


def test_columns_that_are_left_out_are_named():
    with pytest.warns(NertoolWarning, match="column 'owner'"):
        output = redacted("a.csv", b"owner,text\nPeter Novak,We met Maria Lopez.\n", field="text")
    assert output == b"owner,text\nPeter Novak,We met [PER_1].\n"


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", "Maria Lopez,1\n", {"field": "text"}),
        ("a.csv", "text,id\nWell,1,Maria Lopez\n", {"field": "text"}),
        ("a.csv", 'text\n"Maria Lopez\n', {}),
        ("a.jsonl", '{"Maria Lopez": 1}\n', {"field": "text"}),
        ("a.jsonl", '{"text": "ok"}\nMaria Lopez\n', {}),
        ("a.txt", '["Maria Lopez"]', {"input": "spans"}),
    ],
)
def test_a_refusal_shows_no_name_and_leaves_no_file(name, content, options):
    with pytest.raises(NertoolError, match=name) as refusal:
        redacted(name, content.encode(), **options)
    assert "Lopez" not in str(refusal.value)
    assert [path.name for path in Path().iterdir()] == [name]


def test_an_input_is_never_replaced():
    Path("a.txt").write_text("We met Maria Lopez.")
    with pytest.raises(NertoolError, match="both read and written"):
        nertool.redact(files="a.txt", output="a.txt")
    with pytest.raises(NertoolError, match="new or empty folder"):
        nertool.redact(files=".", output=".")
    with pytest.raises(NertoolError, match="comes back as text"):
        nertool.redact(files="a.txt", output="a.docx")


def test_a_folder_comes_back_as_a_folder():
    Path("in/deep").mkdir(parents=True)
    Path("in/a.html").write_text("<p>We met <b>Maria Lopez</b>.")
    Path("in/deep/b.txt.gz").write_bytes(gzip.compress(b"Peter Novak met Maria Lopez."))
    Path("in/empty.txt").touch()
    nertool.redact(files="in", output="out")
    assert Path("out/a.html.txt").read_text() == "We met [PER_1].\n"
    assert gzip.decompress(Path("out/deep/b.txt.gz").read_bytes()) == b"[PER_2] met [PER_1]."
    assert Path("out/empty.txt").read_bytes() == b""


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_name_at_the_end_of_a_pipe_is_hidden_at_its_start(workers):
    padding = ("." + " " * 4000 + "\n") * 300
    done = subprocess.run(
        [sys.executable, "-m", "nertool", "redact", "--min-score", "0.6", "--workers", workers],
        input=f"see files/lopez_cv\n{padding}We met Maria Lopez.\n".encode(),
        capture_output=True,
        timeout=120,
    )
    assert done.stdout.decode() == f"see files/[PER_1]_cv\n{padding}We met [PER_1].\n"
    assert b"Lopez" not in done.stderr


def test_a_workbook_keeps_all_but_its_names():
    with xlsxwriter.Workbook("a.xlsx") as book:
        book.set_properties({"author": "Peter Novak"})
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.write_row("A1", ["Name", "Notes", "Phone", "Total"], bold)
        sheet.write_row("A2", ["Maria Lopez", None, 2025550142, 7])
        sheet.write_rich_string("B2", "We baked & cooked for ", bold, "Maria", " Lopez today")
        sheet.write_formula("D3", "=D2*2", None, 14)
        sheet.write_formula("B3", '=IF(D2>1,"Maria Lopez","")', None, "Maria Lopez")
        sheet.write_url("B4", "mailto:lopez@example.com", string="write")
        sheet.write_comment("D2", "We asked Peter Novak.", {"author": "Peter Novak"})
        sheet.set_header("&LMaria Lopez&R&P")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"categories": "=Sheet1!$A$2:$A$2", "values": "=Sheet1!$D$2:$D$2"})
        sheet.insert_chart("F1", chart)
        hidden = book.add_worksheet()
        hidden.write("A1", "We wrote to Peter Novak about it.")
        hidden.hide()
    nertool.redact(files="a.xlsx", output="out.xlsx", style="label")
    with zipfile.ZipFile("a.xlsx") as before, zipfile.ZipFile("out.xlsx") as after:
        assert after.namelist() == before.namelist()
        assert after.read("xl/styles.xml") == before.read("xl/styles.xml")
        everything = b"".join(map(after.read, after.namelist())).lower()
    assert [word for word in (b"maria", b"lopez", b"novak", b"5550142") if word in everything] == []
    assert list(openpyxl.load_workbook("out.xlsx", data_only=True).active.values)[:3] == [
        ("Name", "Notes", "Phone", "Total"),
        ("[PER]", "We baked & cooked for [PER] today", "[PHONE]", 7),
        (None, "[PER]", None, 14),
    ]
    assert openpyxl.load_workbook("out.xlsx").active["D3"].value == "=D2*2"


def test_a_sheet_named_after_someone_is_refused():
    book = openpyxl.Workbook()
    book.active.title = "Maria Lopez"
    book.active.append(["text"])
    book.save("a.xlsx")
    with pytest.raises(NertoolError, match="Rename the sheets"):
        nertool.redact(files="a.xlsx", output="out.xlsx")
