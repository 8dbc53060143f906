"""Running a command and measuring it from outside."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
Command = Sequence[str | Path]
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "RAYON_NUM_THREADS",
)


class Usage(NamedTuple):
    cpu: float
    """User and system seconds, of the process and of the children that it waited for."""
    wall: float
    megabytes: float
    """The peak resident memory of the largest of those processes."""


def python(*arguments: object) -> list[str]:
    return [sys.executable, "-m", *map(str, arguments)]


def program(name: str, *arguments: object) -> list[str]:
    return python(f"benchmarks.programs.{name}", *arguments)


def nertool(*arguments: object) -> list[str]:
    return python("nertool", *arguments)


def environment(threads: int = 1) -> dict[str, str]:
    """Ours, with a limit on threads, and with Python's default buffering and bytecode caching."""
    unwanted = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if name not in unwanted}
    return kept | dict.fromkeys(_THREAD_LIMITS, str(threads)) | {"PYTHONUTF8": "1"}


def run(command: Command, source: Path | None = None, target: Path | None = None, threads: int = 1) -> Usage:
    """Run `command < source > target`, and stop the benchmark if it fails."""
    with (
        NamedTemporaryFile("r") as used,
        Path(source or os.devnull).open("rb") as stdin,
        Path(target or os.devnull).open("wb") as stdout,
    ):
        metered = [sys.executable, "-IS", ROOT / "benchmarks/programs/meter.py", used.name, *command]
        done = subprocess.run(
            metered, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=environment(threads), cwd=ROOT
        )
        if done.returncode:
            raise RuntimeError(f"{shlex.join(map(str, command))} failed:\n{done.stderr.decode()[-3000:]}")
        return Usage(*map(float, used.read().split()))


def output_of(command: Command, source: Path | None = None, threads: int = 1) -> str:
    with NamedTemporaryFile("r", encoding="utf-8") as file:
        run(command, source, Path(file.name), threads)
        return file.read()


def net_seconds(whole: float, start_up: float) -> float:
    """The time less start-up. On an input so small that the difference is noise, a tenth of the time."""
    return max(whole - start_up, whole / 10)
