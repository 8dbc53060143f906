import json
from dataclasses import replace
from itertools import product

import pytest
from msgspec import structs
from typer.testing import CliRunner

from nertool.cli.main import make_app
from nertool.corpus.stored import PreparedCorpus
from nertool.digests import release_digest
from nertool.evaluation.evaluate import EvaluateSettings, evaluate
from nertool.pipeline.prepare import PrepareSettings, prepare
from nertool.tagging.config import ModelConfig
from nertool.training.comparison.compare import CompareSettings, compare
from nertool.training.comparison.runs import Run
from nertool.workspace import Workspace

SETTINGS = CompareSettings(variants=["senna", "gru"], seeds=1, hidden={"gru": [4, 8]}, epochs=8, workers=1)


def prepared(folder):
    lines = product(
        ["Ana", "Bo", "Carl", "Dina", "Eve"], ["left", "likes", "saw"], ["Lima", "Oslo", "Rome", "Kyiv"]
    )
    (folder / "trips.txt").write_text(
        "".join(f"<{who}:PER> {did} <{city}:LOC> today\n" for who, did, city in lines)
    )
    prepare(PrepareSettings(sources=[str(folder / "trips.txt")], name="trips"), Workspace(folder))
    return Workspace(folder)


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    workspace = prepared(tmp_path_factory.mktemp("compare"))
    heard = []
    settings = SETTINGS.replace(variants=["senna"], keep_models=True)
    compare(settings, workspace, lambda *news: heard.append(news))
    return workspace, compare(SETTINGS, workspace, lambda *news: heard.append(news)), heard


def test_only_new_runs_are_done(compared):
    _, _, heard = compared
    assert [(run.variant, run.hidden, finished, total) for run, finished, total in heard] == [
        ("senna", 200, 1, 1),
        ("gru", 4, 2, 3),
        ("gru", 8, 3, 3),
    ]


def test_a_kept_model_scores_what_the_table_says_and_is_no_default(compared):
    workspace, comparison, _ = compared
    (model,) = comparison.folder.glob("runs/*/model")
    f1 = evaluate(EvaluateSettings(model=model), workspace).scores.micro.f1
    assert comparison.chosen["senna"].mean("test_f1") == f1 > 50
    assert not workspace.contents(ModelConfig)


def test_results_are_written(compared):
    _, comparison, _ = compared
    assert json.loads((comparison.folder / "results.json").read_text()) == comparison.as_dict()
    assert all(
        (comparison.folder / name).read_bytes().startswith(b"\x89PNG")
        for name in ("hidden-units.png", "speed.png")
    )
    assert "Only senna is right" in (comparison.folder / "disagreements.md").read_text()


def test_the_command_finds_the_same_runs(compared):
    workspace, comparison, _ = compared
    arguments = "compare --variants senna,gru --seeds 1 --hidden gru=4,8 --epochs 8 --format json --workdir"
    result = CliRunner().invoke(
        make_app(["compare"]), [*arguments.split(), str(workspace.root)], catch_exceptions=False
    )
    assert json.loads(result.stdout) == comparison.as_dict()


def test_a_run_is_known_by_its_settings_and_its_corpus(compared):
    workspace, comparison, _ = compared
    corpus = PreparedCorpus.choose(workspace, None, None)
    run = Run(SETTINGS.runs()[1], corpus, False, comparison.folder, release_digest())
    assert run.finished
    assert not replace(
        run, corpus=replace(corpus, config=structs.replace(corpus.config, digest="other"))
    ).finished
    assert not replace(run, settings=run.settings.replace(dropout=0.1)).finished
