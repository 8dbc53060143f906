"""Each format, against the tagger called directly and the standard library's parsers."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
from html.parser import HTMLParser

import pytest

from nertool import load
from nertool.document import Document
from nertool.errors import NertoolError
from nertool.formats import conll
from nertool.formats.options import RecordOptions
from nertool.streaming import blocks, run
from nertool.streaming.tag_files import tag_files
from nertool.text import source
from nertool.text.tokens import Token

ENGLISH = "Maria Lopez flew to London on Monday."
KOREAN = "박지수가 부산에서 일한다"
PIECES = [
    "Maria Lopez",
    "London",
    "부산에서",
    " ",
    " ",
    "\n",
    "\r\n",
    "\n\n",
    '"',
    ",",
    ";",
    "😀",
    "\u2028",
    "\x0c",
]


@pytest.fixture(scope="module")
def tagger():
    return load("builtin")


@pytest.fixture
def tag(tagger, tmp_path):
    """Tag one file's content; what was written before an error is left in `tag.out`."""

    def tag(content, name="in.txt", workers=1, **settings):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        tag.out = io.BytesIO()
        tag.tally = tag_files(tagger, [path], tag.out, RecordOptions(**settings), workers)
        return tag.out.getvalue().decode()

    return tag


@pytest.fixture
def expected(tagger):
    return lambda text: tagger(text).to_dict()


@pytest.fixture
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 7)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 7)
    monkeypatch.setattr(run, "_SMALL_INPUT", 7)


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def table(output):
    assert output.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(output[1:], newline="")))


def random_text(rng, pieces=12):
    return "".join(rng.choices(PIECES, k=rng.randrange(pieces)))


def test_a_record_for_each_line(tag, expected):
    lines = [ENGLISH, "", "  ", KOREAN, "a\rb\x0bc\x85d\u2028e\0f", "Привет, мир"]
    assert expected(ENGLISH)["entities"]
    assert records(tag("\n".join(lines) + "\n")) == [expected(line) for line in lines]
    assert (tag.tally.records, tag.tally.undetermined) == (6, 1)


@pytest.mark.parametrize("kind", ["text", "paragraphs", "jsonl", "csv", "conll"])
def test_an_empty_file_gives_nothing(tag, kind):
    assert tag("", input=kind) == tag("\ufeff", input=kind) == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends(tag, tiny_blocks, encoding):
    saved = f"{KOREAN}\r\n{ENGLISH}".encode(encoding)
    assert tag(saved, encoding=encoding) == tag(f"{KOREAN}\n{ENGLISH}\n")


@pytest.mark.parametrize(
    ("content", "encoding", "line"),
    [
        (f"fine\n{KOREAN}\n".encode("cp949"), "utf-8", 2),
        (ENGLISH.encode("utf-16"), "utf-8", 1),
        (ENGLISH.encode("utf-16-le"), "utf-8", 1),
        (ENGLISH.encode("utf-16-le"), "utf-16", 1),
        (b"fine\nfine\n\xff\xff\n", "cp949", 3),
    ],
)
def test_a_wrong_encoding_is_refused_after_earlier_lines(tag, content, encoding, line):
    with pytest.raises(NertoolError, match=rf"in.txt:{line}: .*--encoding"):
        tag(content, encoding=encoding)
    assert tag.out.getvalue().count(b"\n") == line - 1


def test_an_unknown_encoding(tag):
    with pytest.raises(NertoolError, match="--encoding 'zip'"):
        tag(ENGLISH, encoding="zip")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tag, suffix, module):
    content = json.dumps({"text": KOREAN}).encode()
    assert tag(module.compress(content), f"in.jsonl.{suffix}") == tag(content, "in.jsonl")
    with pytest.raises(NertoolError, match="cut short"):
        tag(module.compress(content)[:-9], f"in.jsonl.{suffix}")


def test_several_files_give_places(tagger, expected, tmp_path):
    first, second, out = tmp_path / "a.txt", tmp_path / "b.csv", io.BytesIO()
    first.write_text(f"\n{ENGLISH}")
    second.write_text('text\n"a\nb"\nc\n')
    tag_files(tagger, [first, second], out, RecordOptions())
    places = [("", first, 1), (ENGLISH, first, 2), ("a\nb", second, 2), ("c", second, 4)]
    assert records(out.getvalue()) == [
        expected(text) | {"file": str(file), "line": line} for text, file, line in places
    ]


def test_the_line_limit(tag, tiny_blocks, monkeypatch):
    monkeypatch.setattr(source, "RECORD_LIMIT", 40)
    content = f"{'a' * 40}\n{'b' * 41}\n{'c' * 200}\nlast"
    with pytest.raises(NertoolError, match=r"in.txt:2: .*limit"):
        tag(content)
    assert [record["text"] for record in records(tag.out.getvalue())] == ["a" * 40]
    found = records(tag(content, on_error="record"))
    assert [record.get("text") or record["line"] for record in found] == ["a" * 40, 2, 3, "last"]


