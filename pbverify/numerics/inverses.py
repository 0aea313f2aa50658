"""The two inverses of the binary kl, as Arb balls at the working precision.

Both come from one equation. Take masses a + b = 1, and write the unknown x < a as a*exp(-t). With gap = a - x,

    g(t) = kl(a, x) = a*t - b*log1p(gap/b),    g'(t) = gap/(b + gap).

g is convex and rises from g(0) = 0. From t, neither x nor 1 - x = b + gap needs a subtraction, so each keeps its
relative accuracy however near to 0 or 1 it is.
"""

from __future__ import annotations

from math import exp, expm1, frexp, log1p, sqrt

from flint import arb, ctx, fmpq

from .precision import Precision

Exact = fmpq | arb  # if a ball, one of radius 0

_MOST_EXTRA_BITS = 200_000
_MOST_STEPS = 60


def upper_inverse(q: Exact, c: Exact) -> arb:
    """The largest p with kl(q, p) <= c, for q in [0, 1] and c >= 0."""
    return _inverse(q, c, is_upper=True)


def lower_inverse(q: Exact, c: Exact) -> arb:
    """The smallest such p."""
    return _inverse(q, c, is_upper=False)


def quick_upper_inverse(q: float, c: float, bits: int) -> arb | None:
    """For everyday floats, with a start that is found in floating point. It sets its own precision."""
    if not (1e-30 < q < 1 and 1e-13 < c < 30 * (1 - q)):
        return None
    t = _float_root(1 - q, q, c)
    with Precision(bits + 16 + frexp(t / c)[1]):
        tails = arb(q)
        minus_heads = tails - 1
        root = _root(minus_heads, tails, arb(c), arb(-t), arb(0, (1, min(frexp(t)[1], 0) - bits // 2 - 3)))
        return None if root is None else tails + minus_heads * root.expm1()


def _inverse(q: Exact, c: Exact, is_upper: bool) -> arb:
    def masses() -> tuple[arb, arb]:
        """Swapping heads and tails leaves kl as it is."""
        return (arb(1 - q), arb(q)) if is_upper else (arb(q), arb(1 - q))

    a, b = masses()
    if a.is_zero() or c == 0:
        return arb(q)
    if not arb(c).is_finite():
        return arb(int(is_upper))
    # g(t) <= a*t, so this is at most the root. The start is within a small factor of the root in every regime.
    least = c / a
    start = (2 * least * b).sqrt() + least
    size, bits = _magnitude(start), ctx.prec
    # The two terms of g cancel down to c, and exp(-t) needs t to a fixed number of places.
    extra = max(_magnitude(start / least), 0) + max(size, 0) + 16
    if extra <= _MOST_EXTRA_BITS and not (is_upper and least > bits):
        with Precision(bits + extra):
            a, b = masses()
            blur = arb(0, (1, min(size, 0) - bits // 2 - 6))
            root = -arb(c) if b.is_zero() else _root(-a, b, arb(c), -start.mid(), blur)
            if root is not None:
                return b - a * root.expm1() if is_upper else a * root.exp()
    below = (a * (-least).exp()).union(arb(0))
    return 1 - below if is_upper else below


def _root(minus_a: arb, b: arb, c: arb, u: arb, blur: arb) -> arb | None:
    """A ball around minus the root of g(t) = c, by Newton's method from t = -u.

    gap changes by at most a for each unit of t, so the last factor holds 1/g' on all of t + blur. If the step stays
    within the blur, then by the mean value theorem the root is where the step leads (the interval Newton test).
    """
    spread = blur * minus_a
    for _ in range(_MOST_STEPS):
        gap = minus_a * u.expm1()
        step = (minus_a * u - b * (gap / b).log1p() - c) * (b / (gap + spread) + 1)
        u += step
        if blur.contains(step):
            return u if u < 0 else None
        u = u.mid()
    return None


def _magnitude(x: arb) -> int:
    """About log2 of a positive number, whose exponent may itself be huge."""
    mantissa, exponent = x.mid().man_exp()
    return int(exponent) + mantissa.bit_length()


def float_inverse(q: float, c: float, is_upper: bool) -> float:
    """In floating point, and not certified. Raises `ValueError` outside the domain."""
    if not (0 <= q <= 1 and c >= 0):
        raise ValueError
    a, b = (1 - q, q) if is_upper else (q, 1 - q)
    if not a or c < 1e-30:
        return q
    t = _float_root(a, b, c) if b > 1e-300 and c / a < 700 else c / a
    return b - a * expm1(-t) if is_upper else a * exp(-t)


def _float_root(a: float, b: float, c: float) -> float:
    t = sqrt(2 * c * b / a) + c / a
    for _ in range(_MOST_STEPS):
        gap = -a * expm1(-t)
        step = (a * t - b * log1p(gap / b) - c) * (b / gap + 1)
        t -= step
        if -1e-8 * t < step < 1e-8 * t:
            break
    return t
