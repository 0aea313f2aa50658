"""Arb has one precision for the whole process, so threads take turns at it, and each puts back what it found."""

import threading

from flint import ctx

_TURN = threading.RLock()


class Precision:
    """`with Precision(bits):` is the only way in which pbverify sets it."""

    __slots__ = ("_before", "_bits")

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        _TURN.acquire()
        try:
            self._before, ctx.prec = ctx.prec, self._bits
        except BaseException:
            _TURN.release()
            raise

    def __exit__(self, *error: object) -> None:
        try:
            ctx.prec = self._before
        finally:
            _TURN.release()
