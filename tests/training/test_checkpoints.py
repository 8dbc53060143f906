"""A run that is stopped, killed or out of space harms nothing, and goes on to the same result."""

import errno
import json
import os
import signal
import subprocess
import sys
from itertools import count

import pytest

import nertool
from nertool.progress import Watcher
from nertool.tagging.config import ModelConfig
from nertool.training import loop
from nertool.training.train import train
from nertool.training.train_settings import TrainSettings
from nertool.workspace import Workspace


class Stopper(Watcher):
    """Presses Ctrl-C at the first step after `epochs` epochs."""

    def __init__(self, epochs=None):
        self.limit, self.epochs = epochs, []

    def note(self, message):
        if message.startswith("epoch"):
            self.epochs.append(int(message.split()[1]))

    def advance(self, *_):
        if len(self.epochs) == self.limit:
            raise KeyboardInterrupt


def outcome(folder):
    about = json.loads((folder / "model.json").read_text())
    files = {name: (folder / name).read_bytes() for name in about["files"]}
    return files, about["temperature"], [(each["loss"], each["valid_f1"]) for each in about["history"]]


def visible_files(workdir):
    paths = [path for kind in ("corpora", "models") for path in workdir.glob(f"{kind}/[!.]*/*")]
    return {path: path.read_bytes() for path in paths}


@pytest.fixture
def workdir(tmp_path, prepare_toy):
    return prepare_toy(tmp_path)


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_resuming_gives_the_result_of_an_unbroken_run(workdir, tiny, recipe, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    options, workspace = tiny | {"recipe": recipe, "epochs": 5}, Workspace(workdir)
    unbroken = train(TrainSettings(**options), workspace)
    for resume in (False, True):
        with pytest.raises(KeyboardInterrupt):
            train(TrainSettings(**options, resume=resume), workspace, Stopper(1 + resume))
    assert [folder for folder, _ in workspace.contents(ModelConfig)] == [unbroken]

    other, last = Stopper(), Stopper()
    train(TrainSettings(**options, seed=2, resume=True), workspace, other)
    resumed = train(TrainSettings(**options, resume=True), workspace, last)
    assert (other.epochs[0], last.epochs[0]) == (1, 4)
    assert outcome(resumed) == outcome(unbroken)
    assert not list(workdir.glob("checkpoints/*"))


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_fault_while_any_file_is_written_leaves_the_workspace_as_it_was(workdir, tiny, fault, monkeypatch):
    options = tiny | {"epochs": 1, "recipe": "paper", "workdir": workdir}
    first = nertool.train(**options)
    before, fsync = visible_files(workdir), os.fsync
    for fatal in count():
        calls = count()

        def failing(descriptor, calls=calls, fatal=fatal):
            if next(calls) == fatal:
                os.ftruncate(descriptor, 10)
                raise fault
            fsync(descriptor)

        monkeypatch.setattr(os, "fsync", failing)
        try:
            last = nertool.train(**options, resume=True)
            break
        except type(fault):
            assert visible_files(workdir) == before
            assert not list(workdir.rglob("*.part"))
    assert fatal >= len(list(first.iterdir()))
    assert outcome(last) == outcome(first)


KILLED_WHILE_SAVING = """
import json, os, signal, sys, nertool
from nertool.features.tables import Table
Table.save = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
nertool.train(workdir=sys.argv[1], **json.loads(sys.argv[2]))
"""


def test_a_kill_while_the_model_is_written_loses_nothing(workdir, tiny):
    first = nertool.train(workdir=workdir, **tiny)
    before = visible_files(workdir)
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_SAVING, workdir, json.dumps(tiny)], check=False
    )
    assert killed.returncode == -signal.SIGKILL
    assert visible_files(workdir) == before
    assert [folder for folder, _ in Workspace(workdir).contents(ModelConfig)] == [first]
    resumed = train(TrainSettings(**tiny, resume=True), Workspace(workdir), watcher := Stopper())
    assert 1 not in watcher.epochs
    assert outcome(resumed) == outcome(first)


def test_two_like_runs_at_once_both_finish(workdir, tiny):
    """The second starts and ends while the first is between two epochs."""
    settings, workspace, folders = TrainSettings(**tiny), Workspace(workdir), []

    class Overlap(Watcher):
        def note(self, message):
            if message.split()[:2] == ["epoch", "1"]:
                folders.append(train(settings, workspace))

    folders.append(train(settings, workspace, Overlap()))
    assert [folder for folder, _ in workspace.contents(ModelConfig)] == folders[::-1]
    assert outcome(folders[0]) == outcome(folders[1])
