"""Theorems, and every rule that makes one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from . import calculus, enclosure, solver
from .errors import KernelError
from .polynomial import expand
from .symbols import EQ, FORALL, IMPLIES, forall
from .terms import Kind, Symbol, Term, abstract, apply, substitute, subterms, with_args
from .types import BOOL, NAT, REAL, Type, type_variables

# Which distributions there are. The axioms of the two readings contradict each other.
Reading = Literal["finite", "general"]


@dataclass(frozen=True, eq=False)
class Postulate:
    """Something taken without proof. Every theorem that uses it carries it along."""

    name: str
    origin: str
    statement: Term
    reading: Reading


class Theorem:
    """`hypotheses ⊢ conclusion`, given the postulates in `rests_on`."""

    __slots__ = ("conclusion", "hypotheses", "rests_on")
    conclusion: Term
    hypotheses: frozenset[Term]
    rests_on: frozenset[Postulate]

    def __init__(self) -> None:
        raise KernelError("only a rule of the kernel makes a theorem")

    def __setattr__(self, name: str, value: object) -> None:
        raise KernelError("a theorem cannot be changed")


def _derive(
    conclusion: Term,
    premises: Iterable[Theorem] = (),
    hypotheses: frozenset[Term] = frozenset(),
    discharged: Term | None = None,
    rests_on: frozenset[Postulate] = frozenset(),
) -> Theorem:
    if conclusion.type != BOOL or conclusion.loose:
        raise KernelError("a theorem must be a formula")
    for premise in premises:
        if type(premise) is not Theorem:
            raise KernelError("a premise must be a theorem")
        hypotheses = hypotheses | premise.hypotheses if hypotheses else premise.hypotheses
        rests_on = rests_on | premise.rests_on if rests_on else premise.rests_on
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "conclusion", conclusion)
    object.__setattr__(theorem, "hypotheses", hypotheses if discharged is None else hypotheses - {discharged})
    object.__setattr__(theorem, "rests_on", rests_on)
    return theorem


def _parts(theorem: Theorem, symbol: Symbol) -> tuple[Term, ...]:
    if theorem.conclusion.head is not symbol:
        raise KernelError(f"this rule needs a theorem of the form `{symbol.name}`")
    return theorem.conclusion.args


def _require_arbitrary(variable: Term, theorem: Theorem) -> None:
    if any(variable in hypothesis.free for hypothesis in theorem.hypotheses):
        raise KernelError(f"{variable.name} is not arbitrary: a hypothesis mentions it")


def postulate(name: str, origin: str, statement: Term, reading: Reading = "finite") -> Theorem:
    """⊢ p, marked for ever as resting on p. The statement is closed."""
    if statement.free:
        raise KernelError("a postulate has no free variables")
    return _derive(statement, rests_on=frozenset([Postulate(name, origin, statement, reading)]))


def assume(formula: Term) -> Theorem:
    """p ⊢ p"""
    return _derive(formula, hypotheses=frozenset([formula]))


def discharge(formula: Term, theorem: Theorem) -> Theorem:
    """Γ, p ⊢ q  ⟹  Γ ⊢ p implies q"""
    return _derive(IMPLIES(formula, theorem.conclusion), [theorem], discharged=formula)


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    """Γ ⊢ p implies q,  Δ ⊢ p  ⟹  Γ, Δ ⊢ q"""
    condition, result = _parts(implication, IMPLIES)
    if condition != premise.conclusion:
        raise KernelError("the premise is not the condition of the implication")
    return _derive(result, [implication, premise])


def generalize(variable: Term, theorem: Theorem) -> Theorem:
    """Γ ⊢ p(x)  ⟹  Γ ⊢ for all x: p(x),  where x is not free in Γ"""
    _require_arbitrary(variable, theorem)
    return _derive(forall(variable, theorem.conclusion), [theorem])


def specialize(theorem: Theorem, value: Term) -> Theorem:
    """Γ ⊢ for all x: p(x)  ⟹  Γ ⊢ p(t)"""
    (predicate,) = _parts(theorem, FORALL)
    return _derive(apply(predicate, value), [theorem])


def instantiate_types(theorem: Theorem, types: Mapping[Type, Type]) -> Theorem:
    """⊢ p  ⟹  ⊢ p with types for its type variables,  where p has no hypothesis and no free variable"""
    if theorem.hypotheses or theorem.conclusion.free:
        raise KernelError("only a closed theorem holds at every type")
    return _derive(substitute(theorem.conclusion, {}, types), [theorem])


def reflexivity(term: Term) -> Theorem:
    """⊢ a = a"""
    return _derive(EQ(term, term))


def transitivity(first: Theorem, second: Theorem) -> Theorem:
    """Γ ⊢ a = b,  Δ ⊢ b = c  ⟹  Γ, Δ ⊢ a = c"""
    (left, middle), (again, right) = _parts(first, EQ), _parts(second, EQ)
    if middle != again:
        raise KernelError("the equations do not meet")
    return _derive(EQ(left, right), [first, second])


def transport(equation: Theorem, theorem: Theorem) -> Theorem:
    """Γ ⊢ p = q,  Δ ⊢ p  ⟹  Γ, Δ ⊢ q"""
    left, right = _parts(equation, EQ)
    if left != theorem.conclusion:
        raise KernelError("the theorem is not the left side of the equation")
    return _derive(right, [equation, theorem])


def congruence(shape: Term, equations: Sequence[Theorem]) -> Theorem:
    """Γi ⊢ ai = bi  ⟹  Γ1, …, Γn ⊢ f(a1, …, an) = f(b1, …, bn),  where f is the head of `shape`"""
    equations = tuple(equations)
    sides = [_parts(equation, EQ) for equation in equations]
    left, right = (with_args(shape, [pair[side] for pair in sides]) for side in (0, 1))
    return _derive(EQ(left, right), equations)


def extensionality(variable: Term, equation: Theorem) -> Theorem:
    """Γ ⊢ a(x) = b(x)  ⟹  Γ ⊢ (fun x => a(x)) = (fun x => b(x)),  where x is not free in Γ"""
    _require_arbitrary(variable, equation)
    left, right = _parts(equation, EQ)
    return _derive(EQ(abstract(variable, left), abstract(variable, right)), [equation])


class Definition(Symbol):
    """A new symbol that abbreviates `body`. It cannot be recursive, since the body exists before it does.

    `domain` is what a user of the symbol must show; see `definedness`.
    """

    def __init__(self, name: str, parameters: Sequence[Term], body: Term, domain: Term | None = None) -> None:
        if any(p.kind is not Kind.VARIABLE for p in parameters) or len(set(parameters)) < len(parameters):
            raise KernelError("the parameters of a definition are distinct variables")
        if domain is not None and domain.type != BOOL:
            raise KernelError("a domain is a formula")
        visible = {found for parameter in parameters for found in type_variables(parameter.type)}
        for term in [body] if domain is None else [body, domain]:
            if term.loose or not term.free <= set(parameters):
                raise KernelError("a definition mentions only its parameters")
            # Otherwise `c = for all x, y : T: x = y` would be true at one type and false at another.
            if any(not visible.issuperset(type_variables(part.type)) for part in subterms(term)):
                raise KernelError("every type variable of a definition occurs in a parameter")
        super().__init__(name, [parameter.type for parameter in parameters], body.type)
        self.parameters, self.body, self.domain = tuple(parameters), body, domain

    def at(self, template: Term, args: Sequence[Term]) -> Term:
        """The body or the domain, for these arguments."""
        types = {old: new for old, new in self.type_instance([arg.type for arg in args]).items() if old != new}
        return substitute(template, dict(zip(self.parameters, args, strict=True)), types)


def unfold(term: Term) -> Theorem:
    """⊢ f(a1, …, an) = the body of f at a1, …, an"""
    if not isinstance(term.head, Definition):
        raise KernelError("only a defined symbol unfolds")
    return _derive(EQ(term, term.head.at(term.head.body, term.args)))


def ring(left: Term, right: Term) -> Theorem:
    """⊢ a = b,  where a and b expand to the same polynomial"""
    if left.type not in (REAL, NAT) or expand(left) != expand(right):
        raise KernelError("the two sides are different polynomials")
    return _derive(EQ(left, right))


def arithmetic(premises: Sequence[Theorem], goal: Term, method: solver.Method = "linear") -> Theorem:
    """Γi ⊢ pi  ⟹  Γ1, …, Γn ⊢ q,  where Z3 finds `p1 and … and pn and not q` unsatisfiable"""
    premises = tuple(premises)
    theorem = _derive(goal, premises)
    solver.require_entailment([premise.conclusion for premise in premises], goal, method)
    return theorem


def numeric(comparison: Term) -> Theorem:
    """⊢ a < b,  where a and b are closed and Arb's enclosure of a lies below that of b"""
    enclosure.require_less(comparison)
    return _derive(comparison)


def monotone(curve: Term, start: Term, end: Term) -> Theorem:
    """⊢ a <= b implies (for all x: a <= x <= b implies f is smooth at x and 0 <= f'(x)) implies f(a) <= f(b)"""
    return _derive(calculus.mean_value_formula(curve, start, end))
