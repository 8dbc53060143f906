import json
from html.parser import HTMLParser

import pytest
from typer.testing import CliRunner

from nertool import evaluate
from nertool.cli.main import make_app
from nertool.errors import NertoolError

BOTH = """\
Ana B-PER B-PER
Ruiz I-PER I-PER
left O O
Lima B-LOC B-ORG

Acme B-ORG I-ORG
hired O O
Bo B-PER O
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NERTOOL_WORKDIR", raising=False)
    return tmp_path


@pytest.fixture
def write(folder):
    def write(name, content):
        if not isinstance(content, str):
            content = "".join(json.dumps(record) + "\n" for record in content)
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
        return name

    return write


def span(start, end, label, **more):
    return {"start": start, "end": end, "label": label, **more}


def counts(**settings):
    micro = evaluate(**settings).scores.micro
    return micro.correct, micro.predicted, micro.gold


def run(*arguments):
    return CliRunner().invoke(make_app(["evaluate"]), ["evaluate", *arguments], catch_exceptions=False)


def test_a_conlleval_file_is_scored_alone(write):
    found = json.loads(run("--pred", write("both.txt", BOTH), "--json").stdout)
    assert [found["micro"][key] for key in ("precision", "recall", "f1")] == pytest.approx(
        [200 / 3, 50, 400 / 7]
    )
    assert {label: round(row["f1"], 1) for label, row in found["labels"].items()} == {
        "LOC": 0,
        "ORG": 66.7,
        "PER": 66.7,
    }
    assert found["errors"] == {"boundary": 0, "label": 1, "missed": 1, "spurious": 0}
    assert "micro      66.67   50.00  57.14     4          3" in run("--pred", "both.txt").stdout


def test_a_last_column_of_only_o_is_not_passed_over_for_the_gold_one(write):
    gold = write("gold.conll", "Ana B-PER\nleft O\n")
    assert counts(gold=gold, pred=write("pred.conll", "Ana B-PER O\nleft O O\n")) == (0, 0, 1)


def test_predictions_may_be_in_another_column(write):
    gold = write("gold.conll", "Ana B-PER\nleft O\n")
    assert counts(gold=gold, pred=write("pred.conll", "Ana B-PER x\nleft O x\n"), pred_field="2") == (1, 1, 1)


def test_aliases_are_applied_and_said_only_when_the_sides_differ(write):
    gold = write("gold.txt", "<박지수:PS>가 <부산:LC>에서 일한다\n")
    entities = [span(0, 3, "PER"), span(5, 7, "ORG")]
    pred = write(
        "pred.jsonl",
        [{"text": "", "entities": []}, {"text": "박지수가 부산에서 일한다", "entities": entities}],
    )
    result = run(gold, "--pred", pred, "--json", "--labels", "PS")
    assert "PS as PER" in result.stderr
    assert {label: row["f1"] for label, row in json.loads(result.stdout)["labels"].items()} == {"PER": 100}
    same = run(gold, "--pred", gold, "--json")
    assert (list(json.loads(same.stdout)["labels"]), same.stderr) == (["LC", "PS"], "")


def test_texts_that_differ_are_named_by_line(write):
    gold = write("gold.conll", "Ana B-PER\nleft O\n\nBo B-PER\nran O\n")
    pred = write("pred.jsonl", [{"text": text, "entities": []} for text in ("Ana left", "Bo sat")])
    with pytest.raises(NertoolError, match=r"pred.jsonl:2: .*'Bo sat'.* gold.conll:4 has 'Bo ran'"):
        counts(gold=gold, pred=pred)


def test_gold_that_was_passed_through_is_never_taken_for_predictions(write):
    record = {"text": "Ana left", "entities": [span(0, 3, "PER")]}
    gold = write("gold.jsonl", [record])
    pred = write("pred.jsonl", [{**record, "found": [span(0, 3, "LOC", score=0.6)]}])
    with pytest.raises(NertoolError, match="--pred-field"):
        counts(gold=gold, pred=pred)
    with pytest.raises(NertoolError, match=r"no record has 'fuond'\. The fields are .*found"):
        counts(gold=gold, pred=pred, pred_field="fuond")
    with pytest.raises(NertoolError, match="only one set of entities"):
        counts(pred=gold)
    assert (
        counts(gold=gold, pred=pred, pred_field="found") == counts(pred=pred, pred_field="found") == (0, 1, 1)
    )


def test_a_folder_gives_the_split_that_is_asked_for(write):
    write("data/train.conll", "Ana B-PER\nleft O\n")
    pred = write("data/dev.conll", "Ana B-PER\nmet O\nBo B-PER\n")
    with pytest.raises(NertoolError, match="no test split"):
        counts(gold="data", pred=pred)
    found = evaluate(gold="data", pred=pred, split="valid", train="data")
    assert "the validation split of data" in found.title
    assert {name: row.gold for name, row in found.names.items()} == {"seen": 1, "unseen": 1}


def test_a_folder_needs_no_training_file(write):
    write("data/test.conll", "Ana B-PER\nleft O\n")
    assert counts(gold="data", pred=write("data/dev.conll", "Bo B-PER\nran O\n"), split="valid") == (1, 1, 1)


def test_sentences_that_were_trained_on_are_counted(write):
    train = write("train.conll", "Acme B-ORG\nhired O\nBo B-PER\n")
    assert "1 of the 2 sentences" in run("--pred", write("both.txt", BOTH), "--train", train).stderr


def test_the_report_keeps_users_text_as_text_and_loads_nothing(write, folder):
    text = '<img src=x> & "Ana" </style><script>alert(1)</script>'
    record = {"text": text, "entities": [span(0, 11, "<i>")], "found": [span(15, 18, "PER", score=0.7)]}
    evaluate(pred=write("a&b.jsonl", [record]), pred_field="found", report="report.html")
    tags, words = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = words.append
    parser.feed((folder / "report.html").read_text(encoding="utf-8"))
    assert {"img", "script", "i", "link", "src", "href"}.isdisjoint(tags)
    assert {"<img src=x>", "<i>", "1 missed", "1 spurious", "Confusion matrix", "Calibration"} <= set(words)


def test_the_report_never_replaces_data(write, folder):
    with pytest.raises(NertoolError, match="would replace"):
        counts(pred=write("both.txt", BOTH), report="both.txt")
    assert (folder / "both.txt").read_text() == BOTH
