"""Each rule, used rightly and misused."""

import inspect
from fractions import Fraction

import mpmath
import pytest

from pbverify.kernel import enclosure, rules, solver
from pbverify.kernel import symbols as s
from pbverify.kernel.errors import KernelError, OutOfTime, TooLarge, Undecided
from pbverify.kernel.rules import Definition, Theorem
from pbverify.kernel.terms import abstract, apply, number, variable
from pbverify.kernel.types import BOOL, NAT, REAL, dist, function, type_variable
from pbverify.numerics.arithmetic import MpmathArithmetic
from pbverify.worlds.evaluate import Evaluator
from pbverify.worlds.values import World

T = type_variable("T")
x, y = variable("x", REAL), variable("y", REAL)
p, q = variable("p", BOOL), variable("q", BOOL)
a, b = variable("a", T), variable("b", T)
k = variable("k", NAT)
P = variable("P", dist(T))
TWO = number(2)
METHODS = ["linear", "incremental", "nlsat"]
positive = rules.assume(s.LT(s.ZERO, x))
x_is_y = rules.assume(s.EQ(x, y))

MISUSES = {
    "postulate": [lambda: rules.postulate("open", "axiom", p), lambda: rules.postulate("number", "axiom", s.ONE)],
    "assume": [lambda: rules.assume(x), lambda: rules.assume(abstract(p, s.NOT(p)).args[0])],
    "discharge": [lambda: rules.discharge(x, positive)],
    "modus_ponens": [
        lambda: rules.modus_ponens(rules.assume(s.IMPLIES(p, q)), rules.assume(q)),
        lambda: rules.modus_ponens(rules.assume(s.OR(p, q)), rules.assume(p)),
    ],
    "generalize": [lambda: rules.generalize(x, positive), lambda: rules.generalize(s.ONE, rules.reflexivity(s.ONE))],
    "specialize": [
        lambda: rules.specialize(positive, y),
        lambda: rules.specialize(rules.generalize(k, rules.reflexivity(k)), x),
    ],
    "instantiate_types": [
        lambda: rules.instantiate_types(rules.assume(s.forall(a, s.forall(b, s.EQ(a, b)))), {T: REAL}),
        lambda: rules.instantiate_types(rules.reflexivity(a), {T: REAL}),
    ],
    "reflexivity": [lambda: rules.reflexivity(abstract(x, s.EXP(x)).args[0])],
    "transitivity": [lambda: rules.transitivity(x_is_y, x_is_y), lambda: rules.transitivity(positive, x_is_y)],
    "transport": [
        lambda: rules.transport(rules.assume(s.EQ(p, q)), rules.assume(q)),
        lambda: rules.transport(rules.assume(s.OR(p, q)), rules.assume(p)),
    ],
    "congruence": [
        lambda: rules.congruence(s.EXP(x), [positive]),
        lambda: rules.congruence(s.ADD(x, y), [x_is_y]),
        lambda: rules.congruence(abstract(x, s.EXP(x)), [x_is_y]),
    ],
    "extensionality": [lambda: rules.extensionality(x, x_is_y), lambda: rules.extensionality(y, positive)],
    "unfold": [lambda: rules.unfold(s.EXP(x)), lambda: rules.unfold(x)],
    "ring": [
        lambda: rules.ring(s.DIV(x, x), s.ONE),
        lambda: rules.ring(s.ADD(x, y), s.ADD(x, x)),
        lambda: rules.ring(s.DIV(s.ONE, s.ADD(x, y)), s.ADD(s.DIV(s.ONE, x), s.DIV(s.ONE, y))),
        lambda: rules.ring(s.POWER(x, k), x),
        lambda: rules.ring(s.TO_REAL(k), k),
        lambda: rules.ring(p, p),
    ],
    "arithmetic": [lambda: rules.arithmetic([positive], s.LT(s.ONE, x)), lambda: rules.arithmetic([], x)],
    "numeric": [
        lambda: rules.numeric(s.LT(s.LOG(number(20)), number(Fraction("2.995732")))),
        lambda: rules.numeric(s.LT(s.LOG(s.EXP(s.ONE)), s.ONE)),
        lambda: rules.numeric(s.LE(s.ZERO, s.ONE)),
        lambda: rules.numeric(s.LT(x, s.ONE)),
        lambda: rules.numeric(s.LT(s.LOG(s.ZERO), s.ONE)),
        lambda: rules.numeric(s.LT(s.SQRT(number(-1)), s.ONE)),
        lambda: rules.numeric(s.LT(s.ONE, s.DIV(s.ONE, s.ZERO))),
    ],
    "monotone": [
        lambda: rules.monotone(abstract(x, s.EXPECT(P, abstract(a, s.EXP(x)))), s.ZERO, s.ONE),
        lambda: rules.monotone(abstract(x, s.IF(s.LT(x, s.ONE), s.ONE, s.ZERO)), s.ZERO, TWO),
        lambda: rules.monotone(abstract(x, s.NEG(s.TO_REAL(s.CEIL(x)))), s.ZERO, TWO),
        lambda: rules.monotone(abstract(x, s.POWER(TWO, s.CEIL(x))), s.ZERO, TWO),
        lambda: rules.monotone(variable("f", function(REAL, REAL)), s.ZERO, s.ONE),
        lambda: rules.monotone(abstract(k, s.TO_REAL(k)), s.ZERO, s.ONE),
    ],
}


