"""The inverses of the binomial tails, and xi(n), as Arb balls at the working precision."""

from __future__ import annotations

from flint import arb, ctx, fmpq

from .bells import bell_integral, is_sharp
from .inverses import lower_inverse, upper_inverse
from .precision import Precision

_MOST_STEPS = 60


def tail_inverse(k: int, n: int, delta: fmpq, log_factor: int = 0) -> tuple[arb, arb]:
    """p and 1 - p, where k or fewer successes in n have probability delta/exp(log_factor).

    For 0 <= k < n and 0 < delta < 1.
    """
    if 2 * delta > 1 and not log_factor:  # then n - k - 1 or fewer failures have probability 1 - delta
        return tail_inverse(n - k - 1, n, 1 - delta)[::-1]
    bits = ctx.prec
    with Precision(bits + n.bit_length() + 48):
        log_delta = arb(delta).log() - log_factor
        constant = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma() - log_delta

        def excess(log_odds: arb) -> tuple[arb, arb]:
            """log(tail/delta), which is concave and falls; and minus its derivative."""
            p, q = _chances(log_odds)
            ratio = _tail_over_last_term(k, n, p, q, bits + 24)
            return constant + k * p.log() + (n - k) * q.log() + ratio.log(), (n - k) * p / ratio

        # Chernoff's bound starts Newton's method to the right of the root, from where it cannot overshoot.
        budget = (-log_delta / n).mid()
        log_odds = (upper_inverse(fmpq(k, n), budget) / lower_inverse(fmpq(n - k, n), budget)).log().mid()
        radius = arb(2) ** -(bits + 2)
        for _ in range(_MOST_STEPS):
            height, fall = excess(log_odds)
            step = (height / fall).mid()
            log_odds = (log_odds + step).mid()
            is_near = step * step * fall < radius / 16
            if is_near and excess(log_odds - radius)[0] > 0 > excess(log_odds + radius)[0]:
                return _chances(log_odds + arb(0, radius))
    return arb(0.5, 0.5), arb(0.5, 0.5)


def xi(n: int) -> arb:
    """xi(n) is the sum over j of n!/((n - j)! n^j), and is n times the integral of (1 + v)^n exp(-n*v)."""
    bits = ctx.prec
    with Precision(bits + n.bit_length() + 16):
        if is_sharp([(n, arb(1))]):
            return n * bell_integral(arb(0), [(n, arb(1))], bits)
        total = term = arb(1)
        negligible = arb(2) ** -bits / n
        for left in range(n, 0, -1):
            term = term * left / n
            total += term
            if term < negligible:  # fewer than n terms are left, and each is smaller
                return total + arb(0, (term * n).abs_upper())
        return total


def _chances(log_odds: arb) -> tuple[arb, arb]:
    return 1 / (1 + (-log_odds).exp()), 1 / (1 + log_odds.exp())


def _tail_over_last_term(k: int, n: int, p: arb, q: arb, bits: int) -> arb:
    """Pr(k or fewer)/Pr(exactly k)."""
    powers = [(k, q), (n - k - 1, -p)]
    if is_sharp(powers):  # the tail is the integral of a beta density from p to 1; put p + p*q*v for its variable
        return (n - k) * p * bell_integral(k * q - (n - k - 1) * p, powers, bits)
    total = term = arb(1)
    odds, negligible = q / p, arb(2) ** -bits
    for successes in range(k, 0, -1):
        ratio = odds * successes / (n - successes + 1)
        term *= ratio
        total += term
        if term < negligible and ratio < 1:  # later ratios are smaller, so a geometric series bounds the rest
            return total + arb(0, (term / (1 - ratio)).abs_upper())
    return total
