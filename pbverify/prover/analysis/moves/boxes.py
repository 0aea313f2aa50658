"""Interval subdivision. On a small box, exp and log lie between a tangent and a chord, and the rest is polynomial."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb

from ....kernel import rules
from ....kernel import symbols as s
from ....kernel.enclosure import enclose
from ....kernel.polynomial import expand
from ....kernel.rules import Theorem
from ....kernel.terms import Term, number
from ....logic.formulas import in_order
from ....logic.functions import TRANSCENDENTAL
from ....logic.inference import detach
from ....logic.known import Lemma
from ....numerics.arithmetic import rational
from ....numerics.precision import Precision
from ....numerics.rounding import rounded
from ....screening.batches import Reals
from ..context import Setting, atoms_of
from ..goals import Goal, Move, closing

_MOST_VARIABLES = 3
_MOST_BOXES = 120

Box = dict[Term, tuple[Fraction, Fraction]]


def subdivision(goal: Goal) -> Iterator[Move]:
    setting, variables = goal.setting, in_order(goal.formula.free)
    atoms = [atom for atom in atoms_of([goal.formula]) if atom.head in TRANSCENDENTAL and atom.free]
    if not atoms or len(variables) > _MOST_VARIABLES or not setting.has_margin(goal.gap):
        return
    box: Box = {}
    for x in variables:
        column = setting.points[x]
        low, high = _edge(setting, x, float(column.min()), -1), _edge(setting, x, float(column.max()), 1)
        if low is None or high is None:
            return
        box[x], setting = (low[0], high[0]), setting.knowing(low[1], high[1])
    divider = _Divider(goal.formula, atoms, box)
    if theorem := divider.prove(setting, box):
        yield closing(
            f"tangents and chords, on {divider.closed} piece{'s' if divider.closed > 1 else ''} of the range", theorem
        )


def _edge(setting: Setting, x: Term, seen: float, side: int) -> tuple[Fraction, Theorem] | None:
    """A round number that is proved to lie beyond every value of x."""
    near = [rounded(seen, rung) for rung in (11, 7, 5, 4, 3, 0)] + [Fraction(round(seen) + side)]
    for edge in [edge for edge in dict.fromkeys(near) if side * (edge - seen) >= -1e-12 and edge.denominator <= 10**9]:
        if theorem := setting.shows(s.LE(x, number(edge)) if side > 0 else s.LE(number(edge), x)):
            return edge, theorem
    return None


class _Divider:
    def __init__(self, formula: Term, atoms: list[Term], whole: Box) -> None:
        self._formula, self._atoms, self._whole = formula, atoms, whole
        self.closed = self._tried = 0

    def prove(self, setting: Setting, box: Box) -> Theorem | None:
        self._tried += 1
        lines = [line for atom in self._atoms for line in _lines(setting, atom, box)]
        if theorem := setting.shows(self._formula, lines):
            self.closed += 1
            return theorem
        x = max(box, key=lambda x: (box[x][1] - box[x][0]) / (self._whole[x][1] - self._whole[x][0] or 1))
        low, high = box[x]
        middle = (low + high) / 2
        if low > 0 and high > 16 * low:  # a logarithm bends most at the low end
            middle = rounded(math.sqrt(low * high), 4)
        halves = []
        for side, ends in ((s.LE(x, number(middle)), (low, middle)), (s.LE(number(middle), x), (middle, high))):
            inner = self._tried < _MOST_BOXES and self.prove(setting.knowing(rules.assume(side)), box | {x: ends})
            if not inner:
                return None
            halves.append(rules.discharge(side, inner))
        return rules.arithmetic(halves, self._formula)


def _lines(setting: Setting, atom: Term, box: Box) -> Iterator[Theorem]:
    """The solver confirms the range of the argument, so it need not be certain here."""
    (u,), lemma, normal = atom.args, setting.shop.toolbox.lemma, setting.shop.normalizer.theorem
    low, high = _range(u, box)
    if not (-300 < low <= high < (300 if atom.head is s.EXP else 1e30)) or (atom.head is s.LOG and high <= 0):
        return
    digits = 4 + 2 * max(0, round(-math.log10((high - low) / (abs(high) + 1) + 1e-9)))
    a, b = _outward(low, -1, digits), _outward(high, 1, digits)
    c = number(_outward((low + high) / 2, 1, digits))
    side = 1 if atom.head is s.EXP else -1  # where the chord lies
    if side > 0 or c.head > 0:
        level = _beyond(atom.head(c), -side, digits)
        yield normal(_numerically(lemma(Lemma.EXP_ABOVE_LINE if side > 0 else Lemma.LOG_BELOW_LINE, c=c, k=level, x=u)))
    if side > 0 or a > 0:
        first, last = (_beyond(atom.head(number(end)), side, digits) for end in (a, b))
        name = Lemma.EXP_BELOW_CHORD if side > 0 else Lemma.LOG_ABOVE_CHORD
        yield normal(_numerically(lemma(name, a=number(a), b=number(b), u=first, v=last, x=u)))


def _numerically(theorem: Theorem) -> Theorem:
    """Without its leading premises that compare two numbers."""
    while theorem.conclusion.head is s.IMPLIES and (premise := theorem.conclusion.args[0]).head is s.LT:
        if premise.free:
            break
        theorem = detach(theorem, rules.numeric(premise))
    return theorem


def _outward(x: float, side: int, digits: int) -> Fraction:
    unit = Fraction(10) ** (math.floor(math.log10(abs(x) or 1)) - digits)
    return (math.floor(Fraction(x) / unit) + (2 if side > 0 else -1)) * unit


def _beyond(term: Term, side: int, digits: int) -> Term:
    with Precision(128):
        return number(_outward(float(enclose(term)), side, min(digits, 13)))


def _range(term: Term, box: Box) -> tuple[float, float]:
    """By interval arithmetic in floats. NaN if there is none."""
    low = high = 0.0
    with np.errstate(all="ignore"):
        for monomial, coefficient in expand(term).items():
            ends: Reals = np.array([float(arb(rational(coefficient)))])
            for atom, power in monomial:
                a, b = np.array(box[atom] if atom in box else _range(atom.args[-1], box), dtype=float)
                if atom.head is s.DIV:
                    a, b = (1 / b, 1 / a) if a * b > 0 else (np.nan, b)
                elif atom not in box:
                    a, b = map(getattr(np, atom.head.name, lambda _: np.nan), (a, b))
                ends = np.outer(ends, [a**power, b**power, 0.0 if a < 0 < b else a**power]).ravel()
                ends = np.array([ends.min(), ends.max()])
            low, high = low + float(ends.min()), high + float(ends.max())
    return low, high
