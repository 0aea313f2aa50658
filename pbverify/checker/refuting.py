"""Asks the search for counterexamples to statements and to steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..kernel.errors import KernelError
from ..kernel.terms import Term
from ..language.blocks import group
from ..language.examples import witness_for
from ..language.logic import in_order
from ..language.scope import Claim
from ..language.source import InputError, source_from_text
from ..language.syntax import parse_lines
from ..search.options import FOR_A_STEP, Plan, Search, Searched
from ..worlds.witnesses import Counterexample, NotACounterexample, confirm

if TYPE_CHECKING:
    from ..search.findings import Finding


def refute(claim: Claim, search: Search, plan: Plan) -> tuple[Counterexample | None, Searched]:
    """What the search finds counts only once it has been written out, read back and confirmed."""
    from ..search.campaign import hunt  # NumPy is slow to import

    def accept(finding: Finding, stage: str) -> Counterexample | None:
        text = "".join(
            f"{line}\n" for line in [f"witness {claim.name}", *[f"  {line}" for line in finding.lines or ()]]
        )
        try:
            (block,) = group(parse_lines(source_from_text(text, "<search>")))
            counterexample = confirm(witness_for(claim, block, claim.scope))
        except (InputError, KernelError, NotACounterexample):
            return None
        return replace(counterexample, file=claim.span.source.name, line=claim.span.line, found_by=stage, source=text)

    return hunt(claim.parameters, claim.hypotheses, claim.conclusion, accept, search, plan)


def falsify(goal: Term, hypotheses: Sequence[Term], search: Search) -> dict[str, str] | None:
    """Values for a step's variables at which all that is assumed there is certainly true, and the step false."""
    if search.budget == 0:
        return None
    from ..search.campaign import hunt

    variables = in_order(goal.free.union(*[hypothesis.free for hypothesis in hypotheses]))
    found, searched = hunt(variables, hypotheses, goal, lambda f, _: f.values, replace(search, budget=None), FOR_A_STEP)
    if searched.stopped_by == "interrupt":
        raise KeyboardInterrupt
    unmentioned = {x.name for x in variables} - {x.name for x in goal.free}
    return found and {name: value for name, value in found.items() if name not in unmentioned}
