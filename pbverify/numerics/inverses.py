"""The two inverses of the binary kl. In Arb's arithmetic the result encloses the true value."""

from __future__ import annotations

import math
import operator
from functools import lru_cache, partial

from flint import arb, fmpq

from .arithmetic import ONE, ZERO, Arithmetic, Number


def kl_upper(arithmetic: Arithmetic, q: Number, c: Number) -> Number:
    """The largest p with kl(q, p) <= c, for q in [0, 1] and c >= 0."""
    if isinstance(q, arb) or isinstance(c, arb):  # it rises with both, so the ends of the balls give its ends
        (q_low, q_high), (c_low, c_high) = _ends(q), _ends(c)
        low = _bracket(arithmetic, max(q_low, ZERO), max(c_low, ZERO))[0]
        return arithmetic.either(low, _bracket(arithmetic, min(q_high, ONE), c_high)[1])
    low, high = _bracket(arithmetic, q, c)
    return arithmetic.either(low, high) if type(arithmetic) is Arithmetic else arithmetic.inexact(high)


def kl_lower(arithmetic: Arithmetic, q: Number, c: Number) -> Number:
    """The smallest such p. Swapping heads and tails leaves kl as it is."""
    less = partial(arithmetic.combine, operator.sub, ONE)
    return less(kl_upper(arithmetic, less(q), c))


def _ends(x: Number) -> tuple[fmpq, fmpq]:
    if type(x) is fmpq:
        return x, x
    low, high = (mantissa * fmpq(2) ** exponent for mantissa, exponent in (x.lower().man_exp(), x.upper().man_exp()))
    return low, high


@lru_cache(maxsize=4096)
def _bracket(arithmetic: Arithmetic, q: Number, c: Number) -> tuple[Number, Number]:
    """kl(q, .) rises on [q, 1], so each point at which its comparison with c is certain moves one end."""
    if arithmetic.equal(q, ONE) or arithmetic.equal(c, ZERO):
        return q, q
    heads, budget = arithmetic.inexact(q), arithmetic.inexact(c)
    tails, log = arithmetic.inexact(1 - q), arithmetic.log
    entropy = tails * log(tails) + (heads * log(heads) if q else 0)
    low, high = q, ONE

    def probe(p: Number) -> Number:
        nonlocal low, high
        excess = entropy - heads * log(arithmetic.inexact(p)) - tails * log(arithmetic.inexact(1 - p)) - budget
        low, high = (p, high) if excess < 0 else (low, p) if excess > 0 else (low, high)
        return excess

    def between(p: Number) -> bool:
        return bool(arithmetic.less(low, p) and arithmetic.less(p, high))

    # Newton's method proposes the points. From the right of the root it converges without overshooting.
    p = fmpq(*_float_root(float(heads), float(budget)).as_integer_ratio())
    for _ in range(arithmetic.bits):
        p = p if between(p) else _rational(arithmetic.combine(operator.add, low, high) / 2)
        if not between(p):
            break
        excess = probe(p)
        if not (excess < 0 or excess > 0):
            break
        step = _rational(excess * arithmetic.inexact(p * (1 - p)) / (arithmetic.inexact(p) - heads))
        p = _rational(arithmetic.inexact(p - step))
        if abs(step) < p * fmpq(1, 2) ** (arithmetic.bits - 16):
            break
    # Step out from the last point until the sign is certain on each side.
    for exponent in range(arithmetic.bits - 8, 0, -12):
        for near in [p * (1 + side * fmpq(1, 2) ** exponent) for side in (-1, 1)]:
            if between(near):
                probe(near)
    return low, high


def _rational(x: Number) -> fmpq:
    """A short rational near x."""
    if type(x) is fmpq:
        return x
    mantissa, exponent = x.mid().man_exp() if isinstance(x, arb) else x.man_exp
    sign = -1 if not isinstance(x, arb) and x < 0 < mantissa else 1
    return sign * fmpq(int(mantissa)) * fmpq(2) ** int(exponent)


def _float_root(q: float, c: float) -> float:
    low, high = q, 1.0
    while low < (p := (low + high) / 2) < high and high - low > 1e-13 * high:
        divergence = (q * math.log(q / p) if q else 0) + (1 - q) * math.log((1 - q) / (1 - p))
        low, high = (p, high) if divergence <= c else (low, p)
    return high
