"""Looks, in each case of a batch, for the posterior at which a claim comes nearest to failing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

import numpy as np

from ..kernel.types import Type
from .batches import TRUE, Reals, Weights, stacked

FIRST_TILT, DOUBLINGS = 0.25, 9  # the tilts that every case gets, for gains that are scaled to a range of 1
_NARROWINGS = 7
_CLIMBS = 8
_NUDGE = 1e-6


class Effort(IntEnum):
    """Each includes those before it."""

    VERTICES = 1  # the point masses and the prior
    TILTS = 2
    REFINED = 3


class Margin(Protocol):
    def __call__(self, candidate: Weights, ignoring_guards: bool = False) -> Reals: ...


@dataclass(frozen=True)
class Found:
    margin: Reals
    posterior: Weights | None
    type_: Type | None = None


class _Best:
    def __init__(self, margin: Margin, prior: Weights, keep: bool) -> None:
        self.evaluate, self.prior, self._keep = margin, prior, keep
        self.margin: Reals = TRUE
        self.masses: Reals = prior.masses

    def offer(self, candidate: Weights, allowed: Reals = True) -> Reals:
        """Returns where the candidate is the worst so far, if the masses are being kept."""
        margin = self.evaluate(candidate)
        margin = margin if allowed is True else np.where(allowed, margin, TRUE)
        better = self._keep and margin > self.margin
        self.margin = np.fmax(self.margin, margin)
        if self._keep:
            self.masses = np.where(better, candidate.masses, self.masses)
        return better

    def trial(self, masses: Reals, divergence: Reals | None = None) -> Weights:
        return Weights(self.prior.outcomes, masses, None, self.prior, divergence)

    def vertex(self, index: int, divergence: Reals) -> Weights:
        masses = np.zeros((len(self.prior.outcomes), 1, 1))
        masses[index] = 1
        return Weights(self.prior.outcomes, masses, index, self.prior, divergence)

    def try_vertices(self) -> None:
        for index, mass in enumerate(self.prior.masses):
            if not getattr(self.prior.outcomes[index], "is_many", False):
                self.offer(self.vertex(index, -np.log(mass)), True if np.all(mass > 0) else mass > 0)

    def tilt(self, gains: Reals, tau: Reals, factors: Reals) -> Weights:
        masses = self.prior.masses * factors
        total = masses.sum(axis=0)
        masses *= 1 / total
        return self.trial(masses, np.maximum(tau * np.einsum("ijk,ijk->jk", masses, gains) - np.log(total), 0.0))


def among(margin: Margin, prior: Weights, candidates: Sequence[Weights]) -> Reals:
    """The margin with the point masses and these candidates alone."""
    best = _Best(margin, prior, keep=False)
    best.try_vertices()
    for candidate in candidates:
        masses = stacked(map(candidate.mass, prior.outcomes))
        inside = np.where(prior.masses > 0, masses, 0.0).sum(axis=0) > 1 - 1e-12
        best.offer(best.trial(masses), inside)
    return best.margin


def search(margin: Margin, prior: Weights, effort: Effort, keep: bool) -> Found:
    best = _Best(margin, prior, keep or effort is Effort.REFINED)
    best.try_vertices()
    if len(prior.outcomes) > 1:
        best.offer(best.trial(prior.masses, np.float64(0)))
        if effort >= Effort.TILTS:
            _try_tilts(best, effort)
        if effort is Effort.REFINED:
            _climb(best)
    return Found(best.margin, Weights(prior.outcomes, best.masses) if keep else None)


def _gains(best: _Best) -> Reals:
    """What each hypothesis adds to the margin when the divergence is held still, scaled into [-1, 0]."""
    vertices = [best.vertex(index, np.float64(1)) for index in range(len(best.prior.outcomes))]
    gains = stacked(best.evaluate(vertex, ignoring_guards=True) for vertex in vertices)
    usable = np.isfinite(gains) & (best.prior.masses > 0)
    gains = gains if usable.all() else np.where(usable, gains, np.nan)
    top = np.fmax.reduce(gains, axis=0)
    return np.fmax((gains - top) * (1 / (top - np.fmin.reduce(gains, axis=0) + 1e-300)), -1.0)


def _try_tilts(best: _Best, effort: Effort) -> None:
    """If the claim is linear in expectations under Q, the worst Q at each divergence is a tilt by the gains."""
    gains = _gains(best)
    factors, tau = np.exp(FIRST_TILT * gains), FIRST_TILT
    peak: Reals = TRUE
    centre: Reals = FIRST_TILT
    for _ in range(DOUBLINGS):
        candidate = best.tilt(gains, tau, factors)
        best.offer(candidate)
        if effort is Effort.REFINED:
            margin = best.evaluate(candidate)
            centre, peak = np.where(margin > peak, tau, centre), np.fmax(peak, margin)
        factors *= factors
        tau *= 2
    for step in [2.0 ** (0.5**k) for k in range(-1, _NARROWINGS)] if effort is Effort.REFINED else ():
        for near in (centre * step, centre / step):
            candidate = best.tilt(gains, near, np.exp(near * gains))
            best.offer(candidate)
            margin = best.evaluate(candidate)
            centre, peak = np.where(margin > peak, near, centre), np.fmax(peak, margin)


def _climb(best: _Best) -> None:
    """Mirror ascent on the margin, for the claims whose worst posterior is no such tilt."""
    step: Reals = 1.0
    corners = np.eye(len(best.prior.outcomes))[:, :, None, None]
    for _ in range(_CLIMBS):
        here = 0.999 * best.masses + 0.001 * best.prior.masses
        base = best.evaluate(best.trial(here))
        slopes = stacked(best.evaluate(best.trial(here + _NUDGE * (corner - here))) - base for corner in corners)
        slopes = np.where(np.isfinite(slopes), slopes, 0.0)
        masses = here * np.exp(step * slopes / (np.abs(slopes).max(axis=0) + 1e-300))
        step = np.where(best.offer(best.trial(masses / masses.sum(axis=0))), 1.5 * step, 0.4 * step)
