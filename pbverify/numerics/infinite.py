"""Arb's arithmetic with the two infinities added, as floats. A formula at infinity gives its limit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .arithmetic import ONE, ZERO, Arithmetic, Number, TooCloseToCall, Undefined


class WithInfinity(Arithmetic):
    def combine(self, operation: Callable[[Number, Number], Any], a: Number, b: Number) -> Any:
        if float not in (type(a), type(b)):
            return super().combine(operation, a, b)
        # Beside an infinity, only the sign of a finite number matters.
        results = {operation(x, y) for x in _signs(a) for y in _signs(b)}
        if len(results) > 1:
            raise TooCloseToCall("infinity times a number of unknown sign")
        result = results.pop()
        if result != result:
            raise Undefined("two infinities that cancel")
        return ZERO if type(result) is float and not result else result

    def _function(self, name: str, x: Number) -> Number:
        return (x if x > 0 else ZERO) if type(x) is float else super()._function(name, x)

    def _kl_inverse(self, q: Number, c: Number, is_upper: bool) -> Number:
        return (ONE if is_upper else ZERO) if type(c) is float else super()._kl_inverse(q, c, is_upper)


def _signs(x: Number) -> list[float]:
    if type(x) is float:
        return [x]
    return [1.0] if x > 0 else [-1.0] if x < 0 else [1.0, -1.0]
