"""KL between diagonal Gaussians with millions of coordinates, as an Arb ball.

Twice a coordinate's share is d^2 + r^2 - 1 - 2 log r, where d = (mean - prior_mean)/prior_std and r = std/prior_std.

`quick_divergence` works in float64, and trusts only +, -, * and /, each of which is off by at most u = 2^-53 of its
result. No logarithm of a float is taken, and nothing is added to a term of another sign without a bound on both.

- A difference of two arguments is within 4u, even where one is a decimal, which is carried as the sum of two floats.
  So d and w = r - 1 are within 6u, and their squares within 13u.
- Let z = (r - 1)/(r + 1), within 10u. For |z| <= 1/5, r^2 - 1 - 2 log r = w^2 + 2wz - 4z^3 (1/3 + z^2/5 + ...). Twelve
  terms of the series leave under u of it. The first two terms are positive and over 20 times the third, so the whole is
  within 24u.
- Elsewhere that share is over 1/4, so an absolute error will do. The r are each within 3u and are multiplied together,
  their binary exponents apart, and Arb takes one logarithm of the product, which is off by 4u for each factor.
- Sums are taken in halves, 14 levels deep, which adds 14u. So each sum is within 40u.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any

import numpy as np
from flint import arb, fmpq

from .arithmetic import fraction

Array = np.ndarray[Any, Any]
Coordinates = Array | fmpq  # floats, or one exact number for all coordinates

_BLOCK = 2**14
_SERIES = [1 / (2 * k + 3) for k in reversed(range(12))]


def quick_divergence(*arguments: Coordinates) -> arb | None:
    """To about 13 digits. None if a number is so large or so small that a float would overflow or underflow."""
    total = arb(0)
    if not all(1e-100 < abs(fraction(x)) < 1e100 for x in arguments if isinstance(x, fmpq) and x):
        return None
    try:
        with np.errstate(all="raise"):
            for size, (mean, std, prior_mean, prior_std) in _blocks(arguments):
                scale = _nearest(prior_std)
                shift = np.broadcast_to(_difference(mean, prior_mean) / scale, size)
                growth = np.broadcast_to(_difference(std, prior_std) / scale, size)
                z = growth / (growth + 2)
                is_far = abs(z) > 0.2
                total += _sum(shift * shift)
                if is_far.any():
                    total += _far_shares(np.broadcast_to(_nearest(std) / scale, size)[is_far])
                    growth, z = growth[~is_far], z[~is_far]
                total += _sum(_near_shares(growth, z))
    except FloatingPointError:
        return None
    return total / 2


def divergence(*arguments: Coordinates) -> arb:
    """At the working precision, a coordinate at a time."""
    total = arb(0)
    for size, block in _blocks(arguments):
        squares, product = arb(0), arb(1)
        columns = [repeat(arb(x), size) if isinstance(x, fmpq) else map(arb, x.tolist()) for x in block]
        for mean, std, prior_mean, prior_std in zip(*columns, strict=True):
            shift, ratio = (mean - prior_mean) / prior_std, std / prior_std
            squares += shift * shift + ratio * ratio
            product *= ratio
        total += (squares - size) / 2 - product.log()
    return total


def _blocks(arguments: Sequence[Coordinates]) -> Iterator[tuple[int, list[Coordinates]]]:
    count = max(len(x) for x in arguments if not isinstance(x, fmpq))
    for start in range(0, count, _BLOCK):
        block = [x if isinstance(x, fmpq) else np.asarray(x[start : start + _BLOCK], np.float64) for x in arguments]
        yield min(_BLOCK, count - start), block


def _nearest(x: Coordinates) -> Any:
    return np.float64(float(fraction(x))) if isinstance(x, fmpq) else x


def _difference(a: Coordinates, b: Coordinates) -> Any:
    if isinstance(a, fmpq):
        return _rounded(fraction(a - b)) if isinstance(b, fmpq) else -_difference(b, a)
    if not isinstance(b, fmpq):
        return a - b
    # No float is nearer to b than `high`, so the remainder is no larger than the result.
    high = float(fraction(b))
    return a - high - _rounded(fraction(b) - Fraction(high))


def _rounded(x: Fraction) -> Any:
    if 0 < abs(x) < 1e-290:
        raise FloatingPointError
    return np.float64(float(x))


def _near_shares(growth: Array, z: Array) -> Array:
    square, series = z * z, np.zeros(len(z))
    for coefficient in _SERIES:
        series *= square
        series += coefficient
    shares: Array = growth * (growth + 2 * z) - 4 * z * square * series
    return shares


def _far_shares(ratios: Array) -> arb:
    factors, exponent = ratios, 0
    while True:
        factors, exponents = np.frexp(factors)
        exponent += int(exponents.sum())
        if len(factors) == 1:
            break
        factors = np.multiply.reduceat(factors, np.arange(0, len(factors), 512))  # each is at least 1/2
    log_product = arb(float(factors[0])).log() + exponent * arb(2).log() + arb(0, (5 * len(ratios), -53))
    return _sum(ratios * ratios) - len(ratios) - 2 * log_product


def _sum(terms: Array) -> arb:
    """Of at most `_BLOCK` terms that are not negative."""
    terms = np.concatenate([terms, np.zeros(_BLOCK - len(terms))]) if len(terms) < _BLOCK else terms
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    return arb(float(terms[0])) * (1 + arb(0, (40, -53)))
