"""Searches in floating point for good posteriors and parameters. What it returns is certified afterwards."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..tables.arrays import Array

Objective = Callable[[float, float], float]  # a bound, from its empirical term and the KL

_GOLDEN = (math.sqrt(5) - 1) / 2


def least_between(f: Callable[[float], float], low: float, high: float, points: int = 24) -> float:
    """Where f is least: on a grid, and then by golden section around the best of it."""
    grid = [low + (high - low) * k / points for k in range(points + 1)]
    best = min(range(points + 1), key=lambda k: f(grid[k]))
    low, high = grid[max(best - 1, 0)], grid[min(best + 1, points)]
    inner = low + _GOLDEN * (high - low)
    height = f(inner)
    for _ in range(28):
        other = low + high - inner
        if (there := f(other)) < height:
            inner, other, height = other, inner, there
        low, high = (other, high) if other < inner else (low, other)
    return inner if height < f(grid[best]) else grid[best]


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
