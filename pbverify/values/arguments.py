"""The arguments of a reference function: what each may be, and how it is read exactly."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations
from numbers import Rational
from typing import Any

from flint import fmpq, fmpz

from ..base.source import InputError, quoted

Real = Any  # a string, int, float, Fraction or Decimal, or a number of NumPy's or mpmath's
Exact = Any  # an fmpq or an infinite float; for a list, a tuple of them, or an array of floats

MOST_DIGITS = 100_000
MOST_EXPONENT = 10_000
_LONG_LIST = 1000
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?", re.ASCII)
_HEX = re.compile(r"[-+]?0x[\da-f]\.?[\da-f]{0,13}p[-+]?\d{1,4}", re.ASCII)


class ArgumentError(InputError, ValueError):
    """An argument of a reference function is not a number, or is out of range."""


@dataclass(frozen=True)
class Range:
    words: str
    low: float = -math.inf
    high: float = math.inf
    has_low: bool = False
    has_high: bool = False
    whole: bool = False
    many: bool = False
    adds_to_one: bool = False
    in_bulk: bool = False  # a long list of floats stays an array

    def holds(self, x: Exact) -> bool:
        if type(x) is float:
            return self.has_high and x == self.high
        above = self.low == -math.inf or (x >= int(self.low) if self.has_low else x > int(self.low))
        below = self.high == math.inf or (x <= int(self.high) if self.has_high else x < int(self.high))
        return above and below and (not self.whole or x.q == 1)


REAL = Range("a finite number")
POSITIVE = Range("positive and finite", 0)
PROBABILITY = Range("in [0, 1]", 0, 1, True, True)
MASS = Range("in (0, 1]", 0, 1, False, True)
CONFIDENCE = Range("strictly between 0 and 1", 0, 1)
BUDGET = Range("at least 0, or inf", 0, math.inf, True, True)
COUNT = Range("a whole number from 0 to 1e18", 0, 1e18, True, True, whole=True)
SIZE = replace(COUNT, words="a whole number from 1 to 1e18", low=1)
DISTRIBUTION = replace(PROBABILITY, many=True, adds_to_one=True)
REALS, POSITIVES, COUNTS = (replace(one, many=True) for one in (REAL, POSITIVE, COUNT))
MEANS, DEVIATIONS = (replace(many, in_bulk=True) for many in (REALS, POSITIVES))


def read(name: str, given: Any, allowed: Range, notes: list[str]) -> Exact:
    """`notes` is told of anything that was adjusted."""
    if not allowed.many:
        return _within(name, given, allowed)
    if allowed.in_bulk and (floats := _in_bulk(name, given, allowed)) is not None:
        return floats
    items = list(enumerate(items_of(name, given)))
    values = tuple(_within(f"{name}[{i}]", int(x) if allowed.whole and _is_truth(x) else x, allowed) for i, x in items)
    if allowed.adds_to_one and (total := sum(values, fmpq(0))) != 1:
        if abs(total - 1) > len(items) * max(_rounding_unit(x) for _, x in items):
            gap = f"1 {'+' if total > 1 else '-'} {float(abs(total - 1)):.3g}"
            raise ArgumentError(f"the masses of `{name}` add up to {gap}, not 1; a fraction such as 1/3 is exact")
        notes.append(f"`{name}` was divided by its sum, which differs from 1 only by the rounding of its floats")
        return tuple(x / total for x in values)
    return values


def read_all(given: Mapping[str, Any], ranges: Mapping[str, Range], notes: list[str]) -> list[Exact]:
    """Lists may come from files. They are paired by position, so those with names must have them in one order."""
    loaded = {name: _from_file(name, given[name], allowed, notes) for name, allowed in ranges.items()}
    named = [(name, names) for name, x in loaded.items() if ranges[name].many and (names := _names_in(x))]
    for (first, ours), (second, theirs) in combinations(named, 2):
        if ours != theirs and sorted(ours) == sorted(theirs):
            raise ArgumentError(f"`{first}` and `{second}` have the same names in another order; sort them alike")
    return [read(name, loaded[name], allowed, notes) for name, allowed in ranges.items()]


def _from_file(name: str, given: Any, allowed: Range, notes: list[str]) -> Any:
    if not (isinstance(given, os.PathLike) or (isinstance(given, str) and given.startswith("@"))):
        return given
    if not allowed.many:
        raise ArgumentError(f"`{name}` is one number, and only a list is read from a file")
    from ..tables.lists import read_list

    return read_list(os.path.expanduser(given[1:]) if isinstance(given, str) else given, name, notes)


def _names_in(given: Any) -> list[str]:
    """Of a list from a file, or of a Series."""
    names = given.names if isinstance(given, list) and hasattr(given, "names") else getattr(given, "index", None)
    return [] if names is None or callable(names) else list(map(str, names))


def read_digits(digits: int) -> int:
    if not hasattr(digits, "__index__") or not 1 <= digits <= MOST_DIGITS:
        raise ArgumentError(f"`digits` is {quoted(digits)}, but must be a whole number from 1 to {MOST_DIGITS:,}")
    return int(digits)


def read_number(name: str, given: Any) -> Exact:
    """A decimal is the rational that it spells, and a float the binary number that it is."""
    if getattr(given, "ndim", None) == 0 and not hasattr(given, "as_integer_ratio"):
        given = given.item()
    if isinstance(given, str | Decimal):
        return _from_text(name, str(given))
    if isinstance(given, fmpq) or (isinstance(given, Rational) and not _is_truth(given)):
        return fmpq(int(given.numerator), int(given.denominator))
    is_binary = hasattr(given, "_mpf_") or (hasattr(given, "as_integer_ratio") and not _is_truth(given))
    if not is_binary or given != given:
        raise ArgumentError(f"`{name}` is {quoted(given)}, which is not a number")
    if abs(given) == math.inf:
        return float(given)
    if not hasattr(given, "_mpf_"):
        return fmpq(*given.as_integer_ratio())
    negative, mantissa, exponent, bits = given._mpf_
    _check_size(name, given, (exponent + bits) * 3 // 10)
    return (-1) ** negative * int(mantissa) * fmpq(2) ** int(exponent)


def _in_bulk(name: str, given: Any, allowed: Range) -> Any:
    """The array, if it is long or is a matrix, and float64 holds each of its entries exactly."""
    is_long = isinstance(given, list | tuple) and len(given) >= _LONG_LIST and all(isinstance(x, float) for x in given)
    if not (is_long or getattr(given, "ndim", 0) > 0):
        return None
    import numpy as np

    array = np.asanyarray(given.detach().cpu().double() if hasattr(given, "detach") else given)
    if array.dtype.kind in "iu" and array.size and array.min() > -(2**53) and array.max() < 2**53:
        array = array.astype(float)
    if array.dtype.kind != "f" or array.itemsize > 8 or np.ma.is_masked(array) or array.size < 2:
        return None
    if not (allowed.low < array.min() and array.max() < allowed.high):
        place = np.argwhere(~((allowed.low < array) & (array < allowed.high)))[0].tolist()
        _within(f"{name}{place}", array[tuple(place)], allowed)
    return array if array.size >= _LONG_LIST or array.ndim > 1 else None


def _within(name: str, given: Any, allowed: Range) -> Exact:
    value = read_number(name, given)
    if not allowed.holds(value):
        raise ArgumentError(f"`{name}` is {quoted(given).strip(chr(39))}, but must be {allowed.words}")
    return value


def _from_text(name: str, given: str) -> Exact:
    text = given.strip().lower().replace("−", "-")
    if text.lstrip("+-") in ("inf", "infinity", "∞"):
        return -math.inf if text[0] == "-" else math.inf
    if _HEX.fullmatch(text) and int(text.partition("p")[2]) < 1020:
        return fmpq(*float.fromhex(text).as_integer_ratio())
    parts = [_DECIMAL.fullmatch(part.strip()) for part in text.split("/")]
    values = []
    for sign, whole, places, power in (part.groups("0") for part in parts if part):
        _check_size(name, given, int(power) if len(power) < 20 else math.inf)
        if len(whole + places) > 2 * MOST_DIGITS:
            raise ArgumentError(f"`{name}` has more than {2 * MOST_DIGITS:,} digits")
        values.append(int(f"{sign}1") * fmpz(whole + places) * fmpq(10) ** (int(power) - len(places)))
    if not len(values) == len(parts) <= 2 or values[1:] == [0]:
        raise ArgumentError(f"`{name}` is {quoted(given)}, which is not a number such as 0.05, 1e-6, 1/3 or inf")
    return values[0] / values[1] if values[1:] else values[0]


def _check_size(name: str, given: Any, power_of_ten: float) -> None:
    if abs(power_of_ten) > MOST_EXPONENT:
        raise ArgumentError(f"`{name}` is {quoted(given)}, whose exponent is beyond ±{MOST_EXPONENT:,}")


def items_of(name: str, given: Any) -> list[Any]:
    if isinstance(given, Mapping | set | frozenset | bytes):
        raise ArgumentError(f"`{name}` is a {type(given).__name__}, but must be a list")
    if isinstance(given, str):
        given = text.split(",") if (text := given.strip().strip("[]()")) else []
    is_list = isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0
    items = list(given) if is_list else [given]
    if not items:
        raise ArgumentError(f"`{name}` is empty")
    return items


def _is_truth(given: Any) -> bool:
    return type(given).__name__ in ("bool", "bool_")


def _rounding_unit(given: Any) -> fmpq:
    """0 for a number that was given exactly."""
    if isinstance(given, float) or hasattr(given, "_mpf_"):
        return fmpq(1, 2**52)
    return fmpq(1, 2**23) if str(getattr(given, "dtype", "")).endswith("float32") else fmpq(0)
