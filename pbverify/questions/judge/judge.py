"""`judge`: whether a formula is a PAC-Bayes bound."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from ...base.files import PathLike
from ...base.options import FOR_A_FORMULA, Search
from ...base.source import InputError
from ...checker.results import Result
from ...checker.session import Session, interruptible, open_session
from ...kernel.errors import KernelError
from ...kernel.terms import Term, variable
from ...kernel.types import BOOL, NAT, REAL
from ...language.elaborate import UnknownName, elaborate
from ...language.loader import Module, path_from
from ...language.printers.text import Printer
from ...language.scope import Claim, Scope
from ...language.syntax.one_line import Formula
from ...prover.analysis.context import Workshop
from ...screening.batches import Unsupported
from ..answers import Answer, all_real, answer, read_assumptions
from ..prove import vacuity
from .relaxations import Judged, Relaxation

PROOF_SECONDS, ATTEMPT_SECONDS, GLANCE_SECONDS = 24.0, 15.0, 2.0
_NAMES = {"Rhat": REAL, "KL": REAL, "n": NAT, "delta": REAL}
_SPELLED_OUT = {"Rhat": "Rhat(Q, S)", "KL": "KL(Q, P)"}
_OPENING = ["theorem bound", "  fix P : Dist(H), 0 < delta < 1"]


def judge(
    formula: str, assume: Sequence[str] | str = (), search: Search | None = None, using: Sequence[PathLike] = ()
) -> Answer:
    """Is `R(Q) <= formula` true for all Q << P, with probability 1 - delta, in every world with a loss in [0, 1]?

    The formula is over Rhat, KL, n and delta. The bounds in the files of `using` are tried as well as the library's.
    """
    bound, assumptions = Formula.read(formula, "formula"), read_assumptions(assume)
    with open_session(search) as session:
        deadline = session.clock() + max(PROOF_SECONDS, session.search.budget or 0)
        outer, inner = _sorted_out(session, bound, assumptions)
        formulas = {f"  assume {each.text()}": each for each in outer}
        guards = "".join(f"({each.text(_SPELLED_OUT)}) implies " for each in inner)
        event = f"{guards}R(Q) <= {bound.text(_SPELLED_OUT)}"
        formulas[f"  with probability 1 - delta over S, for all Q << P: {event}"] = bound
        modules = [*session.loader.load_all(), *(session.loader.load_all(using) if using else [])]
        usual = reduce(Scope.merged, [module.exports for module in modules])
        statement = [*all_real([bound, *assumptions], usual), *_OPENING, *formulas]
        header, claim = _stated(session, statement, [], None)
        session.deadline = session.clock() + ATTEMPT_SECONDS
        tried = []
        try:
            is_defined = not session.result(claim, plan=None).problems
            # The right parent is most often quick, so each has a short turn before any has a long one.
            turns = [(GLANCE_SECONDS, way) for way in (_proofs(session, claim, modules) if is_defined else ())]
            for seconds, (module, relaxation, proof) in turns:
                session.deadline = min(deadline, session.clock() + seconds)
                if session.clock() < deadline and (found := _attempt(session, statement, proof, module, claim)):
                    choices = tuple(_settings(relaxation))
                    found_answer = answer(found[1], found[0], proof, formulas)
                    warnings = _vacuity(session, assumptions) if assumptions else []
                    return replace(
                        found_answer,
                        bound=relaxation.bound.name,
                        choices=choices,
                        warnings=(*found_answer.warnings, *warnings),
                    )
                tried.append(f"`{relaxation.bound.name}`")
                if seconds < ATTEMPT_SECONDS and session.deadline < session.clock() < deadline:
                    turns.append((ATTEMPT_SECONDS, (module, relaxation, proof)))
        except KeyboardInterrupt:
            return answer(session.unfinished(claim), header, [], formulas)
        found_answer = answer(interruptible(session, claim, FOR_A_FORMULA), header, [], formulas)
        hint = f"numerically it follows from {' and from '.join(dict.fromkeys(tried))}, but no proof of that was found"
        hints = [hint] if tried and not found_answer.witness else []
        return replace(found_answer, warnings=(*found_answer.warnings, *hints))


def _sorted_out(session: Session, bound: Formula, assumptions: list[Formula]) -> tuple[list[Formula], list[Formula]]:
    """The assumptions on n and delta, and those on the posterior. An error points into the user's own text."""
    scope = session.loader.prelude().scope.bind_variables(variable(name, type_) for name, type_ in _NAMES.items())
    scope = replace(scope, usual_types={}, reserved=frozenset([*_NAMES, "Q", "P", "S", "D", "loss"]))
    terms = {}
    for formula in [bound, *assumptions]:
        try:
            terms[formula] = elaborate(formula.node, scope, REAL if formula is bound else BOOL)
        except InputError as error:
            names_are = "the formula is over the numbers Rhat, KL, n and delta"
            hint = (
                names_are if isinstance(error, UnknownName) or re.search("`(KL|Rhat)`(?! already)", error.cause) else ""
            )
            hint = "give only the right side of the bound" if formula is bound and "Bool" in error.cause else hint
            raise InputError(f"{error.cause}; {hint}" if hint else error.cause, error.span) from None
    ordered = sorted(assumptions, key=lambda formula: session.domains.obligation(terms[formula]).size)
    inner = [formula for formula in ordered if any(name.value in _SPELLED_OUT for name in formula.names)]
    return [formula for formula in ordered if formula not in inner], inner


