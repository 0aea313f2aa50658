"""The bounds for a stochastic network, which take the weights' means and deviations in place of a divergence."""

from __future__ import annotations

from dataclasses import replace

from ..numerics.arithmetic import Arithmetic, Number
from .arguments import POSITIVE, Exact
from .distributions import GAUSSIAN
from .function import Function
from .isolate import Solved


def from_weights(bound: Function, solved: Solved) -> Function:
    """A bound that has no argument `gaussian_kl` stays as it is."""
    names = list(bound.arguments)
    if GAUSSIAN.name not in names:
        return bound
    divergence = next(part for name, part in solved.meanings.items() if name.name == GAUSSIAN.name)
    is_from_a_grid = bool(divergence.args[-1].args)  # `fun i => grid(j)`, in place of a variable
    lists = dict(GAUSSIAN.arguments) | ({"prior_std": POSITIVE} if is_from_a_grid else {})
    start = names.index(GAUSSIAN.name)
    end = start + len(lists)

    def compute(numbers: Arithmetic, *given: Exact) -> Number:
        *weights, deviation = given[start:end]
        kl = GAUSSIAN.compute(numbers, *weights, (deviation,) if is_from_a_grid else deviation)
        return bound.compute(numbers, *given[:start], kl, *given[end:])

    ranges = list(bound.arguments.items())
    settled = (f"{GAUSSIAN.name} is ", "for all i < d: ")  # it is computed, and the deviations are checked
    vouched = [condition for condition in bound.conditions if not condition.startswith(settled)]
    conditions = (*GAUSSIAN.conditions, *(["prior_std is grid(j)"] if is_from_a_grid else []), *vouched)
    arguments = dict([*ranges[:start], *lists.items(), *ranges[start + 1 :]])
    return replace(bound, arguments=arguments, compute=compute, conditions=conditions, estimate=None)
