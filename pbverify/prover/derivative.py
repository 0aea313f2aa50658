"""`by derivative[x = a]`: the claim holds at x = a, and the gap between its sides grows away from there."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel import rules
from ..kernel import symbols as s
from ..kernel.errors import KernelError
from ..kernel.rules import Theorem
from ..kernel.terms import Term, abstract
from ..logic.inference import detach
from .facts import Context
from .failures import StepFailed
from .prover import MAX_DEPTH, Citations, Prover


def monotonicity_facts(
    prover: Prover, goal: Term, x: Term, start: Term, context: Context, cited: Citations
) -> Iterator[Theorem]:
    """For each side of `start` on which the derivative has the right sign: there the gap is at least as at `start`."""
    if goal.head not in (s.LE, s.LT, s.EQ) or goal.args[0].type != x.type:
        raise StepFailed("unproved", "`derivative` proves a single comparison of real numbers")
    if x in start.free:
        raise StepFailed("unproved", f"the starting point of `derivative` cannot mention {x.name}")
    left, right = goal.args
    gap, opposite = (abstract(x, prover.normalizer.form(s.SUB(*pair))) for pair in ((right, left), (left, right)))
    for rising, falling in [(gap, opposite), (opposite, gap)][: 2 if goal.head is s.EQ else 1]:
        for curve, low, high in ((rising, start, x), (falling, x, start)):
            try:
                law = rules.monotone(curve, low, high)
            except KernelError as error:
                raise StepFailed("unproved", f"the derivative cannot be taken: {error}") from None
            side, (slope, _) = law.conclusion.args[0], law.conclusion.args[1].args
            if proof := prover.prove(slope, context.assuming(side), cited, MAX_DEPTH):
                yield rules.discharge(side, detach(law, rules.assume(side), proof))
