"""Every command reads a file in the same way."""

import gzip
import json
import os
import pickle

import pandas as pd
import pytest

import nertool


def texts(done):
    return [json.loads(line)["text"] for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("conll", "s1\tInes\tB-PER\ns1\tleft\tO\n\ns2\tOslo\tB-LOC\ns2\tslept\tO\n"),
        ("conll", "Word Tag\nInes B-PER\nleft O\n\nOslo B-LOC\nslept O\n"),
        ("csv", 'Export\ntext;label\nInes left;"[[0, 4, ""PER""]]"\nOslo slept;[]\n'),
        ("inline", "<Ines:PER> left\n<Oslo:LOC> slept\n"),
        ("tokens", '{"tokens": ["Ines", "left"], "tags": ["B-PER", "O"]}\n{"tokens": ["Oslo", "slept"]}\n'),
    ],
)
def test_one_file_through_both_convert_and_tag(sh, write, format, content):
    write("file", content)
    assert texts(sh("nertool convert file")) == ["Ines left", "Oslo slept"]
    assert texts(sh(f"nertool tag file --input {format}")) == ["Ines left", "Oslo slept"]


@pytest.mark.parametrize(
    "cells", [['"Fine work by Lena', "Dull", 'I said no"', "ok"], ['"Top" marks for Lena', "ok"]]
)
def test_a_quotation_mark_in_tsv_swallows_no_row(sh, write, cells):
    write("in.tsv", "id\ttext\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells)))
    assert texts(sh("nertool tag in.tsv")) == cells


def test_every_field_that_is_named_is_tagged(sh, write):
    write("in.csv", "제목,본문\n부산에 비가 왔다,어제 박지수가 말했다\n")
    record = json.loads(sh("nertool tag in.csv --field 제목 --field 본문 --labels PER,LOC").stdout)
    for field, name in (("제목", "부산"), ("본문", "박지수")):
        assert [record[field][e["start"] : e["end"]] for e in record[f"{field}_entities"]] == [name]


@pytest.mark.parametrize(
    "command", ["convert", "prepare", "evaluate", "embed", "distill --teacher builtin --workdir {}"]
)
def test_an_archive_of_one_endless_line_is_refused_at_the_limit(sh, folder, starter_workdir, command):
    (folder / "bomb.gz").write_bytes(gzip.compress(b"a" * (8 << 20)) * 5)
    arguments = command.format(starter_workdir)
    assert "limit of 16 MiB" in sh(f"nertool {arguments} bomb.gz", 1).stderr


def test_the_api_checks_and_reads_its_keywords_as_the_flags_are(write):
    gold = write("gold.jsonl", [{"text": "😀 Maria Lopez left", "label": [[3, 14, "PER"]]}])
    with pytest.raises(nertool.NertoolError, match="utf-16"):
        nertool.evaluate(gold, offsets="utf16")
    assert nertool.evaluate(gold, offsets="utf-16", labels="PER,LOC").scores.micro.f1 == 100
    assert nertool.load(labels="PER,LOC")("Maria Lopez left").entities


def test_any_iterable_of_texts_and_nulls_is_tagged():
    tagger = nertool.load()
    values = ["Maria Lopez left.", None, "박지수가 떠났다", float("nan"), pd.NA]
    for given in (pd.Series(values, index=[9, 7, 5, 3, 1]), iter(values)):
        found = [[entity.text for entity in document.entities] for document in tagger.tag(given)]
        assert found == [["Maria Lopez"], [], ["박지수"], [], []]
    assert tagger(None).entities == next(tagger.stream([None])).entities == []


class Intruder:
    def __reduce__(self):
        return os.mkdir, ("intruded",)


def test_a_pickle_of_vectors_runs_no_code(write, trips, folder):
    (folder / "x.model").write_bytes(pickle.dumps(Intruder()))
    with pytest.raises(nertool.NertoolError, match="gensim's vectors"):
        nertool.prepare(write("x.txt", trips()), embeddings="x.model")
    assert not (folder / "intruded").exists()
