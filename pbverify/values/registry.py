"""Finds a reference function by its name. Only a bound makes it read the library."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from . import distributions, primitives
from .arguments import ArgumentError, Real
from .function import Enclosure, Enclosures, Function

_PLAIN = {function.name: function for function in (*primitives.FUNCTIONS, *distributions.FUNCTIONS)}


# These take the masses of a hypothesis. The general theorem takes its density, and gives the value `NAME_density`.
_OF_MASSES = ("disintegrated",)


@cache
def _theorems() -> dict[str, Path]:
    from ..language.library import shared_library

    homes = shared_library().theorems("general")
    homes |= {f"{name}_density": homes[name] for name in _OF_MASSES}
    return {name: path for name, path in homes.items() if path.parent.name not in ("foundations", "pitfalls")}


@cache
def _bound(name: str) -> Function | None:
    from .bounds import bound

    theorem = name.removesuffix("_density") if name.removesuffix("_density") in _OF_MASSES else name
    found = bound(theorem, _theorems()[name], "finite" if name in _OF_MASSES else "general")
    return found and replace(found, name=name)


def lookup(name: str) -> Function | None:
    return _PLAIN.get(name) if name in _PLAIN or name not in _theorems() else _bound(name)


def function(name: str) -> Function:
    if found := lookup(name):
        return found
    from ..language.scope import suggestion

    advice = (
        suggestion(name, [other.name for other in list_values()]) or "; `pbverify value --list` shows those that do"
    )
    raise ArgumentError(f"`{name}` names no value{advice}")


def list_values() -> list[Function]:
    """The primitives, and then every bound of the library."""
    return [found for name in [*_PLAIN, *_theorems()] if (found := lookup(name))]


def value(name: str, /, *args: Any, digits: int = 50, **named: Any) -> Enclosure | Enclosures:
    """The function or bound of that name, certified to `digits` digits."""
    return function(name)(*args, digits=digits, **named)


def mcallester(risk: Real, kl: Real, n: Real, delta: Real, digits: int = 50) -> Enclosure:
    """The square-root bound that follows from `seeger` by Pinsker's inequality. It is not clipped at 1."""
    return function("mcallester").one(risk, kl, n, delta, digits=digits)


def seeger(risk: Real, kl: Real, n: Real, delta: Real, digits: int = 50) -> Enclosure:
    """The kl bound, solved for the risk."""
    return function("seeger").one(risk, kl, n, delta, digits=digits)


def seeger_xi(risk: Real, kl: Real, n: Real, delta: Real, digits: int = 50) -> Enclosure:
    """The kl bound, with xi(n) in place of 2*sqrt(n)."""
    return function("seeger_xi").one(risk, kl, n, delta, digits=digits)


def quadratic(risk: Real, kl: Real, n: Real, delta: Real, digits: int = 50) -> Enclosure:
    """The bound that follows from `seeger` by the refined Pinsker inequality. It is not clipped at 1."""
    return function("quadratic").one(risk, kl, n, delta, digits=digits)


def linear_bound(risk: Real, kl: Real, n: Real, delta: Real, lambda_: Real, digits: int = 50) -> Enclosure:
    """The bound at a lambda that is fixed before the sample."""
    return function("linear_bound").one(risk, kl, n, delta, lambda_, digits=digits)


def catoni(risk: Real, kl: Real, n: Real, delta: Real, c: Real, digits: int = 50) -> Enclosure:
    """Catoni's bound, at a c that is fixed before the sample."""
    return function("catoni").one(risk, kl, n, delta, c, digits=digits)


def optimal_lambda(kl: Real, n: Real, delta: Real, digits: int = 50) -> Enclosure:
    """The lambda at which `linear_bound` is least."""
    return function("optimal_lambda").one(kl, n, delta, digits=digits)
