import json
import shlex
import signal
import subprocess
import sys

import pytest

NERTOOL = [sys.executable, "-m", "nertool"]
NEWS = "박지수가 부산에서 일한다\nAna Ruiz flew to Lima.\n"


def run(folder, arguments):
    command = [*NERTOOL, *shlex.split(arguments)]
    done = subprocess.run(command, cwd=folder, input=NEWS, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chain")
    assert "starter" in "".join((done := run(folder, "prepare")).stdout + done.stderr)
    return folder


def test_the_chain_works_in_an_empty_folder_and_a_starter_model_is_never_the_default(prepared):
    trained = run(prepared, "train --model scrn-crf --lang ko --epochs 1 --hidden 8 --threads 1")
    assert trained.stdout == ""
    assert "starter-ko" in trained.stderr

    tagged = run(prepared, "tag")
    names = [[each["text"] for each in json.loads(line)["entities"]] for line in tagged.stdout.splitlines()]
    assert names == [["박지수", "부산"], ["Ana Ruiz", "Lima"]]
    assert ("builtin" in tagged.stderr, "starter" in tagged.stderr) == (True, False)

    evaluate, tag = (line.partition("nertool ")[2] for line in trained.stderr.splitlines()[-2:])
    assert 0 <= json.loads(run(prepared, f"{evaluate} --json").stdout)["micro"]["f1"] <= 100
    (prepared / "news.txt").write_text(NEWS, encoding="utf-8")
    assert "scrn-crf" in run(prepared, tag).stderr
    assert (
        "still uses builtin for Korean, and not this model: it learnt only from the starter" in trained.stderr
    )


def test_ctrl_c_ends_training_without_a_traceback_or_a_model(prepared):
    options = shlex.split("train --model ffnn --lang en --epochs 9999 --hidden 4 --threads 1 --out stopped")
    with subprocess.Popen([*NERTOOL, *options], cwd=prepared, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("epoch") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in (said := process.stderr.read())
    assert "--resume" in said
    assert process.returncode == 130
    assert not list(prepared.glob("*stopped*"))
