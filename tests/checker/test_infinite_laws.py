"""Each general axiom about distributions, worked out from its parsed statement on laws with infinitely many outcomes.

A law is a quadrature rule in floating point. A function counts as integrable if the rule's far points add nothing to
the mean of its size, which is right for the functions here.
"""

import itertools
import math
import operator
import random
from functools import cache
from typing import NamedTuple

import pytest

from pbverify.kernel import symbols as s
from pbverify.kernel.terms import Kind, subterms
from pbverify.kernel.types import BOOL, NAT, REAL
from pbverify.language.loader import Loader
from pbverify.language.module import AXIOMS
from pbverify.logic.erasure import mentions_distribution
from pbverify.logic.formulas import Defined, open_binder, unfolded

TOLERANCE = 1e-6
GENERAL = {c.name: c for c in Loader().load(AXIOMS, "general").claims if mentions_distribution(c.statement)}


class Point(NamedTuple):
    value: object
    weight: float
    is_far: bool


def normal(a, s):
    return [Point(a + s * k / 2, math.exp(-k * k / 8) / math.sqrt(8 * math.pi), abs(k) > 24) for k in range(-30, 31)]


def cauchy():
    """It has no mean. The points are evenly spaced in asinh(x)."""
    total = sum(1 / math.cosh(u) for u in range(-40, 41))
    return [Point(math.sinh(u), 1 / math.cosh(u) / total, abs(u) > 20) for u in range(-40, 41)]


def geometric():
    return [Point(k, 0.5 ** (k + 1), k > 45) for k in range(70)]


def integrable(law, f):
    return sum(point.weight * abs(f(point.value)) for point in law if point.is_far) < TOLERANCE


def mean(law, f):
    """0 if there is none, as in the logic."""
    return sum(point.weight * f(point.value) for point in law) if integrable(law, f) else 0


def bind(law, kernel):
    return [Point(y.value, x.weight * y.weight, x.is_far or y.is_far) for x in law for y in kernel(x.value)]


def reweight(law, w):
    total = mean(law, w) or 1
    return [point._replace(weight=point.weight * w(point.value) / total) for point in law]


def independent(law, m):
    samples = itertools.product(law, repeat=m)
    return [Point(sample_of(points), math.prod(point.weight for point in points), False) for points in samples]


def sample_of(points):
    return lambda i: points[i].value if i < len(points) else 0


def equal(a, b):
    if isinstance(a, list):
        probes = [math.atan, lambda x: 1 / (1 + x * x)]
        if callable(a[0].value):
            probes = [lambda sample: math.atan(sample(0) - 2 * sample(1))]
        return all(math.isclose(mean(a, f), mean(b, f), abs_tol=1e-3) for f in probes)
    return a == b if isinstance(a, bool) else math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


MEANINGS = {
    s.ADD: operator.add, s.NAT_ADD: operator.add, s.SUB: operator.sub, s.MUL: operator.mul, s.DIV: operator.truediv,
    s.NEG: operator.neg, s.POWER: operator.pow, s.EXP: math.exp, s.TO_REAL: float, s.NOT: operator.not_, s.EQ: equal,
    s.LT: operator.lt, s.LE: lambda a, b: a <= b + 1e-12, s.EXPECT: mean, s.INTEGRABLE: integrable, s.BIND: bind,
    s.REWEIGHT: reweight, s.NORMAL: normal, s.IID: independent, s.POINT: lambda x: [Point(x, 1, False)],
    s.ALMOST: lambda law, holds: all(holds(point.value) for point in law if point.weight),
    s.MASS: lambda law, x: sum(point.weight for point in law if point.value == x),
    s.UNIT: lambda: [Point((k + 0.5) / 100, 1 / 100, False) for k in range(100)],
}  # fmt: skip
LAWS = [geometric(), normal(1, 1), cauchy()]
FUNCTIONS = [lambda x: x, lambda x: 1 - x, lambda x: x * x, lambda x: 1 / (1 + x * x), lambda x: 2]
TWO_PLACES = [lambda x: lambda y: x * y, lambda x: lambda y: math.atan(x - y), lambda x: lambda y: x + math.atan(y)]


