"""The functions of distributions: divergences, conditioned priors and Gibbs posteriors."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence

from ..numerics.arithmetic import ZERO, Arithmetic, Number
from .arguments import COUNTS, DEVIATIONS, DISTRIBUTION, MEANS, REAL, REALS, ArgumentError, Exact, Real, read_number
from .function import Enclosure, Enclosures, Function
from .primitives import relative_entropy

Reals = Iterable[Real] | str | os.PathLike[str]  # a list, `0.75,0.25`, a file, or `@file`

_QUICK_BITS, _BITS_FOR_A_LONG_SUM = 80, 80


def _paired(**lists: Exact) -> list[tuple[Exact, ...]]:
    if len({len(values) for values in lists.values()}) > 1:
        lengths = ", ".join(f"`{name}` has {len(values)}" for name, values in lists.items())
        raise ArgumentError(f"the lists must have the same number of entries, but {lengths}")
    return list(zip(*lists.values(), strict=True))


def _gaussian(numbers: Arithmetic, *lists: Exact) -> Number:
    if not all(isinstance(xs, tuple) for xs in lists):
        if all(not isinstance(xs, tuple) or len(xs) == 1 for xs in lists):
            return _gaussian_in_bulk(numbers, lists)
        lists = tuple(xs if isinstance(xs, tuple) else tuple(map(_exact, xs.ravel().tolist())) for xs in lists)
    size = max(map(len, lists))
    spread = {name: xs * size if len(xs) == 1 else xs for name, xs in zip(GAUSSIAN.arguments, lists, strict=True)}
    terms = []
    for (mean, std, prior_mean, prior_std), count in Counter(_paired(**spread)).items():
        ratio = std / prior_std
        rest = count * (ratio**2 - 1 + ((mean - prior_mean) / prior_std) ** 2) / 2
        # Exact sums of many fractions grow without bound.
        terms += [
            numbers.inexact(rest) if rest and size > 16 else rest,
            numbers.multiply(ZERO - count, numbers.log(ratio)),
        ]
    return numbers.total(terms)


def _exact(x: float) -> Exact:
    return read_number("", x)


def _gaussian_in_bulk(numbers: Arithmetic, lists: Sequence[Exact]) -> Number:
    from ..numerics import gaussians

    arrays = {name: xs for name, xs in zip(GAUSSIAN.arguments, lists, strict=True) if not isinstance(xs, tuple)}
    if len({xs.size for xs in arrays.values()}) > 1 or len({xs.shape for xs in arrays.values() if xs.ndim > 1}) > 1:
        shapes = ", ".join(f"`{name}` has {' x '.join(map(str, xs.shape))}" for name, xs in arrays.items())
        raise ArgumentError(f"the lists must have the same number of entries, but {shapes}")
    flat = [xs[0] if isinstance(xs, tuple) else xs.ravel() for xs in lists]
    found = gaussians.quick_divergence(*flat)
    if found is not None and found.is_zero():
        return ZERO
    # If floats prove too coarse, the next attempt comes with more bits.
    if found is not None and numbers.bits <= _QUICK_BITS:
        return found
    with Arithmetic(numbers.bits + _BITS_FOR_A_LONG_SUM).working():
        return gaussians.divergence(*flat)


def _conditioned(numbers: Arithmetic, prior: Exact, region: Exact) -> list[Number]:
    is_mask = len(region) == len(prior) and max(region) <= 1
    inside = {i for i, bit in enumerate(region) if bit} if is_mask else {int(i) for i in region}
    if max(inside, default=0) >= len(prior):
        raise ArgumentError(f"`A` has the index {max(inside)}, but those of `P` run from 0 to {len(prior) - 1}")
    if not (mass := sum((prior[i] for i in inside), ZERO)):
        raise ArgumentError("`A` has no mass under `P`, so `P` cannot be conditioned on it")
    return [p / mass if i in inside else ZERO for i, p in enumerate(prior)]


def _weights(numbers: Arithmetic, prior: Exact, cost: Exact, tau: Exact) -> tuple[list[Number], Exact]:
    """The weights over exp(shift), and that shift."""
    pairs = _paired(P=prior, cost=cost)
    shift = max(-tau * c for p, c in pairs if p)
    return [numbers.multiply(p, numbers.exp(-tau * c - shift)) if p else ZERO for p, c in pairs], shift


def _gibbs(numbers: Arithmetic, prior: Exact, cost: Exact, tau: Exact) -> list[Number]:
    weights, _ = _weights(numbers, prior, cost, tau)
    total = numbers.total(weights)
    return [numbers.divide(weight, total) for weight in weights]


def _log_partition(numbers: Arithmetic, prior: Exact, cost: Exact, tau: Exact) -> Number:
    weights, shift = _weights(numbers, prior, cost, tau)
    return numbers.total([shift, numbers.log(numbers.total(weights))])


_TILT = {"P": DISTRIBUTION, "cost": REALS, "tau": REAL}

DIVERGENCE = Function(
    "divergence", "KL between discrete distributions", {"Q": DISTRIBUTION, "P": DISTRIBUTION},
    lambda numbers, q, p: relative_entropy(numbers, _paired(Q=q, P=p)), "E[h ~ Q](log(Q(h)/P(h)))", "KL",
)  # fmt: skip
GAUSSIAN = Function(
    "gaussian_kl", "KL between diagonal Gaussians",
    {"mean": MEANS, "std": DEVIATIONS, "prior_mean": MEANS, "prior_std": DEVIATIONS}, _gaussian,
    "the sum of log(prior_std/std) + (std^2 + (mean - prior_mean)^2)/(2*prior_std^2) - 1/2", "diagonal_normal_kl",
    ("std and prior_std are standard deviations, not variances",), holds_for="general",
)  # fmt: skip
CONDITIONED = Function(
    "conditioned_prior", "A prior, given a region", {"P": DISTRIBUTION, "A": COUNTS}, _conditioned,
    "P(h)/P(A) inside A, and 0 outside", "conditioned_mass",
    ("as the prior of a bound, it needs A to be fixed before the sample",), "none", most=1, gives_list=True,
)  # fmt: skip
GIBBS = Function(
    "gibbs_posterior", "The Gibbs posterior", _TILT, _gibbs, "P(h)*exp(-tau*cost(h))/Z", "tilt_mass",
    safe_side="none", most=1, gives_list=True,
)  # fmt: skip
LOG_PARTITION = Function(
    "log_partition", "log Z, for the Gibbs posterior", _TILT, _log_partition, "log(E[h ~ P](exp(-tau*cost(h))))",
    "partition", safe_side="none", least=-math.inf,
)  # fmt: skip
FUNCTIONS = (DIVERGENCE, GAUSSIAN, CONDITIONED, GIBBS, LOG_PARTITION)


def divergence(Q: Reals, P: Reals, digits: int = 50) -> Enclosure:
    """KL(Q, P) in nats. It is infinite if Q has mass where P has none."""
    return DIVERGENCE.one(Q, P, digits=digits)


def gaussian_kl(mean: Real, std: Real, prior_mean: Real, prior_std: Real, digits: int = 50) -> Enclosure:
    """KL between diagonal Gaussians. Each argument is a list, or one number for all coordinates.

    For arrays of floats, up to 9 `digits` take about as long as NumPy does. More take microseconds a coordinate.
    """
    return GAUSSIAN.one(mean, std, prior_mean, prior_std, digits=digits)


def conditioned_prior(P: Reals, A: Reals, digits: int = 50) -> Enclosures:
    """`A` is a mask of 0s and 1s as long as `P`, or else a list of indices from 0."""
    return CONDITIONED.parts(P, A, digits=digits)


def gibbs_posterior(P: Reals, cost: Reals, tau: Real, digits: int = 50) -> Enclosures:
    """The distribution in proportion to P(h)*exp(-tau*cost(h))."""
    return GIBBS.parts(P, cost, tau, digits=digits)


def log_partition(P: Reals, cost: Reals, tau: Real, digits: int = 50) -> Enclosure:
    """The logarithm of the sum of P(h)*exp(-tau*cost(h))."""
    return LOG_PARTITION.one(P, cost, tau, digits=digits)
