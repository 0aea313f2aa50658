"""`prove`: a claim about real numbers, in one line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..base.options import FOR_A_STEP, FOR_NUMBERS, Search
from ..checker.session import Session, interruptible, open_session
from ..checker.vacuity import WARNING
from ..kernel.terms import Term, variable
from ..kernel.types import BOOL, REAL
from ..language.elaborate import elaborate
from ..language.syntax.one_line import Formula
from ..language.syntax.parser import Node
from ..logic.formulas import in_order
from .answers import Answer, all_real, answer, read_assumptions

PROOF_SECONDS = 5.0
_PROOF = ("proof", "  conclude by analysis", "qed")
_CONSTANTS = {"e": "write `exp(1)` for Euler's number", "pi": "the language has no constant for it"}


def prove(claim: str, assume: Sequence[str] | str = (), search: Search | None = None) -> Answer:
    """Prove or refute an inequality or an identity, for all real values of its variables that meet the assumptions."""
    goal, assumptions = Formula.read(claim, "claim"), read_assumptions(assume)
    with open_session(search) as session:
        terms = _elaborate(session, [*assumptions, goal])
        # A term's definedness rests on what comes before it, so `x > 0` must come before `log(x) > 0`.
        assumptions.sort(key=lambda formula: session.domains.obligation(terms[formula]).size)
        variables = [x.name for x in in_order({free for term in terms.values() for free in term.free})]
        formulas = {f"  assume {formula.text()}": formula for formula in assumptions} | {f"  {goal.text()}": goal}
        opening = [*all_real(list(terms), session.loader.prelude().scope), "theorem claim"]
        opening += [f"  fix {', '.join(variables)} : Real"] if variables else []
        header = [*opening, *formulas]
        (stated,) = session.loader.load_text("\n".join([*header, *_PROOF]), "claim").claims
        session.deadline = session.clock() + max(PROOF_SECONDS, session.search.budget or 0)
        found = answer(interruptible(session, stated, FOR_NUMBERS), header, _PROOF, formulas)
        warnings = [f"`{name}` is a variable here; {_CONSTANTS[name]}" for name in variables if name in _CONSTANTS]
        if found.ok and assumptions:
            warnings += vacuity(session, [*header[:-1], "  false"])
        return replace(found, warnings=(*found.warnings, *warnings))


def vacuity(session: Session, lines: Sequence[str]) -> list[str]:
    """`lines` claim that the assumptions are contradictory."""
    session.deadline, session.search = session.clock() + 1, Search()
    (bare,) = session.loader.load_text("\n".join(lines), "assumptions").claims
    if session.result(bare, plan=FOR_A_STEP).statement == "refuted":
        return []
    (claim,) = session.loader.load_text("\n".join([*lines, *_PROOF]), "assumptions").claims
    if session.result(claim, plan=None).statement == "proved":
        return [WARNING]
    return ["no values were found that meet the assumptions, so this may hold only for want of cases"]


def _elaborate(session: Session, formulas: Sequence[Formula]) -> dict[Formula, Term]:
    """Here, and not in the file, so that an error points into the user's own text."""
    scope = replace(session.loader.prelude().scope, usual_types={})
    names = [name.value for formula in formulas for name in formula.names]
    functions = ("log", "exp", "sqrt", "abs", "min", "max", "kl", "true", "false")
    scope = scope.bind_variables(variable(name, REAL) for name in dict.fromkeys(names) if name not in functions)
    for formula in formulas:
        _refuse_powers_of_e(formula.node)
    return {formula: elaborate(formula.node, scope, BOOL) for formula in formulas}


def _refuse_powers_of_e(node: Node) -> None:
    if node.kind == "power" and node[0].value == "e" and node[1].kind != "NUMBER":
        raise node.error("write `exp(x)` for e^x")
    for child in node:
        _refuse_powers_of_e(child)