def candidates(type_):
    """Every type variable stands for the reals. A `for all` is run over these values."""
    if type_ == NAT:
        return [0, 1, 60]
    if type_ == REAL or type_.is_variable:
        return [1, -1, 0.25, 0, 1.5]
    if type_.is_dist:
        return LAWS
    result = type_.args[1]
    if result == BOOL:
        return [lambda x: x >= 0, lambda x: x > 1, lambda x: x == round(x), lambda x: True]
    if result.is_dist:
        return [lambda x: normal(math.atan(x), 1), lambda x: [Point(x, 1, False)], lambda x: cauchy()]
    return TWO_PLACES if result.is_function else FUNCTIONS


@cache
def compiled(term):
    if term.kind is Kind.VARIABLE:
        return lambda values: values[term]
    if term.kind is Kind.NUMBER:
        number = int(term.head) if term.type == NAT else float(term.head)
        return lambda values: number
    if term.kind is Kind.LAMBDA:
        bound, body = open_binder(term)
        inside = compiled(body)
        return lambda values: lambda x: inside(values | {bound: x})
    if isinstance(term.head, Defined):
        return compiled(unfolded(term))
    args = [compiled(arg) for arg in term.args]
    special = {
        s.IF: lambda values: args[1 if args[0](values) else 2](values),
        s.AND: lambda values: args[0](values) and args[1](values),
        s.IMPLIES: lambda values: not args[0](values) or args[1](values),
        s.FORALL: lambda values: all(map(args[0](values), values.get("tried", candidates)(term.args[0].type.args[0]))),
    }
    meaning = operator.call if term.kind is Kind.APPLY else MEANINGS.get(term.head)
    return special[term.head] if meaning is None else lambda values: meaning(*[arg(values) for arg in args])


RISING = [lambda i: lambda x: min(abs(x), i), lambda i: lambda x: min(x * x, 2.0**i)]
SPECIAL_VALUES = {
    "sample_grows": {"m": [0, 1]},
    "monotone_limit": {"P": LAWS[:2], "f": RISING, "g": [abs, lambda x: x * x], "b": [3, 5]},
    "normal_density": {"s": [1, 1.5], "t": [1, 1.5]},
    # A density has to be found, so the two laws are ones for which a candidate is it.
    "radon_nikodym": {"P": [cauchy()], "Q": [reweight(cauchy(), FUNCTIONS[3])]},
}


def outcomes(claim, hypotheses, special):
    """The truth of its conclusion, in each case that meets the hypotheses."""
    cases = list(itertools.product(*[special.get(x.name) or candidates(x.type) for x in claim.parameters]))
    density = lambda x: FUNCTIONS[3](x) / mean(cauchy(), FUNCTIONS[3])  # noqa: E731
    tried = lambda type_: [density] if type_.is_function and type_.args[1] == REAL else candidates(type_)  # noqa: E731
    for case in random.Random(0).sample(cases, min(len(cases), 200)):
        values = dict(zip(claim.parameters, case, strict=True)) | {"tried": tried}
        if all(compiled(hypothesis)(values) for hypothesis in hypotheses):
            yield compiled(claim.conclusion)(values)


def test_the_laws_have_their_known_means():
    means = [[mean(law, f) if integrable(law, f) else None for f in FUNCTIONS[:3:2]] for law in LAWS]
    assert means == [pytest.approx([1, 3]), pytest.approx([1, 2]), [None, None]]


@pytest.mark.parametrize("name", GENERAL)
def test_the_axiom_holds(name):
    assert set(outcomes(GENERAL[name], GENERAL[name].hypotheses, SPECIAL_VALUES.get(name, {}))) == {True}


@pytest.mark.parametrize(
    ("name", "special"),
    [
        ("expectation_linear", {"P": [cauchy()], "a": [1]}),
        ("expectation_monotone", {"P": [cauchy()], "f": [lambda x: 2], "g": [lambda x: 2 + x * x]}),
        ("integrable_below", {}),
        ("swap", {"P": [cauchy()], "Q": [geometric()]}),
        ("monotone_limit", {"P": [cauchy()], "f": [lambda i: abs], "g": [abs]}),
    ],
)
def test_it_fails_without_its_conditions_on_means(name, special):
    claim = GENERAL[name]
    others = [h for h in claim.hypotheses if not any(part.head is s.INTEGRABLE for part in subterms(h))]
    assert False in outcomes(claim, others, special)
