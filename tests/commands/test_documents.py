"""HTML, Word, PDF, folders and binary files, made by other programs than those that read them."""

import gzip
import json
import random
import zipfile
import zlib

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from nertool.errors import RecordError
from nertool.formats.registry import get_format
from nertool.text.source import Encoding

LINE = "Maria Lopez flew to London."
PROSE = [
    "Maria Lopez left the harbour office in London before dawn, and walked along the quay until she "
    "found the ferry that would take her and two crates of maps to Oslo. Nobody saw her go.",
    "The captain said nothing.",
    "By noon the wind had turned, and the passengers who had come up for air went below again, where "
    "Peter Novak was telling anyone who would listen about the winter that he had spent in Cairo.",
] * 12
OLE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)


def text_of(path, encoding="utf-8"):
    return get_format(path.suffix[1:]).extract(path.read_bytes(), Encoding(encoding))


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def save_word(path, text=LINE):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(path)


def save_pdf(path, lines=(LINE,), font="Helvetica", **settings):
    canvas = Canvas(str(path), **settings)
    text = canvas.beginText(72, 700)
    text.setFont(font, 11)
    text.textLines(list(lines), trim=0)
    canvas.drawText(text)
    canvas.save()
    return path


def test_a_page_gives_what_a_browser_shows(write):
    page = """<title>Tab</title><style>.off, .tab { display: none } .tab.on { display: block }
    @media print { h1 { display: none } } p { font-family: Georgia }</style><script>a = "<p>Rome"</script>
    <h1>AT&amp;T in <b>Os</b>lo</h1><!-- Lima --><p>One
       line<br>two<p hidden>a<p class=off>b
    <p style="DISPLAY:none">c<p class=tab>d<p class="tab on">Lis&shy;bon
    <table><tr><td><p>Ana</p><td>&nbsp;<td>Quito<tr><td>Mei<td>Perth</table><pre>x\n  y</pre>"""
    assert text_of(write("a.html", page)) == (
        "AT&T in Oslo\n\nOne line\ntwo\n\nLisbon\n\nAna\tQuito\nMei\tPerth\n\nx\n  y"
    )
    assert text_of(write("deep.html", "<font>" * 3000 + "Oslo")) == "Oslo"


@pytest.mark.parametrize(
    ("head", "stored", "given"),
    [
        ("<meta charset=euc-kr>", "cp949", "utf-8"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ks_c_5601-1987">', "cp949", "utf-8"),
        ("", "utf-16", "utf-8"),
        ("<meta charset=utf-8>", "cp949", "cp949"),
    ],
)
def test_a_page_s_charset(folder, head, stored, given):
    (folder / "a.html").write_bytes(f"{head}<p>부산의 똠얌꿍".encode(stored))
    assert text_of(folder / "a.html", given) == "부산의 똠얌꿍"


def test_a_page_in_another_charset_than_it_says(folder):
    (folder / "a.html").write_bytes("<meta charset=utf-8><p>박지수가 부산에서 일한다".encode("cp949"))
    with pytest.raises(RecordError, match="--encoding"):
        text_of(folder / "a.html")


def test_word_gives_every_part_that_is_seen(folder):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Head"
    document.sections[0].footer.paragraphs[0].text = "Foot"
    paragraph = document.add_paragraph("Ma")
    paragraph.add_run("ria").bold = True
    paragraph.add_run("secret").font.hidden = True
    document.styles["Strong"].font.hidden = True
    paragraph.add_run("styled away", "Strong")
    box = "<w:txbxContent><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:txbxContent>"
    for xml in (
        "<w:del {}><w:r><w:delText>gone</w:delText></w:r></w:del>",
        f'<w:r {{}} xmlns:c="urn:c"><c:Choice>{box}</c:Choice><c:Fallback>{box}</c:Fallback></w:r>',
        "<w:r {}><w:instrText>PAGE</w:instrText></w:r>",
        '<w:ins {}><w:r><w:t xml:space="preserve"> Lopez</w:t></w:r></w:ins>',
    ):
        paragraph._p.append(parse_xml(xml.format(nsdecls("w"))))
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, "abcd", strict=True):
        cell.text = text
    note = "<w:footnote><w:p><w:r><w:t>Note</w:t></w:r></w:p></w:footnote>"
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    part = docx.opc.part.Part(docx.opc.packuri.PackURI("/word/notes.xml"), "text/xml", notes.encode())
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(folder / "a.docx")
    assert text_of(folder / "a.docx") == "Head\n\nMaria Lopez\n\nBox\n\na\tb\nc\td\n\nNote\n\nFoot"


@pytest.mark.parametrize(
    "style", [{"spaceAfter": 6}, {"firstLineIndent": 18, "alignment": 4}, {"leading": 24, "spaceAfter": 12}]
)
def test_a_pdf_s_paragraphs_come_back(folder, style):
    story = [Paragraph(text, ParagraphStyle("body", **style)) for text in PROSE]
    story += [Paragraph("Crew", ParagraphStyle("title", fontSize=16, leading=30))]
    story += [Table([["Ana Ruiz", "Quito"], ["Mei Chen", "Perth"]], colWidths=120)]
    SimpleDocTemplate(str(folder / "a.pdf")).build(story)
    assert text_of(folder / "a.pdf").split("\n\n") == [*PROSE, "Crew", "Ana Ruiz\tQuito\nMei Chen\tPerth"]