def test_paragraphs(tag, expected):
    content = "\nMaria\r\nLopez flew\r\n \r\n\r\nto London."
    assert records(tag(content, input="paragraphs")) == [
        expected("Maria\nLopez flew"),
        expected("to London."),
    ]


@pytest.mark.parametrize("kind", ["text", "paragraphs", "jsonl", "csv", "conll"])
@pytest.mark.parametrize("format", ["jsonl", "conll", "csv"])
def test_blocks_and_workers_change_no_byte(tag, request, kind, format):
    rng = random.Random(1)
    content = "text,id\n" * (kind == "csv") + "".join(random_text(rng) for _ in range(25))
    if kind == "jsonl":
        content = "".join(json.dumps({"text": random_text(rng)}) + "\n" for _ in range(10)) + content
    settings = {"input": kind, "format": format, "on_error": "record"}
    whole = tag(content, **settings)
    request.getfixturevalue("tiny_blocks")
    assert tag(content, workers=2, **settings) == whole != ""


def test_jsonl_passes_through_as_written(tag, expected):
    line = (
        f'{{"z": 123456789012345678901234567890, "body": "{KOREAN}", "a": [1.10, 1e999, NaN], "lang": "kr"}}'
    )
    output = tag(line + " \r\n", "in.jsonl", field="body", into="ner")
    assert output.startswith(line[:-1])
    added = json.loads("{" + output[len(line) :])
    assert added == {"ner": expected(KOREAN)["entities"]}


def test_jsonl_with_null_text_and_blank_lines(tag, expected):
    assert records(tag('{"text": null}\n\n', "in.jsonl")) == [expected("") | {"text": None}, expected("")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{'text': 1}", "not JSON"),
        ("[" * 5000, "not JSON"),
        ('["text"]', "not a JSON object"),
        ('{"body": "x"}', "--field"),
        ('{"text": 5}', "not a string"),
        ('{"text": "x", "entities": []}', "--into"),
        (r'{"text": "cut \ud83d"}', "surrogate"),
    ],
    ids=lambda value: value[:20],
)
def test_unreadable_jsonl(tag, line, cause):
    content = f'{{"text": "a"}}\n{line}\n{{"text": "b"}}\n'
    with pytest.raises(NertoolError, match=f"in.jsonl:2: .*{cause}"):
        tag(content, "in.jsonl")
    first, error, last = records(tag(content, "in.jsonl", on_error="record"))
    assert (first["text"], error["line"], last["text"], tag.tally.unreadable) == ("a", 2, "b", 1)
    assert cause in error["error"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_agrees_with_the_csv_module(tag, tiny_blocks, expected, delimiter):
    rng = random.Random(2)
    rows = [[str(index), random_text(rng), random_text(rng, 3)] for index in range(20)]
    rows = [[cell.replace("\r", "") for cell in row] for row in rows]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([["id", "text", "note"], *rows])
    assert records(tag(saved.getvalue(), "in.csv")) == [
        {"id": key, "note": note} | expected(text) for key, text, note in rows
    ]


@pytest.mark.parametrize(
    "saved",
    [
        '\ufeffid,text\r\n1,a 5" nail\r\n2,"two\nlines"\r\n,\r\n\r\n',
        'sep=;\nid;text;;\n1;a 5" nail;;\n2;"two\nlines"',
        'id, text\n1, a 5" nail\n  \n2, "two\nlines"\n',
        'March export,\n\nid,text\n1,"a 5"" nail"\n2,"two\nlines"\n',
    ],
)
def test_csv_as_spreadsheets_save_it(tag, tiny_blocks, expected, saved):
    assert records(tag(saved, "in.csv")) == [
        {"id": "1"} | expected('a 5" nail'),
        {"id": "2"} | expected("two\nlines"),
    ]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("Export\nid,body\n1,text\n", ":2: no column 'text'.*body.*--field"),
        ("body\nx\ny\n", ":1: no column 'text'"),
        ("text,entities\nx,y\n", ":1: .*--into"),
        ("id,text\n1\n", ":2: the row ends before"),
        ("text,a,a\nx,y,z\n", ":1: two columns"),
        ('text,id\n"a\nb",1\nc,d,2\n', ":4: 3 cells"),
        ('text\nfine\n"open\nx\n', ":3: this is not CSV"),
    ],
)
def test_unreadable_csv(tag, saved, message):
    with pytest.raises(NertoolError, match=message):
        tag(saved, "in.csv")


def test_csv_output_is_safe_in_a_spreadsheet(tag, expected):
    rows = table(tag(f'id,=x,text\n007,@a,"{KOREAN}\n{KOREAN}"\n8,,=SUM(A1)\n', "in.csv", format="csv"))
    assert list(rows[0]) == ["id", "'=x", "text", "lang", "entities"]
    assert list(rows[0].values())[:4] == ["007", "'@a", f"{KOREAN}\n{KOREAN}", "ko"]
    assert json.loads(rows[0]["entities"]) == expected(f"{KOREAN}\n{KOREAN}")["entities"]
    assert rows[1]["text"] == "'=SUM(A1)"


