"""SymPy derives a closed form, or an optimum. It never sees the theorem's right side, and is never believed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import sympy

from ...kernel import symbols as s
from ...kernel.rules import Definition, unfold
from ...kernel.terms import Kind, Term, abstract, with_args
from ...language.printers.text import Printer
from ...logic.formulas import Assumed, Fixed, open_binder, unfolded
from ...logic.functions import PRIMITIVE
from ...logic.inference import close_theorem
from ...logic.shapes import atoms, is_arithmetic
from ..clauses import Clause, clauses_of
from ..facts import Context
from ..matching import Match
from ..prover import Citations, Prover
from .stages import Stage
from .sympy_terms import INDEX, Dictionary, Expression, NoTerm


@dataclass(frozen=True)
class Proposal:
    value: Term
    stages: tuple[Stage, ...]
    point: Term | None = None


def averages_defined_in(term: Term) -> list[Definition]:
    """The definitions, such as KL, that stand for an expectation at the top level of the term."""
    return [atom.head for atom in atoms(term) if isinstance(atom.head, Definition) and unfolded(atom).head is s.EXPECT]


def closed_form(given: Term, prover: Prover, context: Context, cited: Citations) -> Proposal:
    definitions = averages_defined_in(given)
    spelled = _rewrite(_unfold(given, definitions), prover, context, cited)
    dictionary = _dictionary([given, spelled], prover, context)
    start = dictionary.expression(spelled)
    expanded = start.replace(sympy.Sum, lambda body, limits: sympy.Sum(_expand(body), limits))
    separated = _expand(expanded.replace(sympy.Sum, lambda body, limits: _separate(body, limits, dictionary)))
    combined = _combine_logarithms(separated, dictionary)
    stages = [
        Stage("write each expectation as a sum over its support", str(start)),
        Stage("expand the logarithms", str(expanded)),
        Stage("take constants out of the sums; the masses add up to 1", str(separated)),
        Stage("join the logarithms that are left", str(combined)),
    ]
    changes = stages[:1] + [stage for before, stage in pairwise(stages) if stage.result != before.result]
    return Proposal(_fold(dictionary.term(combined), definitions, prover), (*_legend(dictionary), *changes))


def stationary_points(objective: Term, x: Term, prover: Prover, context: Context) -> Iterator[Proposal]:
    dictionary = _dictionary([objective, x], prover, context)
    function, unknown = dictionary.expression(objective), dictionary.expression(x)
    slope = sympy.diff(function, unknown)
    try:
        roots = sympy.solve(slope, unknown)
    except NotImplementedError:
        raise NoTerm(f"a root of {slope}") from None
    for root in roots:
        value = sympy.simplify(function.subs(unknown, root))
        stages = (
            Stage(f"differentiate in {unknown}", str(slope)),
            Stage("solve for a zero of the derivative", f"{unknown} = {root}"),
            Stage("put that into the objective", str(value)),
        )
        yield Proposal(dictionary.term(value), (*_legend(dictionary), *stages), dictionary.term(root))


def _dictionary(terms: list[Term], prover: Prover, context: Context) -> Dictionary:
    return Dictionary(Printer(terms), lambda term: prover.prove(s.LT(s.ZERO, term), context, (), 1) is not None)


def _legend(dictionary: Dictionary) -> list[Stage]:
    names = "; ".join(f"{name} = {text}" for name, text in dictionary.legend.items())
    return [Stage("abbreviate", names)] if names else []


def _expand(expression: Expression) -> Expression:
    return sympy.expand(sympy.expand_log(expression, force=True), power_exp=False)


def _separate(body: Expression, limits: Expression, dictionary: Dictionary) -> Expression:
    total = sympy.S.Zero
    for part in sympy.Add.make_args(body):
        constant, varying = part.as_independent(INDEX, as_Add=False)
        total += constant if varying == dictionary.weight(limits[2]) else constant * sympy.Sum(varying, limits)
    return total


def _combine_logarithms(expression: Expression, dictionary: Dictionary) -> Expression:
    """`c*Sum(q*log(a)) - c*Sum(q*log(b))` becomes `c*Sum(q*log(a/b))`, which may be a divergence."""
    rest = sympy.S.Zero
    groups: dict[tuple[Expression, Expression], Expression] = {}
    for part in sympy.Add.make_args(expression):
        constant, total = part.as_independent(sympy.Sum, as_Add=False)
        inside = total.function / dictionary.weight(total.limits[0][2]) if isinstance(total, sympy.Sum) else None
        if isinstance(inside, sympy.log):
            sign = -1 if constant.could_extract_minus_sign() else 1
            key = (sign * constant, total.limits[0])
            groups[key] = groups.get(key, 0) + sign * inside
        else:
            rest += part
    for (constant, limits), logarithms in groups.items():
        weight = dictionary.weight(limits[2])
        sign = -1 if logarithms.coeff(sympy.log(weight)) < 0 else 1
        rest += sign * constant * sympy.Sum(weight * sympy.logcombine(sign * logarithms, force=True), limits)
    return rest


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


def _rewrite(term: Term, prover: Prover, context: Context, cited: Citations) -> Term:
    """Replace the left side of each cited equation by its right side, once, where its premises hold."""
    for clause in [c for citation in cited for c in citation.fact.clauses if c.conclusion.head is s.EQ]:
        match = Match(clause.unknowns, prover.normalizer)
        match.literal = True
        fits = match.match(clause.conclusion.args[0], term) and not match.missing()
        if fits and all(prover.prove(match.instantiate(premise), context, (), 2) for premise in clause.premises):
            return match.instantiate(clause.conclusion.args[1])
    if term.head is s.EXPECT:
        x, body = open_binder(term.args[1])
        inner = context.entering([Fixed(x), Assumed(s.in_support(x, term.args[0]))])
        return with_args(term, [term.args[0], abstract(x, _rewrite(body, prover, inner, cited))])
    if term.kind is Kind.SYMBOL and (is_arithmetic(term) or term.head in PRIMITIVE):
        return with_args(term, [_rewrite(arg, prover, context, cited) for arg in term.args])
    return term