def test_a_pdf_s_broken_words_are_whole(folder):
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
    lines = [
        "The ﬁrst of the ships that sailed that year went to Lis-",
        "bon, and on its deck stood the young Helen Clarke-",
        "Jones, who had signed for a long term and a long-",
        "term loan.",
    ]
    assert text_of(save_pdf(folder / "a.pdf", lines, "Vera")) == (
        "The first of the ships that sailed that year went to Lisbon, and on its deck stood the young "
        "Helen Clarke-Jones, who had signed for a long term and a long-term loan."
    )


def test_korean_lines_of_a_pdf_are_joined_where_no_space_was(folder):
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HYSMyeongJo-Medium"))
    lines = [
        "박지수는 지난 겨울에 오래 다니던 회사를 떠나 ",
        "가족과 함께 바다가 보이는 남쪽의 큰 도시 부",
        "산으로 갔다.",
    ]
    assert text_of(save_pdf(folder / "a.pdf", lines, "HYSMyeongJo-Medium")) == "".join(lines)


def test_a_pdf_that_gives_no_text_says_why(folder):
    with pytest.raises(RecordError, match="scanned"):
        text_of(save_pdf(folder / "a.pdf", []))
    with pytest.raises(RecordError, match="encrypted"):
        text_of(save_pdf(folder / "a.pdf", encrypt="secret"))


def test_scanned_pages_among_pages_of_text_are_counted(sh, folder):
    canvas = Canvas(str(folder / "a.pdf"))
    canvas.drawString(72, 720, LINE)
    canvas.showPage()
    canvas.showPage()  # a blank page hides nothing
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 72, 720)
    canvas.save()
    done = sh("nertool tag a.pdf")
    assert records(done)[0]["text"] == LINE
    assert "a.pdf: " in done.stderr and "not read: 1 (the first is page 3)" in done.stderr


def test_what_expands_hugely_is_refused(sh, folder):
    with zipfile.ZipFile(folder / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(40 << 20))
    with zipfile.ZipFile(folder / "b.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(40 << 20))
    (folder / "c.pdf").write_bytes(b"%PDF-1.4\n1 0 obj <<>> stream\n" + zlib.compress(bytes(40 << 20)))
    errors = [record["error"] for record in records(sh("nertool tag . --on-error record", 3))]
    assert len(errors) == 3 and all("expands to over 32 MiB" in error for error in errors)


def test_a_folder_means_its_files_and_a_bad_one_is_named(sh, write, folder):
    (folder / "in/more").mkdir(parents=True)
    save_word(folder / "in/a.docx"), save_pdf(folder / "in/more/e.pdf")
    write("in/b.docx", "no zip"), write("in/d.txt", f"{LINE}\r\nTwo\r\n")
    write("in/.hidden", "x"), write("in/~$a.docx", "x")
    (folder / "in/c.hwp").write_bytes(OLE + b"HWP Document File\0")
    (folder / "in/large.html").write_text(f"<p>{LINE}<!--{' ' * 900_000}-->")  # so that workers start
    assert "in/b.docx:1: this is damaged or not a Word document" in sh("nertool tag in", 1).stderr
    done = sh("nertool tag in --input document --on-error record --workers 2", 3)
    assert [(record["file"], record.get("text")) for record in records(done)] == [
        ("in/a.docx", LINE),
        ("in/b.docx", None),
        ("in/c.hwp", None),
        ("in/d.txt", f"{LINE}\nTwo"),
        ("in/large.html", LINE),
        ("in/more/e.pdf", LINE),
    ]
    assert "in/c.hwp:1: this is an HWP document" in done.stderr
    assert len(records(sh("nertool tag in --on-error record", 3))) == 7


def test_a_document_is_known_by_its_content(sh, write, folder):
    save_word(folder / "word.txt"), save_pdf(folder / "pdf.csv"), write("page", f"<!DOCTYPE html><p>{LINE}")
    (folder / "a.pdf.gz").write_bytes(gzip.compress((folder / "pdf.csv").read_bytes()))
    done = sh("cat pdf.csv | nertool tag word.txt pdf.csv page a.pdf.gz -")
    assert [record["text"] for record in records(done)] == [LINE] * 5


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (OLE + b"HWP Document File\0", "an HWP document"),
        (OLE + "EncryptedPackage".encode("utf-16-le"), "an encrypted Office file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image"),
        (gzip.compress(b"text"), "a gzip archive"),
        (random.Random(0).randbytes(5000), "a binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_binary_file_is_named_for_what_it_is(sh, folder, content, name):
    for file in ("a.csv", "a.docx"):
        (folder / file).write_bytes(content)
    for line in ("tag < a.csv", "tag a.csv --encoding cp949", "tag a.docx", "convert a.csv"):
        message = sh(f"nertool {line}", 1).stderr
        assert name in message and "--encoding" not in message


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-16-be", "utf-32"])
def test_text_in_another_encoding_is_not_called_binary(sh, folder, encoding):
    (folder / "a.txt").write_bytes(f"{LINE}\n박지수가 부산에서 일한다\n".encode(encoding) * 40)
    assert "--encoding" in sh("nertool tag a.txt", 1).stderr
