"""The primitive constants. The rules and proofs/foundations/axioms.proof give them their meaning."""

from collections.abc import Iterable
from functools import reduce

from .terms import Symbol, Term, abstract, number
from .types import BOOL, NAT, REAL, dist, function, product, type_variable

_A, _B = type_variable("A"), type_variable("B")

TRUE = Symbol("true", [], BOOL)()
FALSE = Symbol("false", [], BOOL)()
NOT = Symbol("not", [BOOL], BOOL)
AND = Symbol("and", [BOOL, BOOL], BOOL)
OR = Symbol("or", [BOOL, BOOL], BOOL)
IMPLIES = Symbol("implies", [BOOL, BOOL], BOOL)
EQ = Symbol("=", [_A, _A], BOOL)
IF = Symbol("if", [BOOL, _A, _A], _A)
FORALL = Symbol("for all", [function(_A, BOOL)], BOOL)

LE = Symbol("<=", [REAL, REAL], BOOL)
LT = Symbol("<", [REAL, REAL], BOOL)
ADD = Symbol("+", [REAL, REAL], REAL)
SUB = Symbol("-", [REAL, REAL], REAL)
MUL = Symbol("*", [REAL, REAL], REAL)
DIV = Symbol("/", [REAL, REAL], REAL)
NEG = Symbol("-", [REAL], REAL)
POWER = Symbol("^", [REAL, NAT], REAL)
EXP = Symbol("exp", [REAL], REAL)
LOG = Symbol("log", [REAL], REAL)
SQRT = Symbol("sqrt", [REAL], REAL)
SUP = Symbol("sup", [function(_A, BOOL), function(_A, REAL)], REAL)

NAT_ADD = Symbol("+", [NAT, NAT], NAT)
NAT_MUL = Symbol("*", [NAT, NAT], NAT)
TO_REAL = Symbol("real", [NAT], REAL)
CEIL = Symbol("ceil", [REAL], NAT)
SUM = Symbol("sum", [NAT, function(NAT, REAL)], REAL)
PROD = Symbol("prod", [NAT, function(NAT, REAL)], REAL)

PAIR = Symbol("pair", [_A, _B], product(_A, _B))
FST = Symbol("fst", [product(_A, _B)], _A)
SND = Symbol("snd", [product(_A, _B)], _B)

EXPECT = Symbol("E", [dist(_A), function(_A, REAL)], REAL)
MASS = Symbol("mass", [dist(_A), _A], REAL)
POINT = Symbol("point", [_A], dist(_A))
BIND = Symbol("bind", [dist(_A), function(_A, dist(_B))], dist(_B))
REWEIGHT = Symbol("reweight", [dist(_A), function(_A, REAL)], dist(_A))
IID = Symbol("^", [dist(_A), NAT], dist(function(NAT, _A)))

# These have a meaning only in the general reading.
INTEGRABLE = Symbol("integrable", [dist(_A), function(_A, REAL)], BOOL)
ALMOST = Symbol("almost", [dist(_A), function(_A, BOOL)], BOOL)
NORMAL = Symbol("normal", [REAL, REAL], dist(REAL))
UNIT = Symbol("unit", [], dist(REAL))

ZERO, ONE = number(0), number(1)


def forall(bound: Term, body: Term) -> Term:
    return FORALL(abstract(bound, body))


def exists(bound: Term, body: Term) -> Term:
    return NOT(forall(bound, NOT(body)))


def in_support(outcome: Term, distribution: Term) -> Term:
    return LT(ZERO, MASS(distribution, outcome))


def conjunction(parts: Iterable[Term]) -> Term:
    """The parts joined by `and`, less repeats and `true`."""
    kept = [part for part in dict.fromkeys(parts) if part != TRUE]
    return reduce(lambda rest, part: AND(part, rest), reversed(kept)) if kept else TRUE
