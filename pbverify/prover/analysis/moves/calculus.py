"""The derivative test: the gap is non-negative at one point, and does not shrink away from there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np

from ....kernel import rules
from ....kernel import symbols as s
from ....kernel.errors import KernelError
from ....kernel.rules import Theorem
from ....kernel.terms import Term, abstract, apply, number, substitute
from ....kernel.types import NAT
from ....logic.formulas import conjuncts, in_order, open_binder
from ....logic.functions import PRIMITIVE, TRANSCENDENTAL
from ....logic.inference import detach
from ....logic.polynomials import collected
from ....numerics.rounding import rounded
from ....screening.floats import Screen
from ....screening.points import limits
from .. import laws
from ..canonical import cleared
from ..context import Setting, atoms_of
from ..factors import coefficients, factorized, factors_in, negated, quotient
from ..goals import Goal, Move, cases

_MOST_SIZE = 600
_MOST_TESTS = 8


@dataclass(frozen=True)
class _Curve:
    """The gap over a positive divisor, as a function of x."""

    x: Term
    divisor: Term
    value: Term
    slope: Term
    smooth: Term


def _curve(gap: Term, x: Term, divisor: Term) -> _Curve:
    value = gap if divisor == s.ONE else s.DIV(gap, divisor)
    rising = rules.monotone(abstract(x, value), x, x).conclusion.args[1].args[0]
    *smooth, sign = conjuncts(apply(rising.args[0], x).args[1])
    return _Curve(x, divisor, value, collected(sign.args[1]), s.conjunction(smooth))


def _curves(goal: Goal) -> Iterator[_Curve]:
    """Dividing by the coefficient of a logarithm makes the derivative free of that logarithm."""
    gap, setting = goal.gap, goal.setting
    atoms = atoms_of([gap])
    for x in sorted(in_order(gap.free), key=lambda x: sum(x in atom.free for atom in atoms)):
        divisors = []
        for atom in [atom for atom in factors_in(gap) if x in atom.free]:
            power, leading = max(coefficients(gap, atom).items(), key=lambda item: item[0])
            if x in leading.free and setting.sign(leading):
                divisors.append(leading if setting.sign(leading) > 0 else negated(leading))
            divisors += [collected(s.POWER(atom, number(power, NAT)))] if atom.head is s.EXP else []
        logs = [atom for atom in factors_in(gap) if atom.head is s.LOG and x in atom.free]
        for divisor in dict.fromkeys([*divisors, s.ONE] if len(logs) == 1 else [s.ONE, *divisors]):
            try:
                yield _curve(gap, x, divisor)
            except KernelError:
                continue


def _anchors(curve: _Curve, setting: Setting) -> Iterator[Term]:
    x = curve.x
    yield from (
        quotient(s.NEG(each.offset), each.slope) for each in limits(x, setting.formulas) if each.slope != s.ZERO
    )
    yield from (s.ZERO, s.ONE, *[other for other in in_order(curve.value.free) if other != x])
    for atom in [atom for atom in atoms_of([curve.value]) if atom.head in TRANSCENDENTAL]:
        yield from _roots(s.SUB(atom.args[0], s.ONE) if atom.head is s.LOG else atom.args[0], x)
    if not setting.sign(curve.slope):
        yield from zeros(curve.slope, x, setting)


def slope_of(term: Term, x: Term) -> Term:
    return _curve(term, x, s.ONE).slope


def zeros(term: Term, x: Term, setting: Setting) -> Iterator[Term]:
    """Values of x, in closed form, at which the term may be 0."""
    for factor, _ in factorized(cleared(term, setting).top)[1]:
        yield from _roots(factor, x)


def _roots(term: Term, x: Term) -> Iterator[Term]:
    atoms = [atom for atom in factors_in(term) if x in atom.free]
    if len(atoms) == 2 and all(atom.head is s.LOG for atom in atoms):
        (a, u), (b, v) = ((coefficients(term, atom).get(1, s.ZERO), atom.args[0]) for atom in atoms)
        if a == negated(b):
            rest = collected(s.SUB(term, s.MUL(a, s.SUB(*atoms))))
            yield from _roots(s.SUB(s.MUL(u, s.EXP(quotient(rest, a)) if rest != s.ZERO else s.ONE), v), x)
    if len(atoms) != 1:
        return
    (atom,), parts = atoms, coefficients(term, atoms[0])
    c, b, a = (parts.get(k, s.ZERO) for k in range(3))
    values = [quotient(s.NEG(c), b)] if max(parts) == 1 else []
    if max(parts) == 2:
        spread = s.SQRT(collected(s.SUB(s.MUL(b, b), s.MUL(number(4), s.MUL(a, c)))))
        values = [quotient(sign(s.NEG(b), spread), s.MUL(number(2), a)) for sign in (s.ADD, s.SUB)]
    for value in values:
        inverse = PRIMITIVE[atom.head].inverse(value) if atom.head in PRIMITIVE else None
        yield from [value] if atom == x else _roots(s.SUB(atom.args[0], inverse), x) if inverse else ()


def _seems_to_work(curve: _Curve, anchor: Term, setting: Setting) -> bool:
    x, here = curve.x, setting.points
    with np.errstate(all="ignore"):
        start = np.broadcast_to(Screen().value(anchor, here), here[x].shape)
        if np.isnan(start).any() or (setting.values(curve.value, {**here, x: start}) < 0).any():
            return False
        for share in (0.0, 1.0, 0.03, 0.3, 0.7):
            between = {**here, x: here[x] if share == 1 else start + share * (here[x] - start)}
            wrong_way = setting.values(curve.slope, between) * np.sign(here[x] - start)[:, 0] < 0
            if wrong_way.any() or np.any(Screen().value(curve.smooth, between) > 0):
                return False
    return True


def derivative_tests(goal: Goal) -> Iterator[Move]:
    if goal.gap.size > _MOST_SIZE:
        return
    yield from islice(_promising(goal), _MOST_TESTS)


def _promising(goal: Goal) -> Iterator[Move]:
    for curve in _curves(goal):
        seen: list[Term] = []
        for anchor in _anchors(curve, goal.setting):
            goal.setting.shop.spend()
            if curve.x not in anchor.free and all(goal.setting.values(s.SUB(anchor, other)).any() for other in seen):
                seen.append(anchor)
                if _seems_to_work(curve, anchor, goal.setting):
                    yield _derivative_test(goal, curve, anchor)


def _derivative_test(goal: Goal, curve: _Curve, anchor: Term) -> Move:
    setting, order, x = goal.setting, goal.formula.head, curve.x
    start = Goal(order(s.ZERO, substitute(curve.value, {x: anchor})), setting, label=("at {} = {}", [x, anchor]))
    sides = [(curve.value, anchor, x), (s.NEG(curve.value), x, anchor)]
    direction = setting.sign(s.SUB(x, anchor))
    only = direction and setting.shows(s.LE(*sides[direction < 0][1:]))
    halves = [_Half(setting, x, *side) for side in ([sides[direction < 0]] if only else sides)]
    divisor = [Goal(s.LT(s.ZERO, curve.divisor), setting)] if curve.divisor != s.ONE else []

    def finish(*theorems: Theorem) -> Theorem:
        *positive, at_start = theorems[: len(theorems) - len(halves)]
        grown = [part.conclude(theorem) for part, theorem in zip(halves, theorems[-len(halves) :], strict=True)]
        result = rules.arithmetic([at_start, *grown, *([only] if only else [])], order(s.ZERO, curve.value))
        return detach(laws.divided[order](goal.gap, curve.divisor), *positive, result) if positive else result

    words = "the derivative in {}" + (", after dividing by {}" if divisor else "")
    return Move(words, [*divisor, start, *[part.goal for part in halves]], finish, [x, curve.divisor])


class _Half:
    """The sign of the slope at every y from `low` to `high`, one of which is x."""

    def __init__(self, setting: Setting, x: Term, value: Term, low: Term, high: Term) -> None:
        self._law, self._side = rules.monotone(abstract(x, value), low, high), s.LE(low, high)
        self._y, body = open_binder(self._law.conclusion.args[1].args[0].args[0], x.name)
        self._range, slope = body.args
        wide = setting.knowing(rules.assume(self._range))
        # What is known of x is restated for y, so that the next goal has no more variables than this one.
        kept = [fact for fact in wide.facts if x not in fact.conclusion.free]
        for formula in [formula for formula in setting.formulas if x in formula.free]:
            moved = substitute(formula, {x: self._y})
            options = [moved, s.LE(*moved.args)] if moved.head is s.LT else [moved]
            kept += list(filter(None, (wide.truths(option).all() and wide.shows(option) for option in options)))[:1]
        inner = Setting(setting.shop, kept, [self._y if other == x else other for other in setting.variables])
        self.goal = Goal(slope, inner, label=("the slope, for {}", [substitute(self._side, {x: self._y})]))

    def conclude(self, theorem: Theorem) -> Theorem:
        rising = rules.generalize(self._y, rules.discharge(self._range, theorem))
        return rules.discharge(self._side, detach(self._law, rules.assume(self._side), rising))


def turning_points(goal: Goal) -> Iterator[Move]:
    """In one variable: cut the range beside a turning point, so that each part is monotone or small."""
    if len(goal.gap.free) != 1 or goal.gap.size > _MOST_SIZE:
        return
    (x,), setting = goal.gap.free, goal.setting
    order = np.argsort(setting.points[x][:, 0])
    slopes = setting.values(slope_of(goal.gap, x))[order]
    places, heights = setting.points[x][order, 0], setting.values(goal.gap)[order]
    moving = np.flatnonzero(np.abs(slopes) > 0)
    turns = [(a, b) for a, b in pairwise(moving) if slopes[a] * slopes[b] < 0]
    if not turns or (places[-1] - places[0] < 100 and setting.has_margin(goal.gap)):
        return
    before, after = turns[0]
    turn = (places[before] + places[after]) / 2
    if heights[before : after + 1].min() < 1e-4:  # the gap closes there, which only an exact point can serve
        cuts = [Fraction(turn).limit_denominator(6)]
    else:
        ends = [places[0], *[places[a] for a, _ in turns[1:]], places[-1]]
        room = min(turn - ends[0], ends[1] - turn, abs(turn) + 1) / 3
        near = (turn - room, turn + room)
        cuts = [next(c for c in (rounded(t, rung) for rung in range(12)) if abs(c - t) <= room / 2) for t in near]
    if inside := [cut for cut in cuts if places[0] < cut < places[-1]]:
        first = cases(goal, s.LE(x, number(inside[0])))
        for cut in inside[1:]:
            rest = first.subgoals[1]
            rest.planned = cases(rest, s.LE(x, number(cut)))
        yield first
