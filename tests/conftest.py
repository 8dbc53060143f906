import os

import pytest

import nertool

os.environ.pop("NERTOOL_WORKDIR", None)


@pytest.fixture(scope="session")
def starter_workdir(tmp_path_factory):
    """A workspace with both starter corpora prepared. Tests may add models to it only with `out`."""
    workdir = tmp_path_factory.mktemp("starter")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(workdir)
        nertool.prepare(workdir=workdir)
    return workdir


@pytest.fixture(scope="session")
def small_model(starter_workdir, tmp_path_factory):
    """The folder of a small English model, trained as a user would."""
    out = tmp_path_factory.mktemp("models") / "small"
    settings = {"hidden": 24, "projection": 32, "epochs": 8, "learning_rate": 0.02, "threads": 1}
    return nertool.train(lang="en", out=out, workdir=starter_workdir, **settings)


@pytest.fixture(scope="session")
def describe_model():
    """Writes a model's description, which is all that listing and choosing read."""

    def describe(folder, lang, created, default=True):
        from nertool.scores import Score, Scores
        from nertool.tagging.config import ModelConfig, Reference

        score = Score.from_counts(13, 16, 16)
        fields = {"unit": "word", "labels": ["X"], "variant": "gru", "recipe": "default", "prefixes": "BIES"}
        fields |= {
            "whole_tokens": False,
            "corpus": Reference("old", ""),
            "scores": {"valid": Scores(score, score, {})},
        }
        ModelConfig(format=2, lang=lang, created=created, default=default, **fields).write(folder)

    return describe
