import json

import pytest

from nertool.document import Document, Entity
from nertool.errors import NertoolError
from nertool.formats.options import RecordOptions
from nertool.formats.writing import make_writer

TEXT = "Ida left Oslo"


def region(start, end, to_name="text", **value):
    return {"to_name": to_name, "value": {"start": start, "end": end, **value}}


def task(*results, data=None, **annotation):
    return {"data": data or {"text": TEXT}, "annotations": [{"result": list(results), **annotation}]}


IDA, OSLO = region(0, 3, labels=["PER"]), region(9, 13, labels=["LOC"])


def test_skipped_tasks_are_left_out_and_unseen_ones_are_unknown(read):
    reading = read([task(IDA), task(was_cancelled=True), {"data": {"text": "Not seen"}}, task()])
    assert [each.unknown for each in reading.documents] == [None, [(0, 8)], None]
    assert [problem.line for problem in reading.problems] == [2]


def test_the_ground_truth_settles_a_dispute(read):
    both = {"data": {"text": TEXT}, "annotations": [{"result": [IDA, OSLO]}, {"result": [IDA]}]}
    assert read([both]).documents[0].unknown == [(9, 13)]
    both["annotations"][0]["ground_truth"] = True
    assert len(read([both]).documents[0].entities) == 2


def test_a_taxonomy_is_a_label_and_a_span_with_none_is_unknown(read):
    reading = read([task(region(0, 3, labels=[]), region(9, 13, taxonomy=[["Geo", "Town"]]))])
    (document,) = reading.documents
    assert (document.entities, document.unknown) == ([Entity("Oslo", "Geo/Town", 9, 13)], [(0, 3)])
    assert "no label" in reading.problems[0].message


def test_each_marked_field_is_a_text(names, read):
    data = {"head": "Bergen wins", "body": TEXT, "source": "wire"}
    tasks = [
        task(region(0, 6, "head", labels=["ORG"]), region(9, 13, "t", text="Oslo", labels=["LOC"]), data=data)
    ]
    assert names(tasks) == [("Bergen wins", [("Bergen", "ORG")]), (TEXT, [("Oslo", "LOC")])]
    assert names(tasks, text_field="body") == [(TEXT, [("Oslo", "LOC")])]
    assert "left out 1" in read(tasks, text_field="body").problems[0].message


def test_spans_on_a_page_count_its_text(names):
    def on_page(start, end):
        offsets = {"startOffset": 0, "endOffset": 0, "globalOffsets": {"start": start, "end": end}}
        return region("/p[1]", "/p[1]", **offsets, hypertextlabels=["ORG"])

    page = {"html": "<h1>B&amp;Q</h1><p><b>Ikea</b> grew<br>Lidl too</p>"}
    assert names([task(on_page(0, 3), on_page(3, 7), on_page(13, 17), data=page)]) == [
        ("B&Q\nIkea grew\nLidl too", [("B&Q", "ORG"), ("Ikea", "ORG"), ("Lidl", "ORG")])
    ]


@pytest.mark.parametrize("path", ["/data/upload/1/memo.txt", "s3://bucket/memo", "https://example.org/m"])
def test_a_path_is_not_the_text(read, path):
    with pytest.raises(NertoolError, match="holds a path"):
        read([task(IDA, data={"text": path})])


def test_predictions_are_written_block_by_block_and_learnt_only_on_request(read, names):
    documents = [Document("😀 Oslo", [Entity("Oslo", "LOC", 2, 6, 0.5)], extra={"id": 4}), Document("No")]
    writer = make_writer(RecordOptions(format="label-studio"), documents[:1])
    content = b"".join(writer.finish(writer.write([each]) for each in documents)).decode()
    first, _ = json.loads(content)
    (result,) = first["predictions"][0]["result"]
    assert first["data"] == {"id": 4, "text": "😀 Oslo"}
    assert (result["from_name"], result["to_name"], result["type"]) == ("label", "text", "labels")
    assert result["value"] == {"start": 2, "end": 6, "text": "Oslo", "labels": ["LOC"]}
    assert "--label-field predictions" in read(content).problems[0].message
    assert names(content, label_field="predictions") == [("😀 Oslo", [("Oslo", "LOC")]), ("No", [])]
