"""Where a function of one float is least."""

from __future__ import annotations

import math
from collections.abc import Callable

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
