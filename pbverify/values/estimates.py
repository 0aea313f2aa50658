"""A bound's formula in floating point, for searches that try it many times. Nothing here is certified."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ..kernel import symbols as s
from ..kernel.terms import Kind, Term
from ..logic.formulas import Defined, role, unfolded
from ..logic.functions import PRIMITIVE
from ..logic.known import Role
from ..numerics import tails
from ..numerics.inverses import float_inverse
from ..numerics.precision import Precision

Estimate = Callable[[Sequence[float]], float]  # NaN where the formula has no value, or a hypothesis fails

_OPERATIONS: dict[Any, Callable[..., Any]] = {
    s.ADD: operator.add, s.NAT_ADD: operator.add, s.SUB: operator.sub, s.MUL: operator.mul, s.NAT_MUL: operator.mul,
    s.DIV: operator.truediv, s.NEG: operator.neg, s.POWER: operator.pow, s.CEIL: math.ceil, s.TO_REAL: float,
    s.LE: operator.le, s.LT: operator.lt, s.IF: lambda condition, yes, no: yes if condition else no,
    **{symbol: getattr(math, symbol.name) for symbol in PRIMITIVE},
}  # fmt: skip


def estimator(formula: Term, checks: Sequence[Term], variables: Sequence[Term]) -> Estimate:
    value, *conditions = [_compiled(term, variables) for term in (formula, *checks)]

    def estimate(point: Sequence[float]) -> float:
        try:
            for holds in conditions:
                if not holds(point):
                    return math.nan
            return value(point)
        except (ArithmeticError, ValueError):
            return math.nan

    return estimate


def _compiled(term: Term, variables: Sequence[Term]) -> Estimate:
    if term.kind is Kind.VARIABLE:
        return operator.itemgetter(variables.index(term))
    if term.kind is Kind.NUMBER:
        constant = float(term.head)
        return lambda point: constant
    if term.head is s.TO_REAL:
        return _compiled(term.args[0], variables)
    operation = _OPERATIONS.get(term.head) or _TUNED.get(role(term))
    if operation is None:
        assert isinstance(term.head, Defined)
        return _compiled(unfolded(term), variables)
    args = [_compiled(arg, variables) for arg in term.args]
    if len(args) == 2:
        first, second = args
        return lambda point: operation(first(point), second(point))
    return lambda point: operation(*[arg(point) for arg in args])


@lru_cache(maxsize=4096)
def _xi(n: float) -> float:
    if n > 2000:  # Ramanujan's series, which is then good to 12 digits
        root = math.sqrt(math.pi * n / 2)
        return root * (1 + 1 / (12 * n) + 1 / (288 * n * n)) + 2 / 3 - 4 / (135 * n) + 8 / (2835 * n * n)
    with Precision(56):
        return float(tails.xi(int(n)))


_TUNED: dict[str, Callable[..., float]] = {
    Role.KL_UPPER: lambda q, c: float_inverse(q, c, is_upper=True),
    Role.KL_LOWER: lambda q, c: float_inverse(q, c, is_upper=False),
    Role.XI: _xi,
    Role.PI: lambda: math.pi,
}
