"""SymPy derives a closed form, or an optimum. It never sees the theorem's right side, and is never believed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...base.workers import Worker
from ...kernel import symbols as s
from ...kernel.rules import Definition, unfold
from ...kernel.terms import Kind, Term, abstract, with_args
from ...logic.formulas import Fixed, open_binder, replace_part, unfolded
from ...logic.functions import DERIVED, PRIMITIVE
from ...logic.inference import close_theorem
from ...logic.packing import Packed, pack, shared_by, unpack
from ...logic.shapes import atoms, is_arithmetic
from ..clauses import Clause, clauses_of
from ..facts import Context
from ..matching import Match
from ..prover import Citations, Prover
from .proposals import Proposal, Stage

SYMPY_SECONDS = 20  # of processor time


def averages_defined_in(term: Term) -> list[Definition]:
    """The definitions, such as KL, that stand for an expectation at the top level of the term."""
    return [atom.head for atom in atoms(term) if isinstance(atom.head, Definition) and unfolded(atom).head is s.EXPECT]


def closed_form(given: Term, prover: Prover, context: Context, cited: Citations, worker: Worker) -> Proposal:
    definitions = averages_defined_in(given)
    spelled = _rewrite(_unfold(given, definitions), prover, context, cited)
    (proposal,) = _ask(worker, "closed_form", [given, spelled], _positive([spelled], prover, context))
    return replace(proposal, value=_fold(proposal.value, definitions, prover))


def through_densities(
    given: Term, prover: Prover, context: Context, cited: Citations, worker: Worker
) -> tuple[Proposal, Term]:
    """A general divergence is a mean only by a cited equation. So this also gives the equation between two means that
    SymPy has worked on, which the kernel has to confirm first."""
    context, cited = prover.focus(context, cited)
    written = _rewrite(given, prover, context, cited, under_means=False)
    spelled = _rewrite(written, prover, context, cited)
    (proposal,) = _ask(worker, "closed_integral", [given, spelled], _positive([spelled], prover, context))
    value = proposal.value
    for known in context.theorems:
        if known.head is s.EQ and isinstance(known.args[0].head, Definition) and known.args[1].head is s.EXPECT:
            value = value if known.args[0] in atoms(given) else replace_part(value, known.args[1], known.args[0])
    return replace(proposal, value=value), s.EQ(written, proposal.value)


def stationary_points(objective: Term, x: Term, prover: Prover, context: Context, worker: Worker) -> list[Proposal]:
    return _ask(worker, "stationary_points", [objective, x], _positive([objective, x], prover, context))


def _ask(worker: Worker, question: str, terms: list[Term], positive: list[Term]) -> list[Proposal]:
    stages, packed = worker.call(_answer, question, pack([terms, positive]), seconds=SYMPY_SECONDS)
    found = unpack(packed, shared_by(terms))
    return [Proposal(value, course, point) for course, (value, point) in zip(stages, found, strict=True)]


def _answer(question: str, packed: Packed) -> tuple[list[tuple[Stage, ...]], Packed]:
    """The worker's side, and the only one that imports SymPy."""
    from . import algebra

    terms, positive = unpack(packed)
    proposals = list(getattr(algebra, question)(*terms, positive))
    return [p.stages for p in proposals], pack([[p.value, p.point] for p in proposals], shared_by(terms))


def _positive(terms: list[Term], prover: Prover, context: Context) -> list[Term]:
    """Those of their parts that SymPy will see as symbols, and that can be shown positive."""
    parts = dict.fromkeys(part for term in terms for part in _opaque_parts(term, None))
    return [part for part in parts if prover.prove(s.LT(s.ZERO, part), context, (), 1)]


def _opaque_parts(term: Term, outcome: Term | None) -> Iterator[Term]:
    if term.head is s.EXPECT and outcome is None:
        x, body = open_binder(term.args[1])
        yield from _opaque_parts(body, x)
    elif term.head is s.POWER and term.args[1].kind is Kind.NUMBER:
        yield from _opaque_parts(term.args[0], outcome)
    elif term.head in (s.ADD, s.SUB, s.MUL, s.DIV, s.NEG, *PRIMITIVE, *DERIVED.values()):
        for arg in term.args:
            yield from _opaque_parts(arg, outcome)
    elif term.kind is not Kind.NUMBER and outcome not in term.free:
        yield term


def _unfold(term: Term, definitions: list[Definition]) -> Term:
    if term.head in definitions:
        return unfolded(term)
    return with_args(term, [_unfold(arg, definitions) for arg in term.args]) if is_arithmetic(term) else term


def _fold(term: Term, definitions: list[Definition], prover: Prover) -> Term:
    if is_arithmetic(term):
        return with_args(term, [_fold(arg, definitions, prover) for arg in term.args])
    for definition in definitions if term.head is s.EXPECT else ():
        clause = _defining_clause(definition)
        match = Match(clause.unknowns, prover.normalizer)
        match.literal = True
        if match.match(clause.conclusion.args[1], term) and not match.missing():
            return match.instantiate(clause.conclusion.args[0])
    return term


def _defining_clause(definition: Definition) -> Clause:
    parameters = [Fixed(parameter) for parameter in definition.parameters]
    equation = close_theorem(parameters, unfold(definition(*definition.parameters)))
    return next(clause for clause in clauses_of(equation.conclusion, lambda: equation, True) if clause.is_leaf)


def _rewrite(term: Term, prover: Prover, context: Context, cited: Citations, under_means: bool = True) -> Term:
    """Replace the left side of each cited equation by its right side, once, where its premises hold."""
    for clause in [c for citation in cited for c in citation.fact.clauses if c.conclusion.head is s.EQ]:
        match = Match(clause.unknowns, prover.normalizer)
        match.literal = True
        fits = match.match(clause.conclusion.args[0], term) and not match.missing()
        if fits and all(prover.prove(match.instantiate(premise), context, (), 2) for premise in clause.premises):
            return match.instantiate(clause.conclusion.args[1])
    if term.head is s.EXPECT and under_means:
        x, body = open_binder(term.args[1])
        inner, cited = prover.focus(prover.draw(x, term.args[0], context, body).inside, cited)
        return with_args(term, [term.args[0], abstract(x, _rewrite(body, prover, inner, cited))])
    if term.kind is Kind.SYMBOL and (is_arithmetic(term) or term.head in PRIMITIVE):
        return with_args(term, [_rewrite(arg, prover, context, cited, under_means) for arg in term.args])
    return term
