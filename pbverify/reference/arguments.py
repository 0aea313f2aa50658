"""The arguments of a reference function: what each may be, and how it is read exactly."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Rational
from typing import Any

from flint import fmpq, fmpz

from ..language.source import InputError

Real = Any  # a string, int, float, Fraction or Decimal, or a number of NumPy's or mpmath's
Exact = Any  # an fmpq or an infinite float; for a list, a tuple of them

MOST_DIGITS = 100_000
MOST_EXPONENT = 10_000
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


def read(name: str, given: Any, allowed: Range, notes: list[str]) -> Exact:
    """`notes` is told of anything that was adjusted."""
    if not allowed.many:
        return _within(name, given, allowed)
    items = _items(name, given)
    values = tuple(_within(f"{name}[{i}]", int(x) if allowed.whole and _is_truth(x) else x, allowed) for i, x in items)
    if allowed.adds_to_one and (total := sum(values, fmpq(0))) != 1:
        if abs(total - 1) > len(items) * max(_rounding_unit(x) for _, x in items):
            gap = f"1 {'+' if total > 1 else '-'} {float(abs(total - 1)):.3g}"
            raise ArgumentError(f"the masses of `{name}` add up to {gap}, not 1; a fraction such as 1/3 is exact")
        notes.append(f"`{name}` was divided by its sum, which differs from 1 only by the rounding of its floats")
        return tuple(x / total for x in values)
    return values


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


def quoted(given: Any) -> str:
    is_huge = isinstance(given, Rational) and max(abs(int(given.numerator)), int(given.denominator)) > 10**1000
    text = "a very long number" if is_huge else repr(given) if isinstance(given, str) else str(given)
    return text if len(text) <= 50 else f"{text[:30]}...{text[-15:]}"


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


def _items(name: str, given: Any) -> list[tuple[int, Any]]:
    if isinstance(given, Mapping | set | frozenset | bytes):
        raise ArgumentError(f"`{name}` is a {type(given).__name__}, but must be a list")
    if isinstance(given, str):
        given = text.split(",") if (text := given.strip().strip("[]()")) else []
    is_list = isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0
    items = list(enumerate(given if is_list else [given]))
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
