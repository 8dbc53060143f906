import json
import unicodedata

import pytest

from nertool.errors import NertoolError
from nertool.formats.reading import read_file

TEXT = "Ana saw Lima"
FOUND = [(TEXT, [("Ana", "PER"), ("Lima", "LOC")])]
TRIPLES = [[8, 12, "LOC"], [0, 3, "PER"]]
OBJECTS = [{"start": start, "end": end, "label": label} for start, end, label in TRIPLES]
WORDS, TAGS = TEXT.split(), ["B-PER", "O", "B-LOC"]


def task(*annotations, text=TEXT):
    def regions(spans):
        return [
            {"type": "labels", "value": {"start": s, "end": e, "labels": [label]}} for s, e, label in spans
        ]

    others = [{"type": "relation"}, {"type": "choices", "value": {"choices": ["news"]}}]
    return {
        "id": 1,
        "data": {"body": text},
        "annotations": [{"result": regions(each) + others} for each in annotations],
    }


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "entities": OBJECTS, "labels": ["news"]},
        {"id": 1, "text": TEXT, "label": TRIPLES},
        {"id": 1, "data": TEXT, "labels": TRIPLES},
        {
            "text": TEXT,
            "entities": [{"id": 1, "start_offset": s, "end_offset": e, "label": k} for s, e, k in TRIPLES],
        },
        {"text": TEXT, "spans": OBJECTS, "tokens": [{"text": word} for word in WORDS], "answer": "accept"},
        {
            "text": TEXT,
            "label": [{"start": s, "end": e, "text": TEXT[s:e], "labels": [k]} for s, e, k in TRIPLES],
        },
        {"text": TEXT, "label": [[7, 12, "LOC"], [0, 4, "PER"], [0, 3, "PER"]]},
        task(TRIPLES),
        {"tokens": WORDS, "ner_tags": TAGS},
        {"words": WORDS, "labels": TAGS},
        {
            "sents": [WORDS],
            "vertexSet": [[{"sent_id": 0, "pos": [i, i + 1], "type": TAGS[i][2:]}] for i in (2, 0)],
        },
    ],
)
def test_record_shapes_as_lines_or_an_array(names, record):
    assert names([record, record]) == names(json.dumps([record, record], indent=2)) == FOUND * 2


@pytest.mark.parametrize(
    "table",
    [
        f'text,entities\n{TEXT},"[[0, 3, ""PER""], [8, 12, ""LOC""]]"\n',
        f"Week 2;\n;\nText;Label\n{TEXT};[(0, 3, 'PER'), (8, 12, 'LOC')]\n;\n",
        f"id\ttext\tspans\n1\t{TEXT}\t{json.dumps(OBJECTS)}\n",
        f"text,start,end,label\n{TEXT},0,3,PER\n{TEXT},8.0,12.0,LOC\n",
        f'tokens,ner_tags\n"{WORDS}","{TAGS}"\n',
        "tokens,ner_tags\n['Ana' 'saw' 'Lima'],['B-PER' 'O' 'B-LOC']\n",
        f"sentence\ttags\n{TEXT}\tB-PER O B-LOC\n",
    ],
)
def test_tables(names, table):
    assert names(table) == FOUND


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('text,entities\nfine,[]\n"open,[]\n', "corpus:3: .*Close each quoted cell"),
        ("text,entities\nLima, now,[]\n", "corpus:2: this row has more cells"),
        ('text,entities\n"two\nlines",[]\nLima,[[0\n', "corpus:4: .* not a JSON list"),
    ],
)
def test_broken_tables(read, table, message):
    with pytest.raises(NertoolError, match=message):
        read(table)


def test_a_span_may_end_inside_a_word(names):
    assert names([{"text": "Lima-based", "label": [[0, 4, "LOC"]]}]) == [("Lima-based", [("Lima", "LOC")])]


def test_scores_language_group_and_other_fields_are_kept(read):
    record = {"text": TEXT, "lang": "en", "doc_id": 4, "entities": [{**OBJECTS[0], "score": 0.25}]}
    (document,) = read([record]).documents
    assert (document.entities[0].score, document.lang, document.extra) == (0.25, "en", {"doc_id": 4})
    assert (document.group, document.tokens) == (f"{document.file}#4", None)


def test_overlaps(read):
    records = [
        {"text": TEXT, "label": []},
        {"text": TEXT, "label": [[0, 3, "PER"], [4, 7, "X"], [4, 12, "ORG"]]},
    ]
    with pytest.raises(NertoolError, match=r"corpus:2: .*--overlaps longest"):
        read(records, overlaps="refuse")
    reading = read(records)
    assert [entity.text for entity in reading.documents[1].entities] == ["Ana", "saw Lima"]
    assert [problem.line for problem in reading.problems] == [2]


