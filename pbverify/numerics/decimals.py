"""Exact bounds on a number, their decimal forms, and the verdict on a printed figure."""

from __future__ import annotations

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from .arithmetic import Number, Undefined, fraction

_MAX_BINARY_EXPONENT = 1_000_000
_HUGE = Fraction(10**300)


class Bounds(NamedTuple):
    lower: Fraction
    upper: Fraction


def bounds_of(x: Number) -> Bounds:
    """The ends of a rational or of an Arb ball."""
    if type(x) is fmpq:
        return Bounds(fraction(x), fraction(x))
    if not x.is_finite():
        raise Undefined("a number that is not finite")
    middle, radius = (_binary(*part.man_exp()) for part in (x.mid(), x.rad()))
    return Bounds(middle - radius, middle + radius)


def exact_value(x: Number) -> Fraction:
    """A rational or an mpmath number, as the fraction that it is."""
    if type(x) is fmpq:
        return fraction(x)
    size = _binary(*x.man_exp)
    return -abs(size) if x < 0 else size


def _binary(mantissa: int, exponent: int) -> Fraction:
    if abs(exponent) > _MAX_BINARY_EXPONENT:
        raise Undefined("a number too large or too small to write out")
    return int(mantissa) * Fraction(2) ** int(exponent)


def near_float(value: Fraction) -> float:
    """Never an overflow."""
    return float(max(min(value, _HUGE), -_HUGE))


def digits_to_show(relative: Fraction) -> int:
    """The significant digits that it takes for a relative difference of that size to be plain to see."""
    return 2 - min(int(Decimal(to_decimal(relative, 2)).adjusted()), 0)


def to_decimal(value: Fraction, digits: int, direction: str = "nearest") -> str:
    """`digits` significant digits, rounded "down", "up" or to "nearest"."""
    rounding = {"down": ROUND_FLOOR, "up": ROUND_CEILING, "nearest": ROUND_HALF_EVEN}[direction]
    context = Context(prec=digits, rounding=rounding, Emax=999_999, Emin=-999_999, traps=[])
    result = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    return f"{result:f}" if -20 < result.adjusted() < digits else f"{result:e}"


def judge(printed: str, value: Bounds, rounding: str) -> str | None:
    """`correct`, `misrounded` (off by one in the last place) or `wrong`. None if the bounds are too wide to say."""
    unit = Fraction(10) ** int(Decimal(printed).as_tuple().exponent)
    units = Fraction(printed) / unit

    def distance(end: Fraction) -> Fraction:
        scaled = end / unit
        if rounding != "nearest":
            return units - (math.ceil(scaled) if rounding == "up" else math.floor(scaled))
        # At a tie both neighbours are right.
        half = Fraction(1, 2)
        return min(units - math.floor(scaled + half), units - math.ceil(scaled - half), key=abs)

    low, high = distance(value.lower), distance(value.upper)
    if low * high > 0 and min(abs(low), abs(high)) > 1:
        return "wrong"
    return {0: "correct", 1: "misrounded", -1: "misrounded"}.get(int(low)) if low == high else None
