"""The notation for means that may not exist, and what becomes of it in the finite reading, where they all do."""

from __future__ import annotations

from ..kernel import symbols as s
from ..kernel.terms import Kind, Term, abstract, variable
from ..kernel.types import REAL, dist, function, type_variable
from ..logic.erasure import deep_parts
from ..logic.formulas import Defined, open_binder, role
from ..logic.known import FINITENESS, Role
from .scope import Scope
from .syntax.parser import Node

# What `integrable(P, f)` is in the finite reading of a text that has both. It equals `true`, but only this very object
# drops out of a formula, so a `true` that a file has written stays.
VACUOUS: Term = s.TRUE.head()


_T = type_variable("T")
_ALWAYS_INTEGRABLE = Defined(
    s.INTEGRABLE.name, [variable("P", dist(_T)), variable("f", function(_T, REAL))], s.TRUE, None, 0, ""
)


def integrable(distribution: Term, body: Term, scope: Scope) -> Term:
    """A text that is read only finitely keeps the word, so that its verdict is seen to be about a distribution."""
    if scope.reading == "general":
        return s.INTEGRABLE(distribution, body)
    return VACUOUS if scope.serves_both else _ALWAYS_INTEGRABLE(distribution, body)


def both(left: Term, right: Term) -> Term:
    if left is VACUOUS or (left.head is s.INTEGRABLE and right.head is s.AND and right.args[0] == left):
        return right
    return left if right is VACUOUS else s.AND(left, right)


def provided(condition: Term, claim: Term) -> Term:
    return claim if condition is VACUOUS or claim is VACUOUS else s.IMPLIES(condition, claim)


def almost_all(bound: Term, distribution: Term, claim: Term, scope: Scope) -> Term:
    if scope.reading == "general":
        return s.ALMOST(distribution, abstract(bound, claim))
    return claim if claim is VACUOUS else s.forall(bound, s.IMPLIES(s.in_support(bound, distribution), claim))


def says_finite(node: Node, scope: Scope) -> bool:
    """Whether it is `... < infinity`. In a list of binders, `x < infinity` brings in a variable, as it always did."""
    is_below = node.kind == "chain" and len(node.children) == 3 and node[1].word == "<" and node[0].kind == "call"
    return is_below and node[2].value == "infinity" and "infinity" not in scope.names


def finiteness(node: Node, quantity: Term, scope: Scope) -> Term:
    if role(quantity) in FINITENESS:
        name = Role.DOMINATED if scope.reading == "finite" else FINITENESS[Role(role(quantity))]
        meaning = scope.names.get(name)
        symbol = scope.core_definitions.get(name) or (meaning[0] if isinstance(meaning, tuple) else None)
        if not isinstance(symbol, Defined) or symbol.role != name:
            raise node.error(f"this notation needs the library's `{name}`, which has another meaning here")
        return symbol(*quantity.args)
    if quantity.head is s.EXPECT and _is_never_negative(quantity):
        return integrable(quantity.args[0], quantity.args[1], scope)
    raise node.error(
        "`< infinity` follows the library's `KL(Q, P)` or `chi2(Q, P)`, or the mean of an `exp`, a square or an `abs`; "
        "for another mean, write `integrable(P, f)`"
    )


def implied_means(link: Term) -> list[Term]:
    """On paper, a mean of something that is never negative may be infinite, and an upper bound says that it is not.

    A bound that holds a mean itself may be infinite too, and then says nothing.
    """
    is_bounded = link.head in (s.LE, s.LT) and link.args[0].head is s.EXPECT and _is_never_negative(link.args[0])
    if not is_bounded or any(part.head is s.EXPECT for part in deep_parts(link.args[1])):
        return []
    return [s.INTEGRABLE(*link.args[0].args)]


def _is_never_negative(mean: Term) -> bool:
    _, body = open_binder(mean.args[1])
    is_even_power = body.head is s.POWER and body.args[1].kind is Kind.NUMBER and body.args[1].head % 2 == 0
    return body.head is s.EXP or is_even_power or role(body) == Role.ABS
