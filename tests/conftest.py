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
    return nertool.train(
        lang="en", hidden=24, projection=32, epochs=8, threads=1, out=out, workdir=starter_workdir
    )
