"""Several records for one text."""

import json

import pytest

from nertool.corpus.sources import read_all
from nertool.formats.options import ReadOptions
from nertool.formats.writing import write_documents

TEXT = "Ida met Noor in Oslo"
IDA, NOOR, OSLO = [0, 3, "PER"], [8, 12, "PER"], [16, 20, "LOC"]


def judged(reading):
    (document,) = reading.documents
    unknown = [document.text[start:end] for start, end in document.unknown or ()]
    return [(entity.text, entity.label) for entity in document.entities], unknown


def annotators(*spans):
    return [{"text": TEXT, "label": each, "annotator": number} for number, each in enumerate(spans)]


def question(span, answer):
    spans = [dict(zip(("start", "end", "label"), span, strict=True))]
    return {"text": TEXT, "spans": spans, "answer": answer, "_view_id": "ner"}


@pytest.mark.parametrize(
    ("spans", "entities", "unknown"),
    [
        ([[IDA, NOOR], [IDA]], [("Ida", "PER")], ["Noor"]),
        ([[IDA, NOOR], [IDA, OSLO], [NOOR]], [("Ida", "PER"), ("Noor", "PER")], ["Oslo"]),
        ([[OSLO], [[16, 20, "ORG"]]], [("Oslo", "LOC|ORG")], []),
        ([[OSLO], [[16, 20, "ORG"]], [OSLO]], [("Oslo", "LOC")], []),
        ([[OSLO], [[13, 20, "LOC"]]], [], ["in Oslo"]),
    ],
)
def test_annotators_vote_and_their_disputes_are_reported(read, spans, entities, unknown):
    reading = read(annotators(*spans))
    assert judged(reading) == (entities, unknown)
    assert ["disagree" in problem.message for problem in reading.problems] == [True]


def test_an_empty_copy_has_no_vote(read):
    reading = read(annotators([], [IDA], [IDA]))
    assert judged(reading) == ([("Ida", "PER")], [])
    assert (reading.merged, reading.unannotated, reading.problems) == (2, 0, [])


def test_a_repeated_sentence_is_no_copy(read):
    assert len(read([{"text": TEXT, "label": [IDA]}, {"text": TEXT, "label": [NOOR]}]).documents) == 2


def test_binary_answers_leave_the_rest_unknown(read):
    asked = [question(IDA, "accept"), question([4, 7, "ORG"], "reject"), question(OSLO, "accept")]
    assert judged(read(asked)) == ([("Ida", "PER"), ("Oslo", "LOC")], ["met Noor in"])
    assert judged(read([*asked, question(OSLO, "reject")])) == ([("Ida", "PER")], ["met Noor in Oslo"])


def test_a_span_with_its_own_rejection_is_left_out(read):
    spans = [question(s, "")["spans"][0] | {"answer": a} for s, a in ((IDA, "accept"), (NOOR, "reject"))]
    assert judged(read([{"text": TEXT, "spans": spans}])) == ([("Ida", "PER")], ["met Noor in Oslo"])


def test_a_file_for_each_annotator(tmp_path):
    for name, done in (("admin", ()), ("one", (0,)), ("two", (1,))):
        records = [{"id": n, "text": f"{TEXT} {n}", "label": [IDA] * (n in done)} for n in range(3)]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    gathered = read_all(tmp_path, ReadOptions())
    assert [(each.text[-1], len(each.entities)) for each in gathered.documents] == [
        ("0", 1),
        ("1", 1),
        ("2", 0),
    ]
    assert sum(part.reading.unannotated for part in gathered.parts) == 1


def test_what_a_dropped_span_covers_beyond_the_longer_one_is_unknown(read):
    reading = read([{"text": TEXT, "label": [[0, 12, "ORG"], [8, 15, "LOC"]]}])
    assert judged(reading) == ([("Ida met Noor", "ORG")], ["in"])


@pytest.mark.parametrize("format", ["jsonl", "json", "csv"])
def test_unknown_stretches_and_alternatives_survive_conversion(read, format):
    first = read(annotators([IDA, OSLO], [NOOR, [16, 20, "ORG"]]))
    again = read(write_documents(first.documents, format).decode())
    assert judged(again) == judged(first) == ([("Oslo", "LOC|ORG")], ["Ida", "Noor"])
