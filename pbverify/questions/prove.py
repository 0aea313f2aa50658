"""`prove`: a claim about real numbers, in one line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..base.budget import WORK_PER_SECOND, Budget
from ..base.options import FOR_NUMBERS, Search
from ..checker.run import Run, open_run
from ..kernel.symbols import TRUE
from ..kernel.terms import variable
from ..kernel.types import BOOL, REAL
from ..language.declarations import claim_from_terms
from ..language.elaborate import elaborate
from ..language.scope import Claim
from ..language.syntax.one_line import Formula, proof_from
from ..language.syntax.parser import Node
from ..logic.formulas import in_order
from ..logic.functions import PRIMITIVE
from ..logic.known import Role
from .answers import Answer, answer, read_assumptions, with_warnings

PROOF_WORK = 8 * WORK_PER_SECOND
_PROOF = ("proof", "  conclude by analysis", "qed")
_CONSTANTS = {"e": "write `exp(1)` for Euler's number", "pi": "it is the constant only where no assumption mentions it"}
_NEVER_VARIABLES = {
    *[symbol.name for symbol in PRIMITIVE],
    Role.ABS,
    Role.MIN,
    Role.MAX,
    Role.BINARY_KL,
    "true",
    "false",
}


def prove(claim: str, assume: Sequence[str] | str = (), search: Search | None = None) -> Answer:
    """Prove or refute an inequality or an identity, for all real values of its variables that meet the assumptions."""
    goal, assumptions = Formula.read(claim, "claim"), read_assumptions(assume)
    with open_run(search) as run:
        stated = _stated(run, goal, assumptions)
        allowance = Budget(max(PROOF_WORK, (run.search.budget or 0) * WORK_PER_SECOND))
        found = answer(run.interruptible(stated, (), FOR_NUMBERS, allowance), stated, None, _PROOF)
        names = [x.name for x in stated.parameters]
        warnings = [f"`{name}` is a variable here; {_CONSTANTS[name]}" for name in names if name in _CONSTANTS]
        if found.ok and assumptions:
            from ..checker.vacuity import vacuity_warnings

            warnings += vacuity_warnings(run, replace(stated, conclusion=TRUE), thorough=True)
        return with_warnings(found, warnings)


def _stated(run: Run, goal: Formula, assumptions: Sequence[Formula]) -> Claim:
    formulas, prelude, doubts = [*assumptions, goal], run.loader.prelude().scope, list[str]()
    for formula in formulas:
        _refuse_powers_of_e(formula.node)
    names = dict.fromkeys(name.value for formula in formulas for name in formula.names)
    if not any(name.value == Role.PI for formula in assumptions for name in formula.names):
        names.pop(Role.PI, None)
    scope = replace(prelude, usual_types={}, listener=doubts)
    scope = scope.bind_variables(variable(name, REAL) for name in names if name not in _NEVER_VARIABLES)
    *assumed, conclusion = [(elaborate(formula.node, scope, BOOL), formula.node.span) for formula in formulas]
    # A term's definedness rests on what comes before it, so `x > 0` must come before `log(x) > 0`.
    lines = [*sorted(assumed, key=lambda line: run.domains.obligation(line[0]).size), conclusion]
    variables = in_order({free for term, _ in lines for free in term.free})
    return replace(claim_from_terms("claim", variables, lines, prelude, doubts), proof=proof_from(_PROOF))


def _refuse_powers_of_e(node: Node) -> None:
    if node.kind == "power" and node[0].value == "e" and node[1].kind != "NUMBER":
        raise node.error("write `exp(x)` for e^x")
    for child in node:
        _refuse_powers_of_e(child)
