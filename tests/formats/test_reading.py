import bz2
import gzip
import json
import lzma
import random
import re
import unicodedata
from itertools import pairwise

import pytest

from nertool.errors import NertoolError
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file
from nertool.formats.registry import READABLE

TEXT = "어제 부산 여행"
SPAN = {"text": "부산", "label": "LC", "start": 3, "end": 5}
MORPHEMES = [{"id": index, "lemma": word, "type": "NNG"} for index, word in enumerate(TEXT.split())]
RECORDS = {
    "spans": {"text": TEXT, "entities": [SPAN]},
    "tokens": {"tokens": TEXT.split(), "tags": ["O", "B-LC", "O"]},
    "label-studio": {
        "data": {"text": TEXT},
        "annotations": [{"result": [{"value": {"text": "부산", "start": 3, "end": 5, "labels": ["LC"]}}]}],
    },
    "nikl": {
        "document": [
            {"sentence": [{"form": TEXT, "NE": [{"form": "부산", "label": "LC", "begin": 3, "end": 5}]}]}
        ]
    },
    "wisenlu": {
        "sentence": [
            {"text": TEXT, "morp": MORPHEMES, "NE": [{"text": "부산", "type": "LC", "begin": 1, "end": 1}]}
        ]
    },
    "docred": {"sents": [TEXT.split()], "vertexSet": [[{"sent_id": 0, "pos": [1, 2], "type": "LC"}]]},
}
SAMPLES = {
    "conll": f"# text = {TEXT}\n어제\tO\n부산\tB-LC\n여행\tO\n",
    "klue": "## klue-ner-1\t어제 <부산:LC> 여행\n"
    "어\tO\n제\tO\n \tO\n부\tB-LC\n산\tI-LC\n \tO\n여\tO\n행\tO\n",
    "etri": f"; {TEXT}\n$어제 <부산:LC> 여행\n1\t어제\tNNG\tO\n2\t부산\tNNP\tB_LC\n3\t여행\tNNG\tO\n",
    "kmou": f"## 1\n## {TEXT}\n## 어제 <부산:LC> 여행\n"
    "어제\t어제\tNNG\tO\n_\t_\t_\tO\n부산\t부산\tNNP\tB-LC\n_\t_\t_\tO\n여행\t여행\tNNG\tO\n",
    "inline": "어제 <부산:LC> 여행\n",
    "csv": f'text,entities\n{TEXT},"[[3, 5, ""LC"", ""부산""]]"\n',
    **{name: json.dumps(record, ensure_ascii=False) + "\n" for name, record in RECORDS.items()},
}
SAVINGS = {
    "plain": ("", "utf-8", str.encode),
    "bom": ("", "utf-8", lambda text: text.encode("utf-8-sig")),
    "crlf": ("", "utf-8", lambda text: text.replace("\n", "\r\n").encode()),
    "cr": ("", "utf-8", lambda text: text.replace("\n", "\r").encode()),
    "nfd": ("", "utf-8", lambda text: unicodedata.normalize("NFD", text).encode()),
    "blank rows": ("", "utf-8", lambda text: f"\n{text}\n \n\t\n".encode()),
    "no last line end": ("", "utf-8", lambda text: text.rstrip().encode()),
    "cp949": ("", "cp949", lambda text: text.encode("cp949")),
    "utf-16": ("", "utf-16", lambda text: text.encode("utf-16")),
    "gzip": (".gz", "utf-8", lambda text: gzip.compress(text.encode())),
    "bzip2": (".bz2", "utf-8", lambda text: bz2.compress(text.encode())),
    "xz": (".xz", "utf-8", lambda text: lzma.compress(text.encode())),
}


@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_is_recognised_however_it_was_saved(tmp_path, format):
    for saving, (suffix, encoding, save) in SAVINGS.items():
        path = tmp_path / f"corpus{suffix}"
        path.write_bytes(save(SAMPLES[format]))
        for input in (None, format):
            reading = read_file(path, ReadOptions(input=input, encoding=encoding))
            (document,) = reading.documents
            assert (reading.format, document.text, document.entities) == (
                format,
                TEXT,
                [("부산", "LC", 3, 5, None)],
            ), saving
            assert document.file == str(path) and document.line


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Only plain text.\nNothing is marked here.\n", "--input"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        ("Lima\tB-LOC\n".encode("utf-16-le"), "--encoding"),
        ("a\tO\n부산\tB-LC\n".encode("cp949"), "corpus:2: .*--encoding"),
    ],
)
def test_what_is_no_corpus_says_why(tmp_path, content, message):
    (tmp_path / "corpus").write_bytes(content)
    with pytest.raises(NertoolError, match=message):
        read_file(tmp_path / "corpus")


def check_reads_or_refuses(path, content, options):
    path.write_bytes(content.encode(errors="backslashreplace"))
    try:
        documents = read_file(path, options).documents
    except NertoolError as error:
        assert str(path) in str(error)
        return
    for document in documents:
        for entity in document.entities:
            assert entity.text == document.text[entity.start : entity.end] == entity.text.strip() != ""
        for spans in (document.entities, document.tokens or []):
            offsets = [
                0,
                *(offset for span in spans for offset in (span.start, span.end)),
                len(document.text),
            ]
            assert all(first <= second for first, second in pairwise(offsets)), content


@pytest.mark.parametrize("format", SAMPLES)
def test_damaged_text_is_read_or_refused(tmp_path, format):
    rng = random.Random(format)
    pieces = re.findall(r"\w+|\W", SAMPLES[format] * 2)
    noise = [
        *pieces,
        *"\t\n\r ,;\"'#$<>:[]{}_+-I\0😀\u0301\ud800",
        "",
        "",
        "B-",
        "-DOCSTART-",
        "-1",
        "99",
        "null",
    ]
    for _ in range(200):
        damaged = list(pieces)
        for _ in range(rng.randint(1, 5)):
            start = rng.randrange(len(damaged))
            damaged[start : start + rng.randrange(3)] = [rng.choice(noise)]
        input = rng.choice([None, format, rng.choice(READABLE)])
        options = ReadOptions(input=input, overlaps=rng.choice(["refuse", "longest"]))
        check_reads_or_refuses(tmp_path / "corpus", "".join(damaged), options)


@pytest.mark.parametrize("format", RECORDS)
def test_records_of_the_wrong_shape_are_read_or_refused(tmp_path, format):
    rng = random.Random(format)
    junk = [
        None,
        True,
        -1,
        0,
        2,
        10**400,
        1.5,
        float("nan"),
        "",
        " ",
        "x",
        "😀",
        "\ud800",
        [],
        [[]],
        [1],
        ["O"],
        {},
    ]

    def damage(value):
        if rng.random() < 0.06:
            return rng.choice(junk)
        if isinstance(value, dict):
            return {key: damage(item) for key, item in value.items() if rng.random() > 0.03}
        return [damage(item) for item in value] if isinstance(value, list) else value

    for _ in range(200):
        content = json.dumps([RECORDS[format], damage(RECORDS[format])][:: rng.choice([1, -1])])
        check_reads_or_refuses(tmp_path / "corpus", content, ReadOptions(input=rng.choice([None, format])))


@pytest.mark.parametrize("unit", ["<", "<a:b", "[", '{"a":', '"', "O ", "\t", ",O", "#", "\u0301", " "])
def test_long_runs_do_not_hang_a_parser(tmp_path, unit):
    for input in (None, "conll", "inline", "csv", "jsonl"):
        check_reads_or_refuses(tmp_path / "corpus", unit * 30_000 + "x", ReadOptions(input=input))