def test_jsonl_to_csv_drops_no_field(tag):
    content = f'{{"id": {10**30}, "text": "a", "n": -1}}\n{{"text": "b"}}\n{{"text": "c", "new": 1}}\n'
    first, second, third = table(tag(content, "in.jsonl", format="csv", on_error="record"))
    assert (first["id"], first["n"], second["id"], second["text"]) == (str(10**30), "-1", "", "b")
    assert "'new'" in third["error"]


def test_inline_and_conll_from_text(tag, tagger):
    who, where = (entity.label for entity in tagger(KOREAN).entities)
    assert tag(f"{KOREAN}\n\n", format="inline") == f"<박지수:{who}>가 <부산:{where}>에서 일한다\n\n"
    assert (
        tag(KOREAN, format="conll")
        == f"# text = {KOREAN}\n박지수\tB-{who}\n가\tO\n부산\tB-{where}\n에서\tO\n일한다\tO\n\n"
    )


def test_a_long_line_gives_the_same_rows_in_pieces(tag, monkeypatch):
    content = f"Hi\n{'Maria Lopez flew to New York and ' * 5}home\n\nBye\n"
    whole = tag(content, format="conll")
    monkeypatch.setattr(conll, "_PIECE_CHARACTERS", 4)
    assert tag(content, format="conll").replace(f"# text = {content.splitlines()[1]}\n", "") == whole
    assert "Lopez\tI-PER" in whole


@pytest.mark.parametrize("row", ["{word}", "{word} NN I-NP O", "{word}\tO", "{number}\t{word}\t_\tO"])
def test_conll_keeps_lines_and_appends_a_column(tag, tagger, row):
    words = ["Maria", "Lopez", "flew", "to", "London", "with", "#", "#friends", "."]
    text = " ".join(words)
    starts = [len(" ".join([*words[:index], ""])) for index in range(len(words))]
    tokens = [Token(word, start, start + len(word)) for word, start in zip(words, starts, strict=True)]
    tags = ["O"] * len(words)
    tagger.annotate([document := Document(text, tokens=tokens)])
    for entity in document.entities:
        for index in range(starts.index(entity.start), len(words)):
            if starts[index] < entity.end:
                tags[index] = ("B-" if starts[index] == entity.start else "I-") + entity.label
    assert tags[:2] == ["B-PER", "I-PER"]
    rows = [row.format(word=word, number=number) for number, word in enumerate(words, 1)]
    separator = " " if " " in row else "\t"
    tagged = [each + separator + iob for each, iob in zip(rows, tags, strict=True)]

    def file(start, rows):
        return "\n".join([start, "", "# sent_id = 1", *rows, "\t", "", *rows, ""])

    content = file("-DOCSTART- O", rows)
    assert tag(content, input="conll", format="conll") == file("-DOCSTART- O O", tagged)
    assert [record["text"] for record in records(tag(content, input="conll"))] == [text, text]


@pytest.mark.parametrize(
    "content",
    [
        "## id-1\t부산에 갔다\n부\tO\n산\tO\n에\tO\n \tO\n갔\tO\n다\tO\n",
        "# text = 부산에 갔다\n부산\tO\n에\tO\n갔다\tO\n",
        "; 부산에 갔다\n1\t부산\tNNP\tO\n1\t에\tJKB\tO\n2\t갔다\tVV\tO\n",
    ],
)
def test_korean_columns_keep_their_spacing(tag, content):
    assert [record["text"] for record in records(tag(content, input="conll"))] == ["부산에 갔다"]
    assert tag(content, input="conll", format="conll").count("\n") == content.count("\n")


def test_conll_rows_that_end_with_cr_are_refused(tag):
    with pytest.raises(NertoolError, match=r":3: .*bare CR"):
        tag("Hi O\r\n\r\nto O\rLondon O\r", input="conll")


def test_conll_token_column(tag):
    assert records(tag("doc7 to\ndoc7 London\n", input="conll", field="2"))[0]["text"] == "to London"
    with pytest.raises(NertoolError, match="no column 3"):
        tag("doc7 to\n", input="conll", field="3")


def test_html_keeps_text_as_text(tag, expected):
    line = f"<script>x</script> &amp; [/b] {ENGLISH}"
    seen = []
    parser = HTMLParser()
    parser.handle_data = lambda data: seen.append((parser.lasttag, data))
    parser.feed(tag(line, format="html").partition("<main>\n")[2])
    assert "".join(data for _, data in seen).strip() == line
    assert {name for name, _ in seen} == {"p", "mark"}
    assert all(("mark", entity["text"]) in seen for entity in expected(line)["entities"])
