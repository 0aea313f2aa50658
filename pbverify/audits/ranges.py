"""The values that a bound can take when its arguments are known only to their printed places."""

from __future__ import annotations

import itertools
import math
import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from ..base.verdicts import RowVerdict
from ..numerics.arithmetic import Arithmetic, Undefined, rational
from ..numerics.decimals import Bounds, bounds_of, near_float
from ..numerics.minimise import least_between
from ..tables.printed import Printed
from ..values.arguments import REAL, ArgumentError
from ..values.function import Function

Box = Mapping[str, Bounds]


_FLOAT64, _FLOAT32 = Fraction(1, 10**9), Fraction(1, 10**6)  # relative; the first covers a root finder's tolerance too
_NOISE_IN_A_KL = 2.0**-22  # what float32 leaves in a sum of terms of size 1


def exactly(x: Fraction | int) -> Bounds:
    return Bounds(Fraction(x), Fraction(x))


def scaled(x: Bounds, factor: Fraction | int) -> Bounds:
    return Bounds(x.lower * factor, x.upper * factor)


def value_range(function: Function, box: Box) -> Bounds:
    """A bound is monotone in each measured quantity, so its corners will do. In a parameter it has one dip.

    Raises `ArgumentError` if the hypotheses fail at the middle of the box.
    """
    found = [_at(function, _middle(function, box))]
    for corner in _corners(function, box):
        with suppress(ArgumentError):
            found.append(_at(function, corner))
        for name in [name for name, allowed in function.arguments.items() if allowed is REAL]:
            if corner[name] == box[name].upper != box[name].lower:
                height = partial(_height, function, corner, name)
                best = least_between(height, float(box[name].lower), float(box[name].upper), 4)
                with suppress(ArgumentError):
                    found.append(_at(function, {**corner, name: Fraction(best)}))
    return Bounds(min(x.lower for x in found), max(x.upper for x in found))


def verdict(true: Bounds, reported: Bounds) -> RowVerdict:
    """A risk is at most 1, so a bound above 1 may be printed as 1."""
    if reported.upper < true.lower and not reported.lower <= 1 <= reported.upper:
        return "too-low"
    return "too-high" if reported.lower > true.upper else "consistent"


def allowance(function: Function, box: Box, reported: Printed | None, tolerance: Fraction | None) -> Fraction:
    """How far floating point could have moved the reported value, or else the `tolerance` of it."""
    size = max(map(abs, box["reported"]))
    if tolerance is not None or reported is None or not _could_be_float32(reported):
        return size * (_FLOAT64 if tolerance is None else tolerance)
    noise = 0.0
    if "kl_upper" in function.formula and {"kl", "n"} <= box.keys() and size > 10**6 * reported.unit:
        # Inverting kl magnifies its error. A value that was rounded to fewer digits says nothing of float32.
        point = {name: near_float(box[name].upper) for name in function.arguments}
        moved = point | {"kl": point["kl"] + _NOISE_IN_A_KL * point["n"]}
        noise = estimate_at(function, list(moved.values())) - estimate_at(function, list(point.values()))
    return size * _FLOAT32 + (Fraction(noise) if 0 < noise < 1 else 0)


def _could_be_float32(printed: Printed) -> bool:
    if abs(printed.value) > 1e38:
        return False
    nearest = Fraction(struct.unpack("f", struct.pack("f", printed.value))[0])
    return abs(nearest - printed.value) <= max(printed.unit / 2, abs(nearest) / 2**52)


def broken_relation(function: Function, box: Box) -> list[str]:
    """Why no world has these inputs, if that is so at every corner of the box and at its middle."""
    cause = None
    for point in [*_corners(function, box), _middle(function, box)] if function.relate else []:
        try:
            function.relate(list(map(rational, point.values())))  # type: ignore[misc]
        except ArgumentError as error:
            cause = error.cause
        else:
            return []
    return [cause] if cause else []


def estimate_at(function: Function, point: Sequence[float]) -> float:
    """NaN where it has no value."""
    if function.estimate:
        return function.estimate(point)
    try:
        return float(_at(function, dict(zip(function.arguments, map(Fraction, point), strict=True)), 40).lower)
    except (ArgumentError, OverflowError, ValueError):
        return math.nan


def _middle(function: Function, box: Box) -> dict[str, Fraction]:
    return {name: (box[name].lower + box[name].upper) / 2 for name in function.arguments}


def _corners(function: Function, box: Box) -> Iterator[dict[str, Fraction]]:
    for values in itertools.product(*[sorted(set(box[name])) for name in function.arguments]):
        yield dict(zip(function.arguments, values, strict=True))


def _height(function: Function, point: Mapping[str, Fraction], name: str, x: float) -> float:
    height = estimate_at(function, [x if other == name else near_float(y) for other, y in point.items()])
    return math.inf if math.isnan(height) else height


def _at(function: Function, point: Mapping[str, Fraction], bits: int = 192) -> Bounds:
    numbers = Arithmetic(bits)
    try:
        with numbers.working():
            # The sum keeps a result such as exp(-1e9) short enough to write out.
            return bounds_of(numbers.inexact(function.compute(numbers, *map(rational, point.values()))) + 1 - 1)
    except Undefined as error:
        raise ArgumentError(f"`{function.name}` meets {error}") from None
