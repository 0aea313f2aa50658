"""Stops Python code that has run too long, wherever it is. Stopped work has no result, so no verdict rests on it."""

from __future__ import annotations

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_GLANCE_SECONDS = 0.1


class TimeIsUp(Exception):
    pass


def within(seconds: float, work: Callable[[], T], clock: Callable[[], float | None] = time.monotonic) -> T:
    """The work's result, or `TimeIsUp`. While the clock gives None, the work is left alone."""

    class Stop(BaseException):
        """One for each call, so that limits can nest. It is no `Exception`, so the work does not catch it."""

    if (start := clock()) is None:
        return work()
    worker, lock = threading.get_ident(), threading.Lock()
    done, is_late = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(_GLANCE_SECONDS):
            with lock:
                now = clock()
                if not done.is_set() and now is not None and now - start > seconds and not _is_delicate(worker):
                    is_late.set()
                    _raise_in(worker, Stop)

    def finish() -> None:
        with lock:
            done.set()
            _raise_in(worker, None)

    try:
        try:
            threading.Thread(target=watch, daemon=True).start()
            return work()
        finally:
            finish()
    except (Stop, Exception):  # a library may answer `Stop` with an error of its own
        finish()
        if not is_late.is_set():
            raise
        raise TimeIsUp(f"it was stopped by the clock after {seconds:g} s") from None


def _raise_in(thread: int, exception: type[BaseException] | None) -> None:
    """None takes back one that has not arrived yet."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), exception and ctypes.py_object(exception))


def _is_delicate(thread: int) -> bool:
    """Whether an exception now would leave a module or one of Z3's objects half made, or would only be printed."""
    frame = sys._current_frames().get(thread)
    if frame and frame.f_code.co_name.startswith("Z3_solver_check"):
        return False
    while frame and frame.f_code.co_name != "within":
        is_z3 = frame.f_globals.get("__name__", "").startswith("z3.")
        if is_z3 or frame.f_code.co_name in ("_find_and_load", "__del__", "gc_callback"):
            return True
        frame = frame.f_back
    return False
