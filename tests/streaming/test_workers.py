import multiprocessing
import os
import sys
import time
from itertools import count, islice

import pytest

from nertool.errors import NertoolError
from nertool.streaming.workers import map_in_workers

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="local functions reach a worker only by a fork"
)


@pytest.fixture(autouse=True)
def forking(monkeypatch):
    """Other tests may have imported jpype; these workers never touch Java."""
    monkeypatch.delitem(sys.modules, "jpype", raising=False)


def test_results_keep_their_order():
    def work(number):
        time.sleep(0.02 * (number % 3 == 0))
        return number, os.getpid()

    numbers, processes = zip(*map_in_workers(work, iter(range(12)), 3), strict=True)
    assert numbers == tuple(range(12))
    assert len(set(processes) - {os.getpid()}) == 3


def test_workers_start_afresh_when_a_jvm_may_be_running(monkeypatch):
    monkeypatch.setitem(sys.modules, "jpype", sys)
    assert list(map_in_workers(eval, iter(["'jpype' in __import__('sys').modules"]), 1)) == [False]


def test_a_dead_worker_is_an_error_after_the_results_before_it():
    results = map_in_workers(lambda number: os._exit(1) if number == 5 else number, count(), 2)
    assert list(islice(results, 5)) == [0, 1, 2, 3, 4]
    with pytest.raises(NertoolError, match="worker process died"):
        next(results)
    assert not multiprocessing.active_children()


def test_errors_come_in_order():
    def items():
        yield 1
        raise NertoolError("unreadable")

    def fail(_):
        raise NertoolError("no model")

    results = map_in_workers(abs, items(), 2)
    assert next(results) == 1
    with pytest.raises(NertoolError, match="unreadable"):
        next(results)
    with pytest.raises(NertoolError, match="no model"):
        next(map_in_workers(fail, items(), 2))
