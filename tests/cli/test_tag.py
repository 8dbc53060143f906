"""The command as a process: pipes, signals, terminals and exit codes."""

import gzip
import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from subprocess import PIPE

import psutil
import pytest

from nertool import load

TAG = [sys.executable, "-m", "nertool", "tag"]
LINE = b"Maria Lopez flew to London on Monday.\n"
PADDED = LINE[:-1] + b" " * 4000 + b"\n"  # many bytes, little work
LARGE = 300


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NERTOOL_WORKDIR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    (tmp_path / "large.txt").write_bytes(PADDED * LARGE)
    return tmp_path


def tag(*arguments, stdin=b""):
    return subprocess.run([*TAG, *arguments], input=stdin, capture_output=True, timeout=120, check=False)


def on_terminal(stream, *arguments, stdin=b""):
    ours, theirs = pty.openpty()
    with subprocess.Popen([*TAG, *arguments], stdin=PIPE, **{stream: theirs}) as process:
        os.close(theirs)
        process.stdin.write(stdin)
        process.stdin.close()
        shown = b""
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while data := terminal.read(4096):
                shown += data
    return shown.decode()


@pytest.fixture
def busy():
    """A command with two workers that has answered all it was sent, and waits for more."""
    process = subprocess.Popen(
        [*TAG, "--workers", "2"], stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0, start_new_session=True
    )
    answers = os.fdopen(os.dup(process.stdout.fileno()), "rb")
    with process, answers:
        for _ in range(LARGE):
            process.stdin.write(PADDED)
            assert b"London" in answers.readline()
        assert len(psutil.Process(process.pid).children()) >= 2
        yield process
        process.kill()


def ending(process):
    """The exit code, and what was said after the model's name. Waits for the workers, which share stderr."""
    _, *said = process.stderr.read().decode().splitlines()
    return process.wait(), said


def test_a_pipe_imports_nothing_heavy_and_leaves_nothing_behind(folder):
    text = "박지수가 부산에서 일한다"
    command = [sys.executable, "-X", "importtime", *TAG[1:]]
    done = subprocess.run(command, input=f"{text}\nПривет, мир\n", capture_output=True, text=True, check=True)
    korean, other = map(json.loads, done.stdout.splitlines())
    entities = [entity._asdict() for entity in load("builtin")(text).entities]
    assert korean == {"text": text, "lang": "ko", "entities": entities}
    assert other["lang"] == "und"
    imports = [line for line in done.stderr.splitlines() if line.startswith("import time:")]
    imported = {line.rpartition("|")[2].strip() for line in imports}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "rich", "multiprocessing"}
    named, counted = (line for line in done.stderr.splitlines() if line not in imports)
    assert "builtin" in named
    assert "1 of 2 lines" in counted
    assert [path.name for path in folder.iterdir()] == ["large.txt"]


def test_options_reach_the_tagger(small_model):
    done = tag(
        "--model", str(small_model), "--lang", "en", "--labels", "PER", "--min-score", "0.3", stdin=LINE
    )
    document = load(small_model, labels=["PER"], min_score=0.3)(LINE.decode().strip())
    assert json.loads(done.stdout)["entities"] == [entity._asdict() for entity in document.entities]
    assert small_model.name in done.stderr.decode()


def test_output_appears_only_when_complete(folder):
    out = folder / "out.csv.gz"
    assert tag("--output", out, stdin=LINE).stdout == b""
    whole = out.read_bytes()
    assert gzip.decompress(whole).decode("utf-8-sig").startswith("text,lang,entities\r\n")
    failed = tag("--output", out, stdin=LINE + b"\xff\n")
    assert (failed.returncode, out.read_bytes()) == (1, whole)
    assert b"<stdin>:2:" in failed.stderr
    assert sorted(path.name for path in folder.iterdir()) == ["large.txt", "out.csv.gz"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["large.txt", "--output", "./large.txt"], "both read and written"),
        (["large.txt", "missing.txt"], "missing.txt: No such file"),
        (["large.txt", "--into", "text"], "--into"),
        (["--field", "body"], "--input jsonl"),
    ],
)
def test_mistakes_are_refused_before_any_output(arguments, message):
    done = tag(*arguments)
    assert (done.returncode, done.stdout) == (1, b"")
    assert message in done.stderr.decode()


def test_recorded_errors_have_their_own_exit_code():
    done = tag("--on-error", "record", stdin=b"\xff\n" + LINE)
    assert done.returncode == 3
    assert ["error" in json.loads(line) for line in done.stdout.splitlines()] == [True, False]


def test_a_line_over_the_limit_is_refused_after_the_lines_before_it():
    done = tag(stdin=LINE + b"a" * (17 << 20))
    assert (done.returncode, done.stdout.count(b"\n")) == (1, 1)
    assert b"<stdin>:2:" in done.stderr
    assert b"16 MiB" in done.stderr


@pytest.mark.parametrize("format", [[], ["--format", "inline"]])
def test_a_terminal_gets_no_escapes_from_the_text(format):
    shown = on_terminal("stdout", *format, stdin=b"\x1b]0;x\x07 [bold] [/b] " + LINE)
    assert "\ufffd]0;x\ufffd [bold] [/b] " in shown
    assert ("\x1b[1;32mLondon" in shown) == (not format)


def test_only_a_long_file_gets_a_progress_bar():
    assert "100%" in on_terminal("stderr", "large.txt", "--output", "out.jsonl")
    assert "%" not in on_terminal("stderr", "--output", "out.jsonl", stdin=LINE)


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen([*TAG, "large.txt", "--workers", "2"], stdout=PIPE, stderr=PIPE) as process:
        for _ in range(LARGE // 2):
            process.stdout.readline()
        process.stdout.close()
        assert ending(process) == (141, [])


def test_ctrl_c_is_quiet(busy):
    os.killpg(busy.pid, signal.SIGINT)
    assert ending(busy) == (130, [])


def test_workers_end_with_a_killed_parent(busy):
    busy.kill()
    assert ending(busy) == (-signal.SIGKILL, [])


def test_a_killed_worker_is_an_error(busy):
    for worker in psutil.Process(busy.pid).children():
        worker.kill()
    busy.stdin.write(LINE)
    code, (message,) = ending(busy)
    assert code == 1
    assert "worker process died" in message


def test_a_workbook_is_not_written_to_a_terminal():
    assert on_terminal("stdout", "--format", "xlsx", stdin=LINE) == ""
