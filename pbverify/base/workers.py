"""Runs tasks here, in new processes or on a caller's executor, and gives their results in the order of the tasks."""

from __future__ import annotations

import itertools
import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from .allocator import keep_freed_memory
from .options import Search

T = TypeVar("T")
R = TypeVar("R")


@contextmanager
def with_workers(search: Search) -> Iterator[Search]:
    """The same search, with an executor if it has several jobs. A process starts only when it is needed."""
    if search.executor or search.jobs == 1:
        yield search
        return
    pool = ProcessPoolExecutor(search.jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield replace(search, executor=pool)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    # Ctrl-C goes to the whole process group, and is for the parent to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keep_freed_memory()


def in_order(work: Callable[[T], R], tasks: Iterable[T], search: Search) -> Generator[tuple[T, R], None, None]:
    """Closing it cancels the tasks that have not started."""
    if search.executor is None:
        yield from ((task, work(task)) for task in tasks)
        return
    waiting = iter(tasks)
    running: deque[tuple[T, Future[R]]] = deque()
    try:
        while True:
            for task in itertools.islice(waiting, 2 * search.jobs - len(running)):
                running.append((task, search.executor.submit(work, task)))
            if not running:
                return
            task, future = running.popleft()
            yield task, future.result()
    finally:
        for _, future in running:
            future.cancel()
