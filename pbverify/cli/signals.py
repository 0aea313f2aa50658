"""How the command ends on a signal. Our children end with us in any case: see base/processes.py."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

GRACE_SECONDS = 1.5

_ENDING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


_received: list[int] = []


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """The first signal leaves a moment to tidy up and to report. A second ends the process at once."""
    for number in _ENDING:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _wind_up)
    sys.unraisablehook = _try_again
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None
    finally:
        if _received and _received[0] != signal.SIGINT:
            signal.signal(_received[0], signal.SIG_DFL)
            signal.raise_signal(_received[0])


def end_at_once() -> None:
    """For work that has nothing to tidy up, and that may be long inside Arb, where no handler of ours can run."""
    for number in _ENDING:
        if signal.getsignal(number) is _wind_up:
            signal.signal(number, signal.SIG_DFL)


def _wind_up(number: int, frame: object) -> NoReturn:
    end_at_once()
    _received.append(number)
    _send_after(GRACE_SECONDS, number)
    raise KeyboardInterrupt  # for every signal, since it is the one exception that all libraries let pass


def _try_again(lost: Any) -> None:
    """Python drops an exception that falls inside a finaliser or a callback of the collector."""
    if not (isinstance(lost.exc_value, KeyboardInterrupt) and _received):
        sys.__unraisablehook__(lost)
        return
    number = _received[0]

    def once(*_: object) -> NoReturn:
        signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt

    signal.signal(number, once)
    _send_after(0.01, number)


def _send_after(seconds: float, number: int) -> None:
    timer = threading.Timer(seconds, signal.raise_signal, [number])
    timer.daemon = True
    timer.start()
