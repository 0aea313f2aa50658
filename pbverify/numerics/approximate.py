"""The tuned primitives again, in mpmath and close to their definitions. Accurate, but never a proof.

They share no code with the Arb versions, and meet cancellation with spare precision.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Context = Any  # an mpmath context
Real = Any

_LONGEST_SUM = 2000
_MOST_STEPS = 200


def kl_inverse(mp: Context, a: Real, b: Real, c: Real) -> tuple[Real, Real]:
    """x and 1 - x, where x < a and kl(a, x) = c. For positive a and c, and b = 1 - a."""
    bits = mp.prec
    with mp.extraprec(32 + sum(abs(mp.mag(x)) for x in (a, b or 1, c))):
        a, b = (a, 1 - a) if a < b else (1 - b, b)

        def newton_step(log_x: Real) -> Real:
            x = mp.exp(log_x)
            kl = a * (mp.log(a) - log_x) + (b * mp.log(b / (1 - x)) if b else 0)
            return (kl - c) * (1 - x) / (a - x)

        distance = mp.sqrt(2 * c * b / a) + c / a
        x = mp.exp(_iterate(newton_step, mp.log(a) - distance, mp.ldexp(min(distance, 1), -bits)))
        return x, 1 - x


def tail_inverse(mp: Context, k: int, n: int, delta: Real, rest: Real) -> tuple[Real, Real]:
    """p and 1 - p, where k or fewer successes in n have probability delta. `rest` is 1 - delta."""
    if delta > rest:
        return tail_inverse(mp, n - k - 1, n, rest, delta)[::-1]
    bits = mp.prec

    def newton_step(log_odds: Real) -> Real:
        p, q = mp.sigmoid(log_odds), mp.sigmoid(-log_odds)
        last = mp.binomial(n, k) * p**k * q ** (n - k)
        if min(k, n - k) < _LONGEST_SUM:
            ratio = _series(mp, k, lambda j: (k - j) * q / ((n - k + j + 1) * p))
        else:
            width = min(mp.sqrt(p * q / n), p * q / abs(n * p - k))
            ratio = (n - k) / q * _integral(
                mp, lambda u: k * mp.log1p(u / p) + (n - k - 1) * mp.log1p(-u / q), width, q, bits
            )  # fmt: skip
        return mp.log(last * ratio / delta) * ratio / ((n - k) * p)

    with mp.extraprec(32 + n.bit_length()):
        q, p = kl_inverse(mp, mp.mpf(n - k) / n, mp.mpf(k) / n, -mp.log(delta) / n)
        log_odds = _iterate(newton_step, mp.log(p / q), mp.ldexp(1, -bits // 2 - n.bit_length() // 2))
        return mp.sigmoid(log_odds), mp.sigmoid(-log_odds)


def xi(mp: Context, n: int) -> Real:
    bits = mp.prec
    with mp.extraprec(32 + n.bit_length()):
        if n < _LONGEST_SUM:
            terms = (mp.binomial(n, k) * mp.mpf(k) ** k * mp.mpf(n - k) ** (n - k) for k in range(n + 1))
            return mp.fsum(terms) / mp.mpf(n) ** n
        return n * _integral(mp, lambda v: n * (mp.log1p(v) - v), 1 / mp.sqrt(n), mp.inf, bits)


def _iterate(step_at: Callable[[Real], Real], point: Real, small: Real) -> Real:
    for _ in range(_MOST_STEPS):
        point += (step := step_at(point))
        if abs(step) < small:
            break
    return point


def _series(mp: Context, length: int, ratio_at: Callable[[int], Real]) -> Real:
    total = term = mp.one
    for j in range(length):
        term *= ratio_at(j)
        total += term
        if term < mp.eps:
            break
    return total


def _integral(mp: Context, exponent: Callable[[Real], Real], width: Real, limit: Real, bits: int) -> Real:
    """Of exp(exponent) from 0, where the exponent is 0. It is concave, and starts to fall within a few widths."""
    end, inner_bits = width, mp.prec
    while 1.5 * end < limit and exponent(end) > -0.7 * (bits + 16):
        end *= 1.5

    def integrand(share: Real) -> Real:
        with mp.workprec(inner_bits):
            return mp.exp(exponent(share * end))

    with mp.workprec(-(-bits // 128) * 128):  # mpmath keeps its nodes for each precision
        return mp.quad(integrand, [0, 1], method="gauss-legendre") * end
