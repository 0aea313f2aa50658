"""Exact bounds on a number, their decimal forms, and the verdict on a printed figure."""

from __future__ import annotations

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from flint import arb, fmpq, fmpz

from .arithmetic import Number, Undefined, fraction
from .enclosures import bits_for
from .precision import Precision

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
    middle, radius = (fraction(_binary(*part.man_exp())) for part in (x.mid(), x.rad()))
    return Bounds(middle - radius, middle + radius)


def exact_value(x: Number) -> Fraction:
    """A rational or an mpmath number, as the fraction that it is."""
    if type(x) is fmpq:
        return fraction(x)
    size = fraction(_binary(*x.man_exp))
    return -abs(size) if x < 0 else size


def _binary(mantissa: int | fmpz, exponent: int | fmpz) -> fmpq:
    if abs(int(exponent)) > _MAX_BINARY_EXPONENT:
        raise Undefined("a number too large or too small to write out")
    result: fmpq = int(mantissa) * fmpq(2) ** int(exponent)
    return result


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


def as_decimal(end: fmpq | arb, digits: int, up: bool) -> str:
    """Rounded outward to `digits` significant digits, without trailing zeros."""
    if end == 0 or not arb(end).is_finite():
        return "0" if end == 0 else "inf" if end > 0 else "-inf"
    if end < 0:
        return "-" + as_decimal(-end if isinstance(end, fmpq) else end.neg(exact=True), digits, not up)
    _, exponent = arb(end).mid().man_exp()
    with Precision(bits_for(digits) + 64 + 2 * exponent.bit_length()):
        # Never above the true power of ten, so the scaled number has at least `digits` digits.
        power = int((arb(end).log() / arb.const_log10()).lower().floor().unique_fmpz() or 0) - digits + 1
        if type(end) is arb and abs(exponent) > 100_000:
            ball = end / arb(10) ** power
            scaled = _binary(*(ball.upper() if up else ball.lower()).man_exp())
        else:
            scaled = (end if isinstance(end, fmpq) else _binary(*end.man_exp())) / fmpq(10) ** power
    while scaled >= fmpz(10) ** digits:
        scaled, power = scaled / 10, power + 1
    text = str(scaled.ceil() if up else scaled.floor())
    point, text = len(text) + power, text.rstrip("0")
    if not -7 < point <= 21:
        return f"{text[0]}.{text[1:]}".rstrip(".") + f"e{fmpz(point - 1)}"
    whole, part = (text[:point].ljust(point, "0"), text[point:]) if point > 0 else ("0", "0" * -point + text)
    return f"{whole}.{part}" if part else whole


def judge(printed: str, value: Bounds, rounding: str) -> Literal["correct", "misrounded", "wrong"] | None:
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
    if low != high or abs(low) > 1:
        return None
    return "misrounded" if low else "correct"
