"""The one fact of calculus: a function with a non-negative derivative on an interval does not decrease."""

from .errors import KernelError
from .polynomial import constant, expand
from .symbols import (
    ADD,
    AND,
    DIV,
    EQ,
    EXP,
    IMPLIES,
    LE,
    LOG,
    LT,
    MUL,
    NEG,
    NOT,
    ONE,
    POWER,
    SQRT,
    SUB,
    ZERO,
    conjunction,
    forall,
)  # fmt: skip
from .terms import Term, apply, number, variable
from .types import NAT, REAL, function


def mean_value_formula(curve: Term, start: Term, end: Term) -> Term:
    if curve.type != function(REAL, REAL):
        raise KernelError("only a real function of a real variable has a derivative")
    x = variable(curve.name or "x", REAL)
    smooth: list[Term] = []
    slope = _derivative(apply(curve, x), x, smooth)
    rising = forall(x, IMPLIES(AND(LE(start, x), LE(x, end)), conjunction([*smooth, LE(ZERO, slope)])))
    return IMPLIES(LE(start, end), IMPLIES(rising, LE(apply(curve, start), apply(curve, end))))


def _derivative(term: Term, x: Term, smooth: list[Term]) -> Term:
    """The derivative in x. It is right wherever all the conditions added to `smooth` hold."""
    if x not in term.free:
        return ZERO
    if term == x:
        return ONE
    head = term.head
    if head in (ADD, SUB, MUL, DIV):
        u, v = term.args
        du, dv = _derivative(u, x, smooth), _derivative(v, x, smooth)
        if head is MUL:
            return ADD(MUL(du, v), MUL(u, dv))
        if head is DIV:
            smooth.append(NOT(EQ(v, ZERO)))
            return SUB(DIV(du, v), DIV(DIV(MUL(u, dv), v), v))
        return ADD(du, dv) if head is ADD else SUB(du, dv)
    if head in (NEG, EXP, LOG, SQRT):
        (u,) = term.args
        du = _derivative(u, x, smooth)
        if head is NEG or head is EXP:
            return NEG(du) if head is NEG else MUL(term, du)
        smooth.append(LT(ZERO, u))
        return DIV(du, u) if head is LOG else DIV(du, MUL(number(2), term))
    if head is POWER and (k := constant(expand(term.args[1]))) is not None:
        u = term.args[0]
        du = _derivative(u, x, smooth)
        return MUL(MUL(number(k), POWER(u, number(k - 1, NAT))), du) if k else ZERO
    raise KernelError(f"{x.name} occurs in a part that is not arithmetic, a whole power, exp, log or sqrt")
