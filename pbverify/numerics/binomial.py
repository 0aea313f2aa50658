"""The exact (Clopper-Pearson) confidence interval for the chance of success."""

from __future__ import annotations

from fractions import Fraction

from flint import arb, ctx

from .arithmetic import rational

_HALVINGS = 40


def interval(successes: int, trials: int, risk: Fraction) -> tuple[Fraction, Fraction]:
    """It misses the true chance with probability at most `risk`, half on each side. Its ends are rounded outward."""
    return _lowest(successes, trials, risk / 2), 1 - _lowest(trials - successes, trials, risk / 2)


def _lowest(successes: int, trials: int, risk: Fraction) -> Fraction:
    low, high = Fraction(0), Fraction(successes, trials)
    with ctx.workprec(96):
        for _ in range(_HALVINGS if successes else 0):
            middle = (low + high) / 2
            is_rare = _tail(successes, trials, arb(rational(middle))) < arb(rational(risk))
            low, high = (middle, high) if is_rare else (low, middle)
    return low


def _tail(successes: int, trials: int, chance: arb) -> arb:
    """An upper bound on the probability of this many successes or more, for a chance below their share."""
    term = arb.bin_uiui(trials, successes) * chance**successes * (1 - chance) ** (trials - successes)
    total, odds = arb(0), chance / (1 - chance)
    for k in range(successes, trials + 1):
        total, term = total + term, term * odds * (trials - k) / (k + 1)
        if term * trials < total * 1e-12:  # the terms only fall from here
            break
    return total + term * trials
