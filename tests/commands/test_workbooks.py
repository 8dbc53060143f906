"""Excel workbooks in and out."""

import io
import json
from datetime import date, datetime

import openpyxl
import pytest
import xlsxwriter

from nertool.document import Document
from nertool.errors import NertoolError
from nertool.formats import workbook_writer
from nertool.formats.writing import write_documents

LINE = "Maria Lopez flew to London."


def save(name, **sheets):
    with xlsxwriter.Workbook(name, {"strings_to_formulas": False}) as book:
        shown = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm"}
        styles = {kind: book.add_format({"num_format": code}) for kind, code in shown.items()}
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for y, row in enumerate(rows):
                for x, value in enumerate(row):
                    sheet.write(y, x, value, styles.get(type(value)))


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_sheets_with_titles_are_one_table(sh):
    save(
        "a.xlsx",
        notes=[["Exported on Monday"]],
        may=[["News"], [], ["id", "Text", "day"], [7, LINE, date(2024, 5, 1)], [], [8.5, 1984]],
        june=[["Text", "seen"], ["a\r\nb", True]],
    )
    done = sh("nertool tag < a.xlsx")
    found = records(done)
    assert [entity["text"] for entity in found[0]["entities"]] == ["Maria Lopez", "London"]
    assert [[record[name] for name in ("sheet", "id", "Text", "day", "seen")] for record in found] == [
        ["may", 7, LINE, "2024-05-01", None],
        ["may", 8.5, 1984, None, None],
        ["june", None, "a\r\nb", None, True],
    ]
    assert "left out the sheets with no column 'text': 'notes'" in done.stderr
    assert (
        "no column 'body' in the header ['id', 'Text', 'day']"
        in sh("nertool tag a.xlsx --field body", 1).stderr
    )
    (whole,) = records(sh("nertool tag a.xlsx --input document"))
    assert whole["text"].startswith("Exported on Monday\n\nNews\nid\tText\tday\n7\t")


def test_cells_keep_their_types_and_text_is_never_a_formula(sh):
    row = ["=1+1", -3.5, datetime(2024, 5, 1, 9, 30), "007", "#N/A", " 부산\r\n"]
    save("a.xlsx", one=[["text", "=b", "c", "d", "e", "f"], row])
    sh("nertool tag a.xlsx --output b.xlsx")
    header, cells = openpyxl.load_workbook("b.xlsx").active.rows
    assert [cell.value for cell in cells[:6]] == row
    assert "".join(cell.data_type for cell in (*header[:2], *cells[:6])) == "sssndsss"


def test_a_written_workbook_is_a_corpus(sh, write):
    write(
        "a.jsonl",
        [{"text": f"\x0b{LINE}", "id": 12345678901234567891}, {"text": "=박지수가 부산에서 일한다"}],
    )
    tagged = records(sh("nertool tag a.jsonl"))
    converted = records(sh("nertool tag a.jsonl --output b.xlsx; nertool convert b.xlsx"))
    for before, after in zip(tagged, converted, strict=True):
        assert before["text"] == after["text"]
        assert [each["start"] for each in before["entities"]] == [each["start"] for each in after["entities"]]
    assert openpyxl.load_workbook("b.xlsx").active["B2"].value == "12345678901234567891"


def test_a_token_a_row_is_a_corpus(sh):
    save(
        "a.xlsx", one=[["token", "tag"], ["Ana", "B-PER"], ["left", "O"], [], ["Lima", "B-LOC"], [2024, "O"]]
    )
    assert [record["text"] for record in records(sh("nertool convert a.xlsx"))] == ["Ana left", "Lima 2024"]


def test_a_cell_too_long_for_excel_is_never_cut(sh, write, folder):
    write("long.txt", "ok\n" + "😀" * 17_000), write("dense.txt", f"{LINE} " * 600)
    for name, place in (("long.txt", 2), ("dense.txt", 1)):
        assert (
            f"{name}:{place}: the xlsx format can't hold"
            in sh(f"nertool tag {name} --output b.xlsx", 1).stderr
        )
        assert not (folder / "b.xlsx").exists()


def test_rows_beyond_excel_s_last_are_refused(monkeypatch):
    monkeypatch.setattr(workbook_writer, "MOST_ROWS", 3)
    written = write_documents([Document(LINE)] * 2, "xlsx")
    assert openpyxl.load_workbook(io.BytesIO(written)).active.max_row == 3
    with pytest.raises(NertoolError, match="over 3 rows"):
        write_documents([Document(LINE)] * 3, "xlsx")
