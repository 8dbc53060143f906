"""These tests use only the command and the documented API, each in an empty working folder."""

import json
import shlex
import subprocess
import sys

import pytest

PEOPLE = ["Ines Vidal", "Omar Haddad", "Mei Chen", "Tom Baker", "Lena Fischer"]
PLACES = ["Quito", "Oslo", "Cairo", "Porto", "Hanoi", "Perth"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def sh():
    """Run a shell line in which `nertool` is this Python's."""

    def sh(line, code=0):
        define = f'nertool() {{ {shlex.quote(sys.executable)} -P -m nertool "$@"; }}; '
        done = subprocess.run(["bash", "-c", define + line], capture_output=True, timeout=120, check=False)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr
        assert done.returncode == code, done.stderr
        return done

    return sh


@pytest.fixture
def write(folder):
    """Write text, or records as JSON Lines."""

    def write(name, content):
        if not isinstance(content, str):
            content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
        (folder / name).write_bytes(content.encode())
        return folder / name

    return write


@pytest.fixture
def trips():
    """An inline corpus that any model learns, with enough entities to validate on."""

    def trips(person="PER", place="LOC", size=90):
        return "".join(
            f"<{PEOPLE[n % 5]}:{person}> flew to <{PLACES[n % 6]}:{place}> on day {n} .\n"
            for n in range(size)
        )

    return trips


@pytest.fixture
def peak_megabytes():
    """The peak memory of the command with these arguments, which must not crash."""

    def measure(*arguments):
        script = (
            "import resource, subprocess, sys\n"
            "done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)\n"
            "peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss\n"
            "print(peak >> (20 if sys.platform == 'darwin' else 10))\n"
            "sys.exit(done.returncode)"
        )
        command = [sys.executable, "-c", script, sys.executable, "-P", "-m", "nertool", *arguments]
        return int(subprocess.run(command, capture_output=True, check=True).stdout)

    return measure
