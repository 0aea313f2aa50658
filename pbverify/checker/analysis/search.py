"""Tries the moves, the cheap ones first, to a greater depth each time round."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...kernel import symbols as s
from ...kernel.errors import TooLarge
from ...kernel.rules import Definition, Theorem
from ...kernel.terms import Term
from ...screening.batches import Unsupported
from ..toolbox import Unavailable
from . import boxes, calculus, estimates, logic, reducing, substituting
from .goals import Form, Goal, Move
from .settings import Setting, atoms_of

_ALLOWANCES = range(10)
_MOST_NESTING = 60


class Tactic(NamedTuple):
    moves: Callable[[Goal], Iterator[Move]]
    cost: int = 0


_TO_OPEN = (Tactic(logic.absurdity), Tactic(logic.pinning), Tactic(logic.connectives))
_LEMMAS = (Tactic(reducing.peeling), Tactic(estimates.monotonicity), Tactic(estimates.short_lemmas, 1))
_ON_A_FACTOR = (
    Tactic(estimates.arithmetic),
    Tactic(calculus.derivative_tests, 1),
    Tactic(reducing.squaring, 1),
    Tactic(reducing.logarithms, 1),
    Tactic(reducing.exponentials, 1),
    Tactic(estimates.monotonicity, 1),
    Tactic(estimates.short_lemmas, 2),
    Tactic(calculus.turning_points, 1),
    Tactic(boxes.subdivision, 2),
    Tactic(substituting.substitutions, 2),
    Tactic(logic.tighter_limit, 2),
    Tactic(estimates.all_lemmas, 4),
)


def _planned(goal: Goal) -> Iterator[Move]:
    return filter(None, [goal.planned])


def _tactics(goal: Goal) -> tuple[Tactic, ...]:
    if goal.form is Form.REDUCED:
        return _ON_A_FACTOR if goal.setting.size else _ON_A_FACTOR[:1]
    is_written = goal.form is Form.WRITTEN
    first = (Tactic(estimates.arithmetic),) * (is_written or goal.formula.head not in (s.AND, s.IMPLIES, s.LE))
    last = (Tactic(logic.contraposition, 2), Tactic(estimates.all_lemmas, 4)) * is_written
    if goal.formula.head not in (s.LE, s.LT):
        return (*first, *_TO_OPEN, *last[:1])
    opening = (*first, *_TO_OPEN, *_LEMMAS * is_written)
    if any(isinstance(atom.head, Definition) for atom in atoms_of([goal.formula])):
        return (*opening, Tactic(logic.unfolding, int(is_written)))
    return (*opening, Tactic(logic.branching), Tactic(reducing.reduction), *last)


def solve(goal: Goal) -> bool:
    """Raises `GaveUp` when the workshop's budget is spent."""
    return any(_solve(goal, allowance, 0) for allowance in _ALLOWANCES)


def side_condition(formula: Term, setting: Setting) -> Theorem | None:
    goal = Goal(formula, setting, Form.WRITTEN)
    return goal.theorem if any(_solve(goal, allowance, 0) for allowance in _ALLOWANCES[:4]) else None


def _seems_false(goal: Goal) -> bool:
    try:
        return goal.formula.head in (s.LE, s.LT) and goal.setting.sign(goal.gap) < 1
    except Unsupported:
        return False


def _solve(goal: Goal, allowance: int, nesting: int) -> bool:
    if goal.theorem or nesting > _MOST_NESTING or _seems_false(goal):
        return goal.theorem is not None
    goal.setting.shop.spend()
    for tactic in [Tactic(_planned)] if goal.planned else _tactics(goal):
        for move in _moves(goal, tactic) if tactic.cost <= allowance else ():
            if not any(map(_seems_false, move.subgoals)) and all(
                _solve(subgoal, allowance - tactic.cost, nesting + 1) for subgoal in move.subgoals
            ):
                goal.close(move)
                return True
            if move.is_safe:
                return False
    return False


def _moves(goal: Goal, tactic: Tactic) -> Iterator[Move]:
    """Each move is made once, and keeps its subgoals, with all that has been found for them."""
    if tactic.moves not in goal.moves:
        goal.moves[tactic.moves] = ([], tactic.moves(goal))
    made, more = goal.moves[tactic.moves]
    yield from made
    try:
        for move in more:
            made.append(move)
            yield move
    except (TooLarge, Unsupported, Unavailable):
        return
