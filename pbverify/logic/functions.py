"""The elementary functions of one real. The language, the printers, the evaluators and the prover all read this file.

To add a function, add a row to `DERIVED`. Everything sees through it to its formula, so the kernel need not know it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..kernel.symbols import ADD, DIV, EXP, LE, LOG, LT, MUL, NEG, SQRT, SUB
from ..kernel.terms import Symbol, Term, number, variable
from ..kernel.types import REAL
from .formulas import Defined
from .known import Lemma


class Primitive(NamedTuple):
    """An increasing function that the kernel knows. Its symbol's name is its name in NumPy, SymPy and the rest too."""

    above_zero: Symbol | None  # how its argument must compare with 0
    inverse: Callable[[Term], Term]
    sign: Lemma
    order: Lemma
    is_algebraic: bool = False  # its sign lemma tells the solver all about it


PRIMITIVE = {
    EXP: Primitive(None, LOG, Lemma.EXP_SIGN, Lemma.EXP_INCREASING),
    LOG: Primitive(LT, EXP, Lemma.LOG_SIGN, Lemma.LOG_INCREASING),
    SQRT: Primitive(LE, lambda y: MUL(y, y), Lemma.SQUARE_ROOT, Lemma.SQRT_INCREASING, is_algebraic=True),
}
TRANSCENDENTAL = tuple(symbol for symbol, row in PRIMITIVE.items() if not row.is_algebraic)

_X = variable("x", REAL)
_UP, _DOWN = EXP(_X), EXP(NEG(_X))

# Each name is its LaTeX command too.
DERIVED = {
    name: Defined(name, [_X], formula, None, 0, name)
    for name, formula in {
        "cosh": DIV(ADD(_UP, _DOWN), number(2)),
        "sinh": DIV(SUB(_UP, _DOWN), number(2)),
        "tanh": DIV(SUB(_UP, _DOWN), ADD(_UP, _DOWN)),
    }.items()
}
