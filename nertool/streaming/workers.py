"""An ordered map over worker processes that cannot hang or outlive its parent.

Each worker has a pipe of its own, so either side sees the other's death as the end of that pipe. The
standard library's pools share one pipe, and wait for ever on a worker killed halfway through a reply.
"""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import Queue, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from nertool.errors import NertoolError

Item = TypeVar("Item")
Result = TypeVar("Result")


def _serve(work: Callable[[Any], Any], parent: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    for connection in inherited:  # left open, these would hide the parent's death
        connection.close()
    with suppress(EOFError, OSError):
        while True:
            item = parent.recv()
            try:
                reply = work(item)
            except (NertoolError, OSError) as error:
                reply = error
            parent.send(reply)


def _ask(idle: SimpleQueue[Connection], item: Any) -> Any:
    worker = idle.get()
    try:
        worker.send(item)
        reply = worker.recv()
    except (EOFError, OSError):
        raise NertoolError(
            "A worker process died, so the output is incomplete. If memory ran out, use fewer --workers."
        ) from None
    finally:
        idle.put(worker)
    if isinstance(reply, Exception):
        raise reply
    return reply


def _feed(futures: Iterator[Future], pending: Queue[Future | Exception | None]) -> None:
    try:
        for future in futures:
            pending.put(future)
        pending.put(None)
    except Exception as error:
        pending.put(error)


def map_in_workers(work: Callable[[Item], Result], items: Iterator[Item], count: int) -> Iterator[Result]:
    """`map(work, items)`. A thread reads `items` a little ahead, so no result waits for the next item."""
    # A fork is instant and shares the loaded models, but hangs once a JVM runs.
    can_fork = sys.platform == "linux" and "jpype" not in sys.modules
    context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
    connections: list[Connection] = []
    processes = []
    idle: SimpleQueue[Connection] = SimpleQueue()
    threads = ThreadPoolExecutor(count)
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            connections.append(ours)
            process = context.Process(target=_serve, args=(work, theirs, connections), daemon=True)
            with theirs:
                process.start()
            processes.append(process)
            idle.put(ours)
        pending: Queue[Future | Exception | None] = Queue(2 * count)
        futures = (threads.submit(_ask, idle, item) for item in items)
        Thread(target=_feed, args=(futures, pending), daemon=True).start()
        while (future := pending.get()) is not None:
            if isinstance(future, Exception):
                raise future
            yield future.result()
    finally:
        for process in processes:
            process.kill()
        threads.shutdown(cancel_futures=True)
        for process in processes:
            process.join()
