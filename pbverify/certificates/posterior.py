"""The posterior that a user asks for. Every bound that is given holds for all posteriors, so any choice is legal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq

from ..base.source import InputError
from ..tables.arrays import Array
from ..values.arguments import REAL, Real, read
from ..values.registry import function
from . import optimiser, rules
from .masses import MassReader
from .samples import Sample
from .statistics import Survey, joint_errors

_GRAIN = 10**15
_MOST_FOR_PAIRS = 10_000
_OPTIMISED = ("optimised", "optimized")
# Their parameter is tuned with the posterior, which makes them these.
_ONCE_TUNED = {"pac_bayes_lambda": "pac_bayes_lambda_tuned", "catoni_uniform": "seeger"}


def choose_posterior(
    reader: MassReader,
    found: Survey,
    prior: list[Fraction],
    regions: list[list[int]],
    fixed: Mapping[str, fmpq],
    given: Any,
    tau: Real,
    optimise: str | None,
) -> list[Fraction]:
    """With regions, a posterior that is not given as masses is confined to the region that suits it best."""
    sample = reader.sample
    kind = given if isinstance(given, str) else "given" if given is not None else None
    kind = kind or ("gibbs" if tau is not None else "optimised" if optimise else "uniform")
    if (tau is not None) != (kind == "gibbs") or (optimise and kind not in _OPTIMISED):
        raise InputError(
            "`gibbs` goes with --tau, `optimised` with --optimise, and the others with neither", "--posterior"
        )
    if kind not in ("uniform", "prior", "gibbs", *_OPTIMISED):
        return _dominated(reader.read("posterior", given), prior, sample)
    masses, risks = np.array(prior, dtype=float), found.totals / len(sample.matrix)
    name = optimise or ("region_union_bound" if regions else "seeger")
    objective, joint = _objective(name, fixed, bool(regions)), None
    if name in rules.ON_THE_VOTE and not found.is_zero_one:
        raise InputError(f"`{name}` needs 0/1 losses", "--optimise")
    if name == "vote_tandem":
        if len(prior) > _MOST_FOR_PAIRS:
            raise InputError(f"`vote_tandem` is optimised for up to {_MOST_FOR_PAIRS:,} hypotheses", "--optimise")
        joint = joint_errors(sample) / len(sample.matrix)
    candidates = []
    for region in [set(region) for region in regions] or [set(range(len(prior)))]:
        base = [(1 if kind == "uniform" else mass) if place in region else 0 for place, mass in enumerate(prior)]
        posterior = _dominated(_normalised(base), prior, sample)
        start = np.array(posterior, dtype=float)
        local = masses / masses[list(region)].sum() if name in rules.IN_A_REGION else masses
        if kind == "gibbs":
            posterior = _rounded(
                optimiser.gibbs(start, risks, min(max(float(arb(read("tau", tau, REAL, []))), -1e300), 1e300))
            )
        elif kind in _OPTIMISED:
            posterior = _rounded(optimiser.best_posterior(objective, start, local, risks, joint))
        if len(regions) < 2:
            return posterior
        q = np.array(posterior, dtype=float)
        term = q @ risks if joint is None else q @ joint @ q
        candidates.append((objective(min(float(term), 1), optimiser.divergence(q, local)), posterior))
    return min(candidates)[1]


def _objective(name: str, fixed: Mapping[str, fmpq], has_regions: bool) -> optimiser.Objective:
    allowed = [*rules.FOR_EVERY_POSTERIOR, *(rules.IN_A_REGION if has_regions else ())]
    if name not in allowed:
        raise InputError(f"`{name}` cannot be optimised here; these can: {', '.join(allowed)}", "--optimise")
    bound = function(_ONCE_TUNED.get(name, name))

    def objective(term: float, kl: float) -> float:
        known = {**fixed, "risk": term, "tandem": term, "kl": float(kl)}
        return rules.estimate(bound, {argument: known[argument] for argument in bound.arguments})

    return objective


def _normalised(weights: Sequence[int | Fraction]) -> list[Fraction]:
    total = sum(weights)
    return [Fraction(weight, total) for weight in weights]


def _rounded(masses: Array) -> list[Fraction]:
    """To decimals that add up to exactly 1, so that the posterior that is saved is the one that was certified."""
    units = [int(mass * _GRAIN) for mass in masses]
    units[int(masses.argmax())] += _GRAIN - sum(units)
    return _normalised(units)


def _dominated(posterior: list[Fraction], prior: Sequence[Fraction], sample: Sample) -> list[Fraction]:
    for name, q, p in zip(sample.names, posterior, prior, strict=True):
        if q and not p:
            raise InputError(f"it has mass on `{name}`, where the prior has none, so no bound holds", "--posterior")
    return posterior
