"""Runs tasks here, in new processes or on a caller's executor, and gives their results in the order of the tasks.

The pools of multiprocessing and loky do not serve: their workers outlive a killed parent, and import from the working
folder, which may be a stranger's. Those of multiprocessing also run the caller's script again.
"""

from __future__ import annotations

import faulthandler
import itertools
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from .interpreter import own_the_process
from .options import Search
from .processes import Child
from .source import InputError

T = TypeVar("T")
R = TypeVar("R")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerLost(InputError):
    def __init__(self, status: int) -> None:
        self.status = status
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        super().__init__(f"a worker process {how}, so its work has no result; it may have run out of memory")

    @property
    def was_out_of_time(self) -> bool:
        return self.status == (-signal.SIGPROF if hasattr(signal, "setitimer") else 1)


class Worker:
    """Another Python process, which runs one call at a time."""

    def __init__(self) -> None:
        # A fixed order of sets, for SymPy. One thread for NumPy, since the other workers have the other cores.
        settings = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
        self._child = Child([sys.executable, "-P", "-c", _START, *sys.path], env=os.environ | settings)

    def call(self, work: Callable[..., R], *args: Any, seconds: float = 0) -> R:
        """After that many `seconds` of processor time the system kills the worker, with SIGPROF."""
        request = pickle.dumps((work, args, seconds))
        try:
            self._child.input.write(request)
            self._child.input.flush()
            has_failed, outcome = pickle.load(self._child.output)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise WorkerLost(self._child.process.wait()) from None
        if has_failed:
            raise outcome
        result: R = outcome
        return result

    @property
    def is_alive(self) -> bool:
        return self._child.process.poll() is None

    def end(self) -> None:
        self._child.end()
        self._child.output.close()


def serve() -> None:
    """The worker's side."""
    own_the_process()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            work, args, seconds = pickle.load(sys.stdin.buffer)
            _die_after(seconds)
            try:
                reply = False, work(*args)
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                reply = True, error
            _die_after(0)
            replies.write(pickle.dumps(reply))
            replies.flush()
    os._exit(0)


def _die_after(seconds: float) -> None:
    """Even inside a library's C code. 0 calls it off."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:  # Windows has only the wall clock
        faulthandler.dump_traceback_later(5 * seconds, file=sys.stdout, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


class _Pool(ThreadPoolExecutor):
    """Each thread hands its tasks to a worker of its own. If one is lost, all are ended, so that nobody waits."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._workers: dict[int, Worker] = {}
        self._guard = threading.Lock()
        self._ended_by: Exception | None = None

    def submit(self, work: Callable[..., R], /, *args: Any) -> Future[R]:  # type: ignore[override]
        return super().submit(self._call, work, *args)

    def _call(self, work: Callable[..., R], *args: Any) -> R:
        with self._guard:
            if self._ended_by:
                raise self._ended_by
            if (thread := threading.get_ident()) not in self._workers:
                self._workers[thread] = Worker()
        try:
            return self._workers[thread].call(work, *args)
        except WorkerLost as loss:
            raise self.end(loss) from None

    def end(self, cause: Exception) -> Exception:
        """Returns the first cause."""
        with self._guard:
            self._ended_by = self._ended_by or cause
            for worker in self._workers.values():
                worker.end()
            return self._ended_by


@contextmanager
def with_workers(search: Search) -> Iterator[Search]:
    """The same search, with an executor if it has several jobs. A process starts only when it is needed."""
    if search.executor or search.jobs == 1:
        yield search
        return
    pool = _Pool(search.jobs)
    try:
        yield replace(search, executor=pool)
    finally:
        pool.end(RuntimeError("the pool is closed"))
        pool.shutdown(cancel_futures=True)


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
            while not future.done():  # a signal that comes through another thread does not end a wait
                with suppress(TimeoutError):
                    future.exception(timeout=0.2)
            yield task, future.result()
    finally:
        for _, future in running:
            future.cancel()
