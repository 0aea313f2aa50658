"""Searches in floating point for good posteriors and parameters. What it returns is certified afterwards."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..numerics.minimise import least_between
from ..tables.arrays import Array

Objective = Callable[[float, float], float]  # a bound, from its empirical term and the KL


def gibbs(prior: Array, cost: Array, tau: float) -> Array:
    with np.errstate(all="ignore"):
        centre = (np.min if tau >= 0 else np.max)(cost[prior > 0])
        weights: Array = np.where(prior > 0, prior * np.exp(-tau * (cost - centre)), 0)
    return weights / weights.sum()  # type: ignore[no-any-return]


def divergence(posterior: Array, prior: Array) -> float:
    inside = posterior > 0
    return max(float(posterior[inside] @ np.log(posterior[inside] / prior[inside])), 0)


def best_posterior(objective: Objective, start: Array, prior: Array, risks: Array, joint: Array | None) -> Array:
    """Among those within the support of `start`.

    For each KL a Gibbs posterior has the least risk, so for a bound on the risk only they are tried. With `joint`,
    the empirical term is the tandem risk, and the search goes on from there by mirror descent.
    """

    def terms(q: Array) -> tuple[float, float]:
        return min(float(q @ risks if joint is None else q @ joint @ q), 1), divergence(q, prior)

    log_tau = least_between(lambda x: objective(*terms(gibbs(start, risks, math.exp(x)))), -4, 26)
    q, rate = gibbs(start, risks, math.exp(log_tau)), 1.0
    for _ in range(0 if joint is None else 200):
        assert joint is not None
        (tandem, kl), nudge = (here := terms(q)), 1e-7
        height = objective(*here)
        price = (objective(tandem, kl + 1e-3) - height) / 1e-3
        if price <= 0 or rate < 1e-9:
            break
        tau = (objective(min(tandem + nudge, 1), kl) - height) / nudge / price
        step = gibbs(np.maximum(q, 1e-300 * start) ** (1 - rate) * start**rate, 2 * joint @ q, rate * tau)
        q, rate = (step, min(1.5 * rate, 1)) if objective(*terms(step)) < height else (q, rate / 3)
    return q
