"""Everyday rules of logic, derived from the kernel's."""

from collections.abc import Callable, Sequence
from functools import cache

from ..kernel import rules
from ..kernel.rules import Theorem
from ..kernel.symbols import AND, FALSE, IMPLIES, NOT, TRUE, forall
from ..kernel.terms import Term, abstract, apply, variable
from ..kernel.types import BOOL
from .formulas import Fixed, Premise, replace_part


def _tautology(shape: Callable[[Term, Term], Term]) -> Callable[[Term, Term], Theorem]:
    """Proves the shape once, for all p and q, so that each use costs only a substitution."""

    @cache
    def general() -> Theorem:
        p, q = variable("p", BOOL), variable("q", BOOL)
        return rules.generalize(p, rules.generalize(q, rules.arithmetic([], shape(p, q))))

    return lambda p, q: rules.specialize(rules.specialize(general(), p), q)


_both = _tautology(lambda p, q: IMPLIES(p, IMPLIES(q, AND(p, q))))
_halves = (_tautology(lambda p, q: IMPLIES(AND(p, q), p)), _tautology(lambda p, q: IMPLIES(AND(p, q), q)))
_absurd = _tautology(lambda p, q: IMPLIES(p, IMPLIES(NOT(p), FALSE)))
_negation = _tautology(lambda p, q: IMPLIES(IMPLIES(p, FALSE), NOT(p)))
_by_contradiction = _tautology(lambda p, q: IMPLIES(IMPLIES(NOT(p), FALSE), p))
_twice_denied = _tautology(lambda p, q: IMPLIES(NOT(NOT(p)), p))


@cache
def truth() -> Theorem:
    return rules.arithmetic([], TRUE)


def detach(implication: Theorem, *premises: Theorem) -> Theorem:
    for premise in premises:
        implication = rules.modus_ponens(implication, premise)
    return implication


def conjoin(first: Theorem, second: Theorem) -> Theorem:
    return detach(_both(first.conclusion, second.conclusion), first, second)


def half(conjunction: Theorem, index: int) -> Theorem:
    return detach(_halves[index](*conjunction.conclusion.args), conjunction)


def split(theorem: Theorem) -> list[Theorem]:
    if theorem.conclusion.head is not AND:
        return [theorem]
    return [*split(half(theorem, 0)), *split(half(theorem, 1))]


def symmetry(equation: Theorem) -> Theorem:
    same = rules.reflexivity(equation.conclusion.args[0])
    return rules.transport(rules.congruence(equation.conclusion, [equation, same]), same)


def in_place(function: Term, equation: Theorem) -> Theorem:
    """From a = b, f(a) = f(b)."""
    shape = apply(variable("f", function.type), equation.conclusion.args[0])
    return rules.congruence(shape, [rules.reflexivity(function), equation])


def rewriting(term: Term, equation: Theorem) -> Theorem:
    """From a = b, that the term equals itself with b for every a."""
    old = equation.conclusion.args[0]
    hole = variable("", old.type)
    return in_place(abstract(hole, replace_part(term, old, hole)), equation)


def transport_back(equation: Theorem | None, theorem: Theorem) -> Theorem:
    """From p = q and q, p. No equation means that p is q."""
    return theorem if equation is None else rules.transport(symmetry(equation), theorem)


def negate(formula: Term, contradiction: Theorem) -> Theorem:
    """From Γ, p ⊢ false, Γ ⊢ not p."""
    return detach(_negation(formula, TRUE), rules.discharge(formula, contradiction))


def undenied(theorem: Theorem) -> Theorem:
    """From not not p, p."""
    return detach(_twice_denied(theorem.conclusion.args[0].args[0], TRUE), theorem)


def contradict(theorem: Theorem, negation: Theorem) -> Theorem:
    return detach(_absurd(theorem.conclusion, TRUE), theorem, negation)


def introduce_exists(existential: Term, value: Term, instance: Theorem) -> Theorem:
    none = existential.args[0]
    return negate(none, contradict(instance, rules.specialize(rules.assume(none), value)))


def eliminate_exists(existential: Theorem, bound: Term, body: Term, theorem: Theorem) -> Theorem:
    """From `exists x: p(x)` and Γ, p(x) ⊢ q, Γ ⊢ q."""
    denial = NOT(theorem.conclusion)
    none = rules.generalize(bound, negate(body, contradict(theorem, rules.assume(denial))))
    assert none.conclusion == forall(bound, NOT(body))
    absurd = rules.discharge(denial, contradict(none, existential))
    return detach(_by_contradiction(theorem.conclusion, TRUE), absurd)


def close_theorem(premises: Sequence[Premise], theorem: Theorem) -> Theorem:
    for premise in reversed(premises):
        if isinstance(premise, Fixed):
            theorem = rules.generalize(premise.variable, theorem)
        else:
            theorem = rules.discharge(premise.formula, theorem)
    return theorem


def open_theorem(premises: Sequence[Premise], theorem: Theorem) -> Theorem:
    """The inverse of `close_theorem`."""
    for premise in premises:
        if isinstance(premise, Fixed):
            theorem = rules.specialize(theorem, premise.variable)
        else:
            theorem = rules.modus_ponens(theorem, rules.assume(premise.formula))
    return theorem
