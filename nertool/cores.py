"""How many processes or threads to start by default."""

import os
from contextlib import suppress
from pathlib import Path


def usable_cores() -> int:
    """Those that this process may use: a container sees all of its host's, but has a quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores
