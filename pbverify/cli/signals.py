"""How the command ends on a signal. Our children end with us in any case: see base/processes.py."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

GRACE_SECONDS = 1.5

_ENDING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Ended(BaseException):
    pass


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """The first signal leaves a moment to tidy up, and after Ctrl-C to report. A second ends the process at once."""
    for number in _ENDING:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _wind_up)
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None
    except _Ended as ended:
        signal.raise_signal(ended.args[0])


def end_at_once() -> None:
    """For work that has nothing to tidy up, and that may be long inside Arb, where no handler of ours can run."""
    for number in _ENDING:
        if signal.getsignal(number) is _wind_up:
            signal.signal(number, signal.SIG_DFL)


def _wind_up(number: int, frame: object) -> NoReturn:
    end_at_once()
    timer = threading.Timer(GRACE_SECONDS, signal.raise_signal, [number])
    timer.daemon = True
    timer.start()
    raise KeyboardInterrupt if number == signal.SIGINT else _Ended(number)
