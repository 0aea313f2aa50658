"""The two number systems that terms are evaluated in. Both keep rationals exact for as long as they can."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, fmpq

from . import approximate, tails
from .inverses import lower_inverse, upper_inverse
from .precision import Precision

Number = Any  # an fmpq, or the system's own inexact type

MAX_EXACT_BITS = 100_000  # a longer rational is carried on as an inexact number


class Undefined(Exception):
    """The term has no value here, or none that can be worked out."""


class TooCloseToCall(Undefined):
    """More precision may settle it."""


def rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class Arithmetic:
    """Rationals and Arb balls. A comparison that the balls do not settle is None."""

    def __init__(self, bits: int = 128) -> None:
        self.bits = bits

    def working(self) -> Precision:
        """All computing happens inside this, so that no precision leaks in or out."""
        return Precision(self.bits)

    def inexact(self, x: Number) -> Number:
        return arb(x) if type(x) is fmpq else x

    def combine(self, operation: Callable[[Number, Number], Any], a: Number, b: Number) -> Any:
        return operation(a, b) if type(a) is type(b) else operation(self.inexact(a), self.inexact(b))

    def less(self, a: Number, b: Number) -> bool | None:
        return True if self.combine(operator.lt, a, b) else False if self.combine(operator.ge, a, b) else None

    def equal(self, a: Number, b: Number) -> bool | None:
        return True if self.combine(operator.eq, a, b) else False if self.combine(operator.ne, a, b) else None

    def either(self, a: Number, b: Number) -> Number:
        """A number that stands for both."""
        return a if self.equal(a, b) else self.inexact(a).union(self.inexact(b))

    def total(self, terms: Iterable[Number]) -> Number:
        total = ZERO
        for term in terms:
            total = self.combine(operator.add, total, term)
        return total

    def multiply(self, a: Number, b: Number) -> Number:
        if (type(a) is fmpq and not a) or (type(b) is fmpq and not b):
            return ZERO
        product = self.combine(operator.mul, a, b)
        return self.inexact(product) if type(product) is fmpq and product.height_bits() > MAX_EXACT_BITS else product

    def divide(self, a: Number, b: Number) -> Number:
        if self.equal(b, ZERO) is not False:
            raise _failure(b, "a division by zero")
        return ZERO if type(a) is fmpq and not a else self.combine(operator.truediv, a, b)

    def power(self, x: Number, exponent: int) -> Number:
        if type(x) is fmpq and exponent * x.height_bits() > MAX_EXACT_BITS:
            x = self.inexact(x)
        return x**exponent if exponent else ONE

    def exp(self, x: Number) -> Number:
        return ONE if type(x) is fmpq and not x else self._function("exp", x)

    def log(self, x: Number) -> Number:
        if not self.less(ZERO, x):
            raise _failure(x, "the logarithm of a number that is not positive")
        return ZERO if type(x) is fmpq and x == ONE else self._function("log", x)

    def sqrt(self, x: Number) -> Number:
        if self.less(x, ZERO) is not False:
            raise _failure(x, "the square root of a number that may be negative")
        if type(x) is fmpq and (root := fmpq(x.p.isqrt(), x.q.isqrt())) ** 2 == x:
            return root
        return self._function("sqrt", x)

    def ceil(self, x: Number) -> int:
        if type(x) is not fmpq and not self.less(abs(x), fmpq(10**18)):
            raise Undefined("the ceiling of a huge number")
        whole = x.ceil() if type(x) is fmpq else self._ceiling(x)
        if whole is None:
            raise TooCloseToCall("a ceiling that is too close to call")
        if whole < 0:
            raise Undefined("a ceiling that is negative")
        return int(whole)

    def kl_inverse(self, q: Number, c: Number, is_upper: bool) -> Number:
        """For q in [0, 1] and c >= 0."""
        is_stuck = self.equal(c, ZERO) or self.equal(q, ONE if is_upper else ZERO)
        return q if is_stuck else self._kl_inverse(q, c, is_upper)

    def tail_inverse(self, k: int, n: int, delta: fmpq, log_factor: int = 0) -> tuple[Number, Number]:
        """p and 1 - p, where k or fewer successes in n have probability delta/exp(log_factor)."""
        return tails.tail_inverse(k, n, delta, log_factor)

    def xi(self, n: int) -> Number:
        return tails.xi(n)

    def pi(self) -> Number:
        return arb.pi()

    def _kl_inverse(self, q: Number, c: Number, is_upper: bool) -> Number:
        inverse = upper_inverse if is_upper else lower_inverse
        if type(q) is fmpq and type(c) is fmpq:
            return inverse(q, c)
        # Each inverse is monotone in both arguments, so the ends of the balls give its ends.
        (q_low, q_high), (c_low, c_high) = _ends(q, 1), _ends(c, math.inf)
        c_low, c_high = (c_low, c_high) if is_upper else (c_high, c_low)
        return inverse(q_low, c_low).union(inverse(q_high, c_high))

    def _function(self, name: str, x: Number) -> Number:
        return getattr(self.inexact(x), name)()

    def _ceiling(self, x: Number) -> Any:
        return x.ceil().unique_fmpz()


class MpmathArithmetic(Arithmetic):
    """Rationals and mpmath numbers, in a context of their own. Accurate, but never a proof."""

    def __init__(self, bits: int) -> None:
        super().__init__(bits)
        self.context = _context(bits)

    def inexact(self, x: Number) -> Number:
        # Rounded to the working precision here: mpmath's log can go wrong on longer arguments.
        return self.context.mpf(int(x.p)) / int(x.q) if type(x) is fmpq else x

    def tail_inverse(self, k: int, n: int, delta: fmpq, log_factor: int = 0) -> tuple[Number, Number]:
        tail = self.inexact(delta) / self.context.exp(log_factor)
        return approximate.tail_inverse(self.context, k, n, tail, 1 - tail if log_factor else self.inexact(1 - delta))

    def xi(self, n: int) -> Number:
        return approximate.xi(self.context, n)

    def pi(self) -> Number:
        return +self.context.pi

    def _kl_inverse(self, q: Number, c: Number, is_upper: bool) -> Number:
        a, b = map(self.inexact, (1 - q, q) if is_upper else (q, 1 - q))
        return approximate.kl_inverse(self.context, a, b, self.inexact(c))[is_upper]

    def _function(self, name: str, x: Number) -> Number:
        if name == "exp" and abs(self.inexact(x)) > 10**400:
            raise Undefined("an exponential too large or too small for mpmath")
        return getattr(self.context, name)(self.inexact(x))

    def _ceiling(self, x: Number) -> Any:
        return int(self.context.ceil(x))


@lru_cache(maxsize=32)
def _context(bits: int) -> Any:
    import mpmath

    context = mpmath.MPContext()
    context.prec = bits
    return context


def _failure(x: Number, cause: str) -> Undefined:
    return TooCloseToCall(cause) if type(x) is arb and x.contains(0) and not x.is_exact() else Undefined(cause)


def _ends(x: Number, most: float) -> tuple[Number, Number]:
    """Of a number that is known to lie between 0 and `most`."""
    if type(x) is fmpq:
        return x, x
    return (max(x.lower(), arb(0)), min(x.upper(), arb(most))) if x.is_finite() else (arb(0), arb(most))


ZERO, ONE = fmpq(0), fmpq(1)
