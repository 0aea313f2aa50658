"""Narrows a computation to the digits that were asked for, and gives its ends as floats or mpmath numbers.

The ends stay binary, so a number such as exp(-1e300) is handled like any other.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from flint import arb, fmpq

from .arithmetic import Arithmetic, Number, TooCloseToCall, Undefined
from .precision import Precision

GUARD_DIGITS = 2  # printed beyond those asked for, so that rounding outward keeps the width within them
_MOST_SPARE_BITS = 2**17


class Ends(NamedTuple):
    lower: Number  # a ball here has radius 0
    upper: Number


def bits_for(digits: int) -> int:
    return int(3.3220 * (digits + GUARD_DIGITS)) + 5


def narrowed(
    compute: Callable[[Arithmetic], Sequence[Number]], digits: int, kind: type[Arithmetic] = Arithmetic
) -> tuple[Sequence[Number], int]:
    """The results, and the precision that made each of them narrow beside its own size.

    A result that cannot be told from 0 even at the last precision is returned as it is, if it is tiny.
    """
    wanted, spare = bits_for(digits), 24
    while True:
        numbers, is_last = kind(wanted + spare), spare > _MOST_SPARE_BITS
        try:
            with numbers.working():
                results = compute(numbers)
            wide = [x for x in results if type(x) is arb and not (x.is_finite() and x.rel_accuracy_bits() >= wanted)]
            if not wide or (is_last and all(0 in x and x.rad() < fmpq(1, 2) ** wanted for x in wide)):
                return results, numbers.bits
        except TooCloseToCall:
            if is_last:
                raise
        if is_last:
            raise Undefined(f"a number that {numbers.bits:,} bits do not pin down")
        spare = 2 * spare + 100


def ends_of(x: Number, digits: int, least: Number = -math.inf, most: Number = math.inf) -> Ends:
    """The number is known to lie between `least` and `most`."""
    if type(x) is not arb:
        return Ends(*[arb(x) if type(x) is float else x] * 2)
    with Precision(bits_for(digits) + 16):
        lower, upper = x.lower(), x.upper()
    return Ends(arb(least) if lower < least else lower, arb(most) if upper > most else upper)


def as_float(end: fmpq | arb, up: bool) -> float:
    """The nearest float64 on that side."""
    with Precision(128):
        guess = float(arb(end))
    if type(end) is arb or math.isinf(guess):
        is_past = end > arb(guess) if up else end < arb(guess)
    else:
        is_past = end > fmpq(*guess.as_integer_ratio()) if up else end < fmpq(*guess.as_integer_ratio())
    return math.nextafter(guess, math.inf if up else -math.inf) if is_past else guess


def mpmath_ends(x: Number, digits: int, least: float, most: float) -> tuple[Any, Any]:
    """The ends of `ends_of` as mpmath numbers, made without rounding to the caller's precision."""
    make, libmp = _mpmath()
    bits = bits_for(digits) + 16
    if type(x) is float:
        return make(libmp.from_float(x)), make(libmp.from_float(x))
    if type(x) is fmpq:
        p, q = int(x.p), int(x.q)
        return make(libmp.from_rational(p, q, bits, "f")), make(libmp.from_rational(p, q, bits, "c"))
    (a, i), (b, j) = (end.man_exp() for end in ends_of(x, digits, least, most))
    return make(libmp.from_man_exp(int(a), int(i))), make(libmp.from_man_exp(int(b), int(j)))


@cache
def _mpmath() -> tuple[Callable[[Any], Any], Any]:
    from mpmath import libmp, mp

    return mp.make_mpf, libmp