def _stated(session: Session, statement: list[str], proof: list[str], module: Module | None) -> tuple[list[str], Claim]:
    home = module and module.path
    used = "learning" if not module or not home else home.stem if module.shipped else f'"{path_from(Path(), home)}"'
    header = [f"use {used}", "", *statement]
    return header, session.loader.load_text("\n".join([*header, *proof]), "formula", Path()).claims[-1]


def _attempt(
    session: Session, statement: list[str], proof: list[str], module: Module, claim: Claim
) -> tuple[list[str], Result] | None:
    search, session.search = session.search, Search(budget=0)
    try:
        header, proved = _stated(session, statement, proof, module)
        # The bound's file could give R or KL another meaning.
        result = session.result(proved, plan=None) if proved.statement == claim.statement else None
    except InputError:
        return None
    finally:
        session.search = search
    return (header, result) if result and result.statement in ("proved", "conditional") else None


def _proofs(
    session: Session, claim: Claim, modules: Sequence[Module]
) -> Iterator[tuple[Module, Relaxation, list[str]]]:
    prover = session.new_prover(claim.scope, frozenset())
    try:
        judged = Judged(
            claim,
            Workshop(prover.toolbox, prover.normalizer, (), 2000, session.clock, session.clock() + ATTEMPT_SECONDS),
        )
    except (Unsupported, KernelError):
        return
    bounds = [(module, bound) for module in modules for bound in module.claims if not bound.expected]
    found = [(module, relaxation) for module, bound in bounds for relaxation in judged.relaxations(bound)]
    for module, relaxation in sorted(found, key=lambda pair: (*_rank(pair[1]), len(pair[0].uses))):
        show = Printer([relaxation.event, *relaxation.conditions], claim.scope.usual_type).show
        outer, inner = (_brackets(_assignments(values)) for values in (relaxation.values, relaxation.inner))
        proof = ["proof", *[f"  have {show(condition)}" for condition in relaxation.conditions]]
        proof += [f"  on the event good: {show(relaxation.event)}", f"      by {relaxation.bound.name}{outer}"]
        proof += ["    fix Q << P", "    have 0 <= R(Q) <= 1  by risk_range"]
        proof += ["    have 0 <= Rhat(Q, S) <= 1  by empirical_risk_range"]
        if not relaxation.is_explicit and "risks_fit" in relaxation.bound.scope.claims:
            proof += ["    have coins_fit(Rhat(Q, S), R(Q))  by risks_fit"]
        yield module, relaxation, [*proof, f"    conclude by analysis, good{inner}", "qed"]


def _rank(relaxation: Relaxation) -> tuple[bool, int, bool, float]:
    """A bound that the formula touches is the likeliest parent. Of those, the plainest is the easiest to use."""
    slack = round(relaxation.slack, 6)
    return slack > 0, len(_settings(relaxation)), not relaxation.is_explicit, slack


def _assignments(values: dict[Term, Term]) -> list[str]:
    return [f"{x.name} = {Printer([value]).show(value)}" for x, value in values.items() if x.name != value.name]


def _brackets(settings: list[str]) -> str:
    return f"[{', '.join(settings)}]" if settings else ""


def _settings(relaxation: Relaxation) -> list[str]:
    return _assignments({x: v for x, v in (relaxation.values | relaxation.inner).items() if x.type == REAL})


def _vacuity(session: Session, assumptions: list[Formula]) -> list[str]:
    numbers = "  fix n : Nat, n >= 1, 0 < delta < 1, 0 <= Rhat <= 1, KL : Real, KL >= 0"
    return vacuity(
        session,
        [
            *all_real(assumptions, session.loader.prelude().scope),
            "theorem bound",
            numbers,
            *[f"  assume {each.text()}" for each in assumptions],
            "  false",
        ],
    )
