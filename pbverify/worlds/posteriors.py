"""Shows `for all Q << P: ...` true, where Q enters only through expectations and through K = KL(Q, P).

The claim is brought to the form `E[h ~ Q](g(h)) + c*K + rest(K) < 0`. By the change of measure, for any tau > 0,
`E[h ~ Q](g(h)) <= (K + log(E[h ~ P](exp(tau*g(h)))))/tau`. What is left is one variable K, between 0 and
`log(1/min P)`, and that range is halved until Arb settles each piece.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce

from flint import arb

from ..kernel import symbols as s
from ..kernel.errors import KernelError
from ..kernel.polynomial import expand
from ..kernel.rules import Definition
from ..kernel.terms import Kind, Term, abstract, apply, number, variable, with_args
from ..kernel.types import NAT, REAL
from ..logic.formulas import role, unfolded
from ..logic.known import Role

_MAX_PIECES = 200
_TEMPERATURES = [2 ** (k / 3) for k in range(-12, 54)]


@dataclass(frozen=True)
class Separated:
    gain: Term  # g
    divergence: Term  # the variable K
    price: Term  # c
    rest: Term
    guard: Term  # those conditions on Q that are conditions on K alone


def prior_of(posterior: Term, body: Term) -> Term | None:
    """P, if the body is `Q << P implies ...` or `KL(Q, P) < infinity implies ...`."""
    if body.head is s.IMPLIES and role(body.args[0]) in (Role.DOMINATED, Role.FINITE_KL):
        dominated, prior = body.args[0].args
        return prior if dominated == posterior and posterior not in prior.free else None
    return None


def separate(posterior: Term, prior: Term, claim: Term) -> Separated | None:
    divergence = variable("K", REAL)
    averaged: dict[Term, Term] = {}  # a variable for each expectation under Q, and the function inside

    def flatten(term: Term) -> Term:
        if posterior not in term.free or term.kind is not Kind.SYMBOL:
            return term
        if role(term) == Role.KL and term.args == (posterior, prior):
            return divergence
        if term.head is s.EXPECT and term.args[0] == posterior and posterior not in term.args[1].free:
            averaged[mean := variable("mean", REAL)] = term.args[1]
            return mean
        if isinstance(term.head, Definition) and term.head.domain is None:
            return flatten(unfolded(term))
        return with_args(term, [flatten(arg) for arg in term.args])

    claim, guards = flatten(claim), []
    while claim.head is s.IMPLIES:  # a guard that is left out only makes the claim stronger
        guards += [claim.args[0]] if claim.args[0].free.isdisjoint([posterior, *averaged]) else []
        claim = claim.args[1]
    if claim.head not in (s.LE, s.LT) or posterior in claim.free:
        return None
    try:
        difference = expand(s.SUB(*claim.args))
    except KernelError:
        return None
    outcome = variable("h", posterior.type.args[0])
    gain = price = rest = s.ZERO
    for monomial, coefficient in difference.items():
        factors = [s.TO_REAL(atom) if atom.type == NAT else atom for atom, power in monomial for _ in range(power)]
        varying = [factor for factor in factors if not factor.free.isdisjoint([divergence, *averaged])]
        scale = reduce(s.MUL, [factor for factor in factors if factor not in varying], number(coefficient))
        if len(varying) == 1 and varying[0] in averaged:
            gain = s.ADD(gain, s.MUL(scale, apply(averaged[varying[0]], outcome)))
        elif varying == [divergence]:
            price = s.ADD(price, scale)
        elif all(factor.free.isdisjoint(averaged) for factor in varying):
            rest = s.ADD(rest, reduce(s.MUL, varying, scale))
        else:
            return None
    return Separated(abstract(outcome, gain), divergence, price, rest, s.conjunction(guards))


def is_negative(weighted: Sequence[tuple[arb, arb]], price: arb, rest: Callable[[arb], arb | None]) -> bool:
    """`weighted` holds P(h) and g(h). `rest` is None on a range of K that the guard rules out."""
    top = reduce(arb.max, [gain for _, gain in weighted])
    if not top.is_finite():
        return False
    rough = [(float(mass), float(gain - top.upper())) for mass, gain in weighted]
    guesses = [(tau, math.log(sum(p * math.exp(tau * g) for p, g in rough) or 1e-300)) for tau in _TEMPERATURES]

    @cache
    def log_moment(tau: float) -> arb:
        return sum((mass * (tau * gain).exp() for mass, gain in weighted), arb(0)).log()

    def settles(low: arb, high: arb) -> bool:
        beyond = rest(low.union(high))
        if beyond is None or all(top + price * end + beyond < 0 for end in (low, high)):
            return True
        middle = float(low + high) / 2
        temperatures = [min(guesses, key=lambda guess: (middle + guess[1]) / guess[0])[0]]
        temperatures += [-1 / float(price)] if -1e300 < float(price) < -1e-300 else []
        return any(
            all((end + log_moment(tau)) / tau + price * end + beyond < 0 for end in (low, high)) for tau in temperatures
        )

    pending = [(arb(0), reduce(arb.max, [-mass.log() for mass, _ in weighted]).upper())]
    for _ in range(_MAX_PIECES):
        low, high = pending.pop()
        if not settles(low, high):
            middle = ((low + high) / 2).mid()
            pending += [(middle, high), (low, middle)]
        if not pending:
            return True
    return False
