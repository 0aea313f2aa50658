"""The Arb oracle: strict inequalities between closed terms."""

from flint import arb, fmpq

from ..numerics.precision import Precision
from .errors import KernelError, Undecided
from .symbols import ADD, DIV, EXP, LOG, LT, MUL, NAT_ADD, NAT_MUL, NEG, POWER, SQRT, SUB, TO_REAL
from .terms import Kind, Term

PRECISIONS = (128, 1024, 8192)


def require_less(comparison: Term) -> None:
    if comparison.head is not LT:
        raise KernelError("an enclosure can only show a strict inequality")
    for bits in PRECISIONS:
        with Precision(bits):
            # Arb says yes only if every point of one ball is below every point of the other.
            if enclose(comparison.args[0]) < enclose(comparison.args[1]):
                return
    raise Undecided("the enclosures do not separate the two sides")


def enclose(term: Term) -> arb:
    """A ball around `term`, at Arb's current precision. Outside a domain it is NaN, which is below nothing."""
    if term.kind is Kind.NUMBER:
        return arb(fmpq(term.head.numerator, term.head.denominator))
    head = term.head
    if head is POWER and term.args[1].kind is Kind.NUMBER:
        return enclose(term.args[0]) ** int(term.args[1].head)
    if head in (ADD, NAT_ADD, SUB, MUL, NAT_MUL, DIV):
        a, b = (enclose(arg) for arg in term.args)
        return a + b if head in (ADD, NAT_ADD) else a - b if head is SUB else a / b if head is DIV else a * b
    if head in (TO_REAL, NEG, EXP, LOG, SQRT):
        x = enclose(term.args[0])
        if (head is LOG and not x > 0) or (head is SQRT and not x >= 0):
            return arb.nan()
        return {TO_REAL: lambda: x, NEG: lambda: -x, EXP: x.exp, LOG: x.log, SQRT: x.sqrt}[head]()
    raise KernelError("only numbers, arithmetic, exp, log and sqrt can be enclosed")