def test_every_rule_has_a_misuse_here():
    public = [name for name, f in inspect.getmembers(rules, inspect.isfunction) if f.__module__ == rules.__name__]
    assert {name for name in public if not name.startswith("_")} == set(MISUSES)


@pytest.mark.parametrize(("rule", "index"), [(rule, i) for rule, uses in MISUSES.items() for i in range(len(uses))])
def test_misuse_is_refused(rule, index):
    with pytest.raises(KernelError):
        MISUSES[rule][index]()


def test_a_theorem_cannot_be_made_or_changed_outside_the_rules():
    class Forged:
        conclusion, hypotheses, rests_on = s.FALSE, frozenset(), frozenset()

    with pytest.raises(KernelError):
        Theorem()
    with pytest.raises(KernelError):
        positive.hypotheses = frozenset()
    with pytest.raises(KernelError):
        rules.discharge(p, Forged())


def test_hypotheses_and_postulates_are_carried_through():
    axiom = rules.postulate("mine", "own axiom", s.EQ(s.ZERO, s.ONE))
    for theorem in (
        rules.congruence(s.ADD(x, y), iter([axiom, x_is_y])),
        rules.arithmetic(iter([axiom, x_is_y]), s.FALSE),
        rules.discharge(p, rules.arithmetic([axiom, x_is_y], s.FALSE)),
    ):
        assert theorem.rests_on == axiom.rests_on
        assert theorem.hypotheses == {s.EQ(x, y)}


def test_a_value_bound_later_cannot_reach_a_variable_bound_earlier():
    """From `for all x: exists y: y != x`, the value y gives a statement about a free y, not `y != y`."""
    general = rules.assume(s.forall(x, s.exists(y, s.NOT(s.EQ(y, x)))))
    assert y in rules.specialize(general, y).conclusion.free


@pytest.mark.parametrize(
    "define",
    [
        lambda: Definition("c", [x], s.ADD(x, y)),
        lambda: Definition("c", [x, x], x),
        lambda: Definition("c", [s.ONE], s.ONE),
        lambda: Definition("c", [], s.forall(a, s.forall(b, s.EQ(a, b)))),
        lambda: Definition("c", [x], x, s.LT(x, y)),
        lambda: Definition("c", [x], x, x),
        lambda: Definition("c", [], abstract(x, s.EXP(x)).args[0]),
    ],
)
def test_bad_definitions_are_refused(define):
    with pytest.raises(KernelError):
        define()


def test_definitions_with_one_name_stay_apart():
    first, second = Definition("c", [], s.ZERO), Definition("c", [], s.ONE)
    with pytest.raises(Undecided):
        rules.arithmetic([rules.unfold(first()), rules.unfold(second())], s.FALSE)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("premises", "goal"),
    [
        ([], s.NOT(s.EQ(x, y))),
        ([], s.NOT(s.EQ(a, b))),
        ([s.EQ(x, s.ZERO)], s.EQ(s.DIV(x, x), s.ONE)),
        ([s.EQ(x, s.ZERO), s.EQ(y, s.DIV(s.ONE, x))], s.FALSE),
        ([], s.EQ(x, variable("x", REAL))),
        ([], s.LE(s.ONE, s.TO_REAL(k))),
        ([], s.LE(s.ZERO, s.MUL(x, y))),
        ([s.forall(x, s.LT(x, y))], s.forall(x, s.LT(y, x))),
        ([], s.EQ(s.IF(p, x, y), x)),
    ],
)
def test_the_solver_does_not_confirm(premises, goal, method):
    with pytest.raises(Undecided):
        rules.arithmetic([rules.assume(premise) for premise in premises], goal, method)


