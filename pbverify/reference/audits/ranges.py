"""The values that a bound can take when its arguments are known only to their printed places."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ...numerics.arithmetic import Arithmetic, Undefined, rational
from ...numerics.decimals import Bounds, bounds_of
from ..arguments import REAL, ArgumentError
from ..certificates.tuning import least_between
from ..function import Function

Box = Mapping[str, Bounds]


class Row(NamedTuple):
    box: Box
    reported: Bounds


def exactly(x: Fraction | int) -> Bounds:
    return Bounds(Fraction(x), Fraction(x))


def scaled(x: Bounds, factor: Fraction | int) -> Bounds:
    return Bounds(x.lower * factor, x.upper * factor)


def complement(x: Bounds) -> Bounds:
    return Bounds(1 - x.upper, 1 - x.lower)


def value_range(function: Function, box: Box) -> Bounds:
    """A bound is monotone in each measured quantity, so its corners will do. In a parameter it has one dip.

    Raises `ArgumentError` if the hypotheses fail at the middle of the box.
    """
    middle = {name: (box[name].lower + box[name].upper) / 2 for name in function.arguments}
    found = [_at(function, middle)]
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


def verdict(true: Bounds, reported: Bounds) -> str:
    """A risk is at most 1, so a bound above 1 may be printed as 1."""
    if reported.upper < true.lower and not reported.lower <= 1 <= reported.upper:
        return "too-low"
    return "too-high" if reported.lower > true.upper else "consistent"


def _corners(function: Function, box: Box) -> Iterator[dict[str, Fraction]]:
    for values in itertools.product(*[sorted(set(box[name])) for name in function.arguments]):
        yield dict(zip(function.arguments, values, strict=True))


def _height(function: Function, point: Mapping[str, Fraction], name: str, x: float) -> float:
    try:
        return float(_at(function, {**point, name: Fraction(x)}).lower)
    except (ArgumentError, OverflowError):
        return float("inf")


def _at(function: Function, point: Mapping[str, Fraction]) -> Bounds:
    numbers = Arithmetic(192)
    try:
        with numbers.working():
            # The sum keeps a result such as exp(-1e9) short enough to write out.
            return bounds_of(numbers.inexact(function.compute(numbers, *map(rational, point.values()))) + 1 - 1)
    except Undefined as error:
        raise ArgumentError(f"`{function.name}` meets {error}") from None