@pytest.mark.parametrize(
    "span",
    [[8, 13, "LOC"], [-1, 3, "PER"], [3, 3, "PER"], [0.5, 3, "PER"], [0, 3, 7], [0, 3], [0, 3, "PER", "Bob"]],
)
def test_bad_spans_are_refused_by_line(read, span):
    with pytest.raises(NertoolError, match="corpus:2: "):
        read([{"text": TEXT, "label": TRIPLES}, {"text": TEXT, "label": [span]}], overlaps="longest")


def test_utf16_offsets(read, names):
    text = "😀 부산에서 만나"
    found = [(text, [("부산", "LOC")])]
    quoted = [{"text": text, "entities": [{"text": "부산", "start": 3, "end": 5, "label": "LOC"}]}]
    assert names(quoted) == found
    assert "UTF-16" in read(quoted).problems[0].message
    bare = [{"text": text, "label": [[3, 5, "LOC"]]}]
    assert names(bare) == names(bare, offsets="utf-16") == found
    assert names([{"text": text, "label": [[2, 4, "LOC"]]}], offsets="codepoints") == found


def test_code_points_need_no_flag_where_only_they_give_whole_words(names):
    assert names([{"text": "😀 Lima now", "label": [[2, 6, "LOC"]]}]) == [("😀 Lima now", [("Lima", "LOC")])]


def test_text_decomposed_after_it_was_annotated(read, names):
    text = unicodedata.normalize("NFD", "어제 부산에서")
    assert names([{"text": text, "label": [[3, 5, "LOC", "부산"]]}]) == [("어제 부산에서", [("부산", "LOC")])]
    assert names([{"text": text, "label": [[5, 10, "LOC"]]}]) == [(text, [(text[5:10], "LOC")])]
    bare = [{"text": text, "label": [[0, 2, "DATE"]]}]
    with pytest.raises(NertoolError, match=r"'어제' with --offsets nfc"):
        read(bare)
    assert names(bare, offsets="nfc") == [("어제 부산에서", [("어제", "DATE")])]


@pytest.mark.parametrize(
    "records",
    [
        [
            {"text": TEXT, "label": TRIPLES},
            {"text": "b", "spans": [], "answer": "accept"},
            {"text": "c", "label": []},
        ],
        [task(TRIPLES), task([], text="b"), task(text="c")],
        [{"tokens": WORDS, "tags": TAGS}, {"tokens": ["b"], "tags": ["O"]}, {"tokens": ["c"]}],
    ],
)
def test_unannotated_records_are_counted_and_can_be_dropped(read, records):
    kept, dropped = read(records), read(records, drop_unannotated=True)
    assert kept.unannotated == dropped.unannotated == 1
    assert [document.text for document in kept.documents] == [TEXT, "b", "c"]
    assert [document.text for document in dropped.documents] == [TEXT, "b"]


def test_rejected_answers_are_reported(read):
    reading = read([{"text": TEXT, "spans": OBJECTS, "answer": "reject"}])
    assert (reading.documents, len(reading.problems)) == ([], 1)


@pytest.mark.parametrize(
    ("record", "flag", "options"),
    [
        ({"body": TEXT, "label": TRIPLES}, "--text-field", {"text_field": "body"}),
        ({"text": TEXT, "gold": TRIPLES}, "--label-field", {"label_field": "gold"}),
        (
            {"text": TEXT, "entities": OBJECTS[:1], "label": TRIPLES},
            "--label-field",
            {"label_field": "label"},
        ),
        ({"tokens": WORDS, "tags": [1, 0, 2]}, "--tag-names", {"tag_names": "O,B-PER,B-LOC"}),
    ],
)
def test_doubt_names_the_flag_that_settles_it(names, record, flag, options):
    with pytest.raises(NertoolError, match=flag):
        names([record])
    assert names([record], **options) == FOUND


def test_broken_json_is_named_by_line(read):
    with pytest.raises(NertoolError, match=r"corpus:3: .* not JSON"):
        read('{"text": "a", "label": []}\n\n{"text": "b", "label": [\n{"text": "c", "label": []}\n')
    with pytest.raises(NertoolError, match="cut short"):
        read('[{"text": "a", "label": []},')


def test_parquet(tmp_path):
    import pyarrow
    import pyarrow.parquet

    path = tmp_path / "corpus.parquet"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([{"text": TEXT, "entities": OBJECTS}]), path)
    assert [entity.text for entity in read_file(path).documents[0].entities] == ["Ana", "Lima"]
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(NertoolError, match="not a whole Parquet file"):
        read_file(path)