@pytest.mark.parametrize("method", METHODS[1:])
def test_the_solver_cancels_a_divisor_that_is_not_zero(method):
    goal = s.EQ(s.DIV(x, x), s.ONE)
    assert rules.arithmetic([positive], goal, method).conclusion == goal


def test_a_name_never_reaches_the_solver():
    hostile = variable("v0 Real)(assert false)(declare-const w", REAL)
    with pytest.raises(Undecided):
        rules.arithmetic([], s.LT(hostile, s.ZERO))


def test_the_clock_only_ever_gives_up(monkeypatch):
    monkeypatch.setattr(solver, "CLOCK_SECONDS", 0.001)
    monkeypatch.setitem(solver.TRIES, "linear", [("linear", 0)])
    holes = 11
    sits = [[variable("", BOOL) for _ in range(holes)] for _ in range(holes + 1)]
    housed = [s.NOT(s.conjunction(map(s.NOT, row))) for row in sits]
    alone = [s.NOT(s.AND(u[h], v[h])) for n, u in enumerate(sits) for v in sits[:n] for h in range(holes)]
    with pytest.raises(OutOfTime):
        rules.arithmetic([rules.assume(formula) for formula in housed + alone], s.FALSE)


def test_huge_expansions_are_refused():
    with pytest.raises(TooLarge):
        rules.ring(s.POWER(number(9), number(9**9, NAT)), s.ONE)
    with pytest.raises(TooLarge):
        rules.ring(s.POWER(s.ADD(x, y), number(1000, NAT)), s.ONE)


def test_numeric_separates_close_numbers():
    tiny = number(Fraction(1, 10**100))
    assert not rules.numeric(s.LT(s.ADD(s.ONE, tiny), s.EXP(tiny))).hypotheses


def slope_premise(curve, at):
    """What `monotone` asks at one point of the interval."""
    rising = rules.monotone(curve, number(-1), s.ONE).conclusion.args[1].args[0]
    return apply(rising.args[0], at).args[1]


@pytest.mark.parametrize(
    ("body", "need"),
    [(s.NEG(s.DIV(s.ONE, x)), s.NOT(s.EQ(y, s.ZERO))), (s.LOG(x), s.LT(s.ZERO, y)), (s.SQRT(x), s.LT(s.ZERO, y))],
)
def test_monotone_asks_for_smoothness_on_the_whole_interval(body, need):
    assert slope_premise(abstract(x, body), y).args[0] == need


def test_derivatives_agree_with_finite_differences():
    inner = s.ADD(s.POWER(x, number(3, NAT)), s.EXP(s.NEG(x)))
    body = s.SUB(s.DIV(s.LOG(inner), s.SQRT(s.MUL(x, inner))), s.POWER(x, number(0, NAT)))
    slope = slope_premise(abstract(x, body), number(Fraction(7, 10)))
    while slope.head is s.AND:
        slope = slope.args[1]
    got = Evaluator(World(), MpmathArithmetic(100)).value(slope.args[1], {})
    expected = mpmath.diff(lambda t: mpmath.log(t**3 + mpmath.exp(-t)) / mpmath.sqrt(t * (t**3 + mpmath.exp(-t))), 0.7)
    assert float(got) == pytest.approx(float(expected), rel=1e-10)


def test_monotone_says_what_kind_of_function_it_needs():
    with pytest.raises(KernelError, match="real function of a real variable"):
        rules.monotone(abstract(k, s.TO_REAL(k)), s.ZERO, s.ONE)


@pytest.mark.parametrize("function", [s.LOG, s.SQRT])
def test_an_enclosure_does_not_count_on_arb_to_refuse_a_negative_number(function, monkeypatch):
    class Careless(float):
        exp = log = sqrt = float.__abs__

    enclose = enclosure.enclose
    monkeypatch.setattr(enclosure, "enclose", lambda term: Careless(-1))
    assert enclose(function(x)).is_nan()
