"""The one fact of calculus: a function with a non-negative derivative on an interval does not decrease."""

from . import symbols as s
from .errors import KernelError
from .polynomial import constant, expand
from .symbols import conjunction, forall
from .terms import Term, apply, number, variable
from .types import NAT, REAL, function


def mean_value_formula(curve: Term, start: Term, end: Term) -> Term:
    if curve.type != function(REAL, REAL):
        raise KernelError("only a real function of a real variable has a derivative")
    x = variable(curve.name or "x", REAL)
    smooth: list[Term] = []
    slope = _derivative(apply(curve, x), x, smooth)
    rising = forall(x, s.IMPLIES(s.AND(s.LE(start, x), s.LE(x, end)), conjunction([*smooth, s.LE(s.ZERO, slope)])))
    return s.IMPLIES(s.LE(start, end), s.IMPLIES(rising, s.LE(apply(curve, start), apply(curve, end))))


def _derivative(term: Term, x: Term, smooth: list[Term]) -> Term:
    """The derivative in x. It is right wherever all the conditions added to `smooth` hold."""
    if x not in term.free:
        return s.ZERO
    if term == x:
        return s.ONE
    head = term.head
    if head in (s.ADD, s.SUB, s.MUL, s.DIV):
        u, v = term.args
        du, dv = _derivative(u, x, smooth), _derivative(v, x, smooth)
        if head is s.MUL:
            return s.ADD(s.MUL(du, v), s.MUL(u, dv))
        if head is s.DIV:
            smooth.append(s.NOT(s.EQ(v, s.ZERO)))
            return s.SUB(s.DIV(du, v), s.DIV(s.DIV(s.MUL(u, dv), v), v))
        return s.ADD(du, dv) if head is s.ADD else s.SUB(du, dv)
    if head in (s.NEG, s.EXP, s.LOG, s.SQRT):
        (u,) = term.args
        du = _derivative(u, x, smooth)
        if head is s.NEG or head is s.EXP:
            return s.NEG(du) if head is s.NEG else s.MUL(term, du)
        smooth.append(s.LT(s.ZERO, u))
        return s.DIV(du, u) if head is s.LOG else s.DIV(du, s.MUL(number(2), term))
    if head is s.POWER and (k := constant(expand(term.args[1]))) is not None:
        u = term.args[0]
        du = _derivative(u, x, smooth)
        return s.MUL(s.MUL(number(k), s.POWER(u, number(k - 1, NAT))), du) if k else s.ZERO
    raise KernelError(f"{x.name} occurs in a part that is not arithmetic, a whole power, exp, log or sqrt")
