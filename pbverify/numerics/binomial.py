"""The exact (Clopper-Pearson) confidence interval for the chance of success."""

from __future__ import annotations

from fractions import Fraction

from .arithmetic import rational
from .decimals import bounds_of
from .precision import Precision
from .tails import tail_inverse


def interval(successes: int, trials: int, risk: Fraction) -> tuple[Fraction, Fraction]:
    """It misses the true chance with probability at most `risk`, half on each side. Its ends are rounded outward."""
    return _lowest(successes, trials, risk / 2), 1 - _lowest(trials - successes, trials, risk / 2)


def _lowest(successes: int, trials: int, risk: Fraction) -> Fraction:
    if not successes:
        return Fraction(0)
    with Precision(48):
        return max(bounds_of(tail_inverse(trials - successes, trials, rational(risk))[1]).lower, Fraction(0))
