"""Floats as small rationals."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

_SMALL_DENOMINATORS = (1, 2, 4, 10)
_DIGITS = (1, 2, 3, 4, 6, 9, 12, 17)
_TOTALS = (1, 2, 3, 4, 5, 10, 12, 20, 100, 1000, 10**6, 10**12)
RUNGS = len(_TOTALS)  # each ladder runs from the roughest rounding to the finest


def rounded(x: float, rung: int) -> Fraction:
    if rung < len(_SMALL_DENOMINATORS) and abs(x) < 100:
        return Fraction(x).limit_denominator(_SMALL_DENOMINATORS[rung])
    digits = _DIGITS[max(0, rung - len(_SMALL_DENOMINATORS))]
    base = round(x) if abs(x - round(x)) < 0.05 and abs(x) < 100 else 0  # 0.99999 differs from 1 in its first digit
    return base + Fraction(f"{x - base:.{digits - 1}e}")


def rounded_masses(masses: Sequence[float], rung: int) -> list[Fraction]:
    """They add up to 1, and a mass of 0 stays 0."""
    total = _TOTALS[rung]
    shares = [int(mass * total) for mass in masses]
    by_remainder = sorted((k for k, mass in enumerate(masses) if mass > 0), key=lambda k: shares[k] - masses[k] * total)
    for k in by_remainder[: max(0, total - sum(shares))]:
        shares[k] += 1
    return [Fraction(share, sum(shares)) for share in shares]
