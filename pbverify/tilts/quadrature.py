"""Integrals of exp(g) over an interval that may be infinite, in mpmath. Accurate, but never a proof."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

Real = Any
_FAR = 2048  # on a half line, this is exp(2048) from the end


class Line:
    """The interval (low, high) of h, with at least one finite end, stretched over all real u."""

    def __init__(self, mp: Any, low: Callable[[], Real], high: Callable[[], Real], g: Callable[[Real], Real]) -> None:
        """The ends are functions, so that they are as precise as the moment needs."""
        self.mp, self._low, self._high, self._g = mp, low, high, g

    def at(self, u: Real) -> tuple[Real, Real]:
        """h, and the logarithm of the integrand over u."""
        mp = self.mp
        with mp.extraprec(int(1.5 * abs(u)) + 10):  # or h would be rounded onto the end
            low, high, u = self._low(), self._high(), mp.mpf(u)
            if mp.isinf(high - low):
                h, stretch = (low + mp.exp(u) if mp.isinf(high) else high - mp.exp(u)), u
            else:
                h = low + (high - low) * mp.sigmoid(u)
                stretch = mp.log((high - low) * mp.sigmoid(u) * mp.sigmoid(-u))
            return h, self._g(h) + stretch

    def divergent_end(self) -> Real | None:
        """The h near which the integrand has stopped falling, as far out as it is looked at."""
        for sign in (-1, 1):
            (_, near), (h, far) = self.at(sign * _FAR // 2), self.at(sign * _FAR)
            if far > -self.mp.inf and not far < near - 1e-9:
                return h
        return None

    def knots(self) -> tuple[list[Real], Real]:
        """Points that spread out from each peak until the integrand is negligible; and its greatest logarithm."""
        mp, grid = self.mp, [self.mp.mpf(k) / 2 for k in range(-200, 201)]
        heights = [-mp.inf, *[self.at(u)[1] for u in grid], -mp.inf]
        tops = [u for u, a, b, c in zip(grid, heights, heights[1:], heights[2:], strict=False) if a < b >= c]
        peaks = [(u, self.at(u)[1]) for u in map(self._climb, tops[:20])]
        top = max(height for _, height in peaks)
        floor, knots = top - mp.prec, set()
        for peak, height in peaks:
            for sign in (-1, 1) if height > floor else ():
                step = mp.one
                while self.at(peak + sign * step)[1] < height - 2 and step > mp.eps:
                    step /= 2
                knots |= {peak, peak + sign * step}
                while self.at(peak + sign * step)[1] > floor and step < 2 * _FAR:
                    step *= 2
                    knots.add(peak + sign * step)
        is_cut_short = any(self.at(u)[1] > floor for u in (min(knots), max(knots)))
        return sorted(knots), mp.nan if is_cut_short else top

    def integral(self, knots: list[Real], top: Real, factor: Callable[[Real], Real], method: str) -> Real:
        def integrand(u: Real) -> Real:
            h, height = self.at(u)
            return self.mp.exp(height - top) * factor(h) if height - top > -4 * self.mp.prec else 0

        return self.mp.exp(top) * sum(self.mp.quad(integrand, piece, method=method) for piece in pairwise(knots))

    def _climb(self, u: Real) -> Real:
        step = self.mp.mpf(1) / 4
        for _ in range(60):
            u, step = max((u, u - step, u + step), key=lambda v: self.at(v)[1]), step / 2
        return u
