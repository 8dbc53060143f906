import json
import shutil
from itertools import product

import pytest

from nertool import load
from nertool.corpus.stored import PreparedCorpus
from nertool.errors import NertoolError
from nertool.evaluation.evaluate import EvaluateSettings, evaluate
from nertool.pipeline.prepare import PrepareSettings, prepare
from nertool.tagging.config import ModelConfig
from nertool.training.train import train
from nertool.training.train_settings import TrainSettings
from nertool.workspace import Workspace


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """A Korean model, then an English one; the English corpus is prepared first."""
    workspace = Workspace(tmp_path_factory.mktemp("work"))
    english = product(
        ["Ana", "Bo", "Carl", "Dina", "Eve"], ["left", "likes", "saw"], ["Lima", "Oslo", "Rome"]
    )
    korean = product(
        ["김민수", "박지수", "이하나", "최유리"], ["부산", "대구", "광주"], ["갔다", "왔다", "산다"]
    )
    texts = {
        "trips": "".join(f"<{who}:PER> {did} <{city}:LOC> today\n" for who, did, city in english),
        "여행": "".join(f"<{who}:PS>가 <{city}:LC>에 {did}\n" for who, city, did in korean),
    }
    for name, text in texts.items():
        (workspace.root / name).write_text(text, encoding="utf-8")
        prepare(PrepareSettings(sources=[str(workspace.root / name)], name=name, valid=0.25), workspace)
    for name in reversed(texts):
        train(
            TrainSettings(model="senna", data=name, hidden=16, epochs=12, learning_rate=0.02, threads=1),
            workspace,
        )
    return workspace


def test_bare_evaluate_scores_the_last_model_on_its_own_test_split(workspace):
    found = evaluate(EvaluateSettings(), workspace)
    counts = PreparedCorpus.choose(workspace, "trips", None).config.counts["test"]
    assert found.title == "trips-senna on the test split of trips"
    assert (len(found.gold), found.scores.micro.gold) == (counts.sentences, counts.entities)
    assert found.names["seen"].gold == counts.entities
    assert evaluate(EvaluateSettings(lang="ko"), workspace).data == "여행"


def test_the_validation_score_is_the_one_that_training_recorded(workspace, tmp_path):
    found = evaluate(EvaluateSettings(split="valid", report=tmp_path / "report.html"), workspace)
    (_, config), *_ = workspace.contents(ModelConfig)
    assert "validation split" in found.title
    assert found.scores.micro.f1 == config.scores["valid"].micro.f1 > 50
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("<circle") == 2 * len(config.history)


def test_a_model_scores_as_its_own_output_does(workspace, tmp_path):
    gold, pred = tmp_path / "gold.txt", tmp_path / "pred.jsonl"
    gold.write_text("<Bo:PERSON> saw <Kyiv:LOCATION> today\n<Zed:PERSON> likes rain\n")
    tagged = load(workdir=workspace.root, lang="en").tag(["Bo saw Kyiv today", "Zed likes rain"])
    records = [{"text": d.text, "entities": [entity._asdict() for entity in d.entities]} for d in tagged]
    pred.write_text("".join(json.dumps(record) + "\n" for record in records))
    direct, filed = (evaluate(EvaluateSettings(gold=gold, pred=each), workspace) for each in (None, pred))
    assert (direct.scores, direct.calibration) == (filed.scores, filed.calibration)
    assert direct.scores.labels["PER"].correct


@pytest.mark.parametrize(("english", "scored"), [(1, "여행-senna"), (20, "trips-senna and 여행-senna")])
def test_a_corpus_goes_whole_to_its_languages_model(workspace, tmp_path, english, scored):
    gold = tmp_path / "gold.txt"
    gold.write_text(
        "<김민수:PS>가 <부산:LC>에 왔다\n" * 20 + "<Bo:PS> saw <Rome:LC> today\n" * english, "utf-8"
    )
    found = evaluate(EvaluateSettings(gold=gold), workspace)
    assert found.scored == scored
    assert [d.text for d in found.gold] == [d.text for d in found.predicted]


def test_with_nothing_to_score_it_says_what_to_do(workspace, tmp_path):
    empty = Workspace(tmp_path / "empty")
    with pytest.raises(NertoolError, match="nertool train"):
        evaluate(EvaluateSettings(), empty)
    model = shutil.copytree(workspace.find(ModelConfig, "trips-senna"), tmp_path / "model")
    with pytest.raises(NertoolError, match="nertool evaluate GOLD --model"):
        evaluate(EvaluateSettings(model=model), empty)
    assert not empty.root.exists()
