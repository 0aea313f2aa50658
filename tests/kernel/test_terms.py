from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbverify.kernel import symbols as s
from pbverify.kernel.errors import KernelError, TooLarge
from pbverify.kernel.terms import abstract, apply, number, substitute, variable, with_args
from pbverify.kernel.types import BOOL, NAT, REAL, function, type_variable
from pbverify.worlds.evaluate import Evaluator
from pbverify.worlds.values import World

x, y = variable("x", REAL), variable("y", REAL)
i, j, m = (variable(name, NAT) for name in "ijm")


def test_names_of_bound_variables_do_not_matter():
    assert abstract(x, s.EXP(x)) == abstract(y, s.EXP(y))
    assert abstract(x, abstract(y, x)) != abstract(x, abstract(y, y))


def test_variables_with_one_name_are_different():
    assert variable("x", REAL) != x


def test_substitution_does_not_capture():
    total = s.SUM(m, abstract(i, s.MUL(y, s.TO_REAL(i))))
    result = substitute(total, {y: s.TO_REAL(i)})
    assert result == s.SUM(m, abstract(j, s.MUL(s.TO_REAL(i), s.TO_REAL(j))))
    assert i in result.free


def test_substitution_is_simultaneous():
    assert substitute(s.SUB(x, y), {x: y, y: x}) == s.SUB(y, x)


def test_a_function_put_under_binders_is_reduced_there():
    f = variable("f", function(REAL, function(REAL, REAL)))
    pattern = abstract(x, abstract(y, s.NEG(apply(f, y, x))))
    assert substitute(pattern, {f: abstract(x, abstract(y, s.SUB(x, y)))}) == abstract(
        x, abstract(y, s.NEG(s.SUB(y, x)))
    )


def test_eta_applies_only_where_the_variable_is_not_used_again():
    f = variable("f", function(REAL, function(REAL, REAL)))
    assert abstract(x, apply(f, y, x)) == apply(f, y)
    assert abstract(x, apply(f, x, x)) != apply(f, x)


@pytest.mark.parametrize(
    "build",
    [
        lambda: s.ADD(x, i),
        lambda: s.ADD(x),
        lambda: s.EQ(x, s.TRUE),
        lambda: apply(x, y),
        lambda: apply(abstract(x, x), i),
        lambda: abstract(s.ONE, x),
        lambda: number(-1, NAT),
        lambda: number(Fraction(1, 2), NAT),
        lambda: number(1, BOOL),
        lambda: number(0.1),
        lambda: substitute(x, {x: i}),
        lambda: substitute(x, {s.ONE: y}),
        lambda: with_args(abstract(x, x), [y]),
        lambda: s.EQ(variable("a", type_variable("Real")), x),
        lambda: variable("early", REAL, variable("", REAL).head + 5),
    ],
)
def test_ill_formed_terms_are_refused(build):
    with pytest.raises(KernelError):
        build()


def test_the_body_of_a_binder_cannot_be_used_outside_it():
    loose = abstract(x, s.EXP(x)).args[0]
    for build in (s.NEG, lambda t: abstract(y, t), lambda t: apply(abstract(y, y), t), lambda t: substitute(y, {y: t})):
        with pytest.raises(KernelError):
            build(loose)


def test_a_term_that_doubles_is_refused():
    term = x
    with pytest.raises(TooLarge):
        for _ in range(30):
            term = s.ADD(term, term)


INDICES = st.sampled_from([i, j, m])
TERMS = st.recursive(
    INDICES.map(s.TO_REAL),
    lambda inner: (
        st.builds(s.SUB, inner, inner)
        | st.builds(s.MUL, inner, inner)
        | st.builds(lambda bound, count, body: s.SUM(count, abstract(bound, body)), INDICES, INDICES, inner)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TERMS, INDICES, INDICES)
def test_substituting_a_term_is_the_same_as_giving_its_value(term, old, new):
    values = {i: 2, j: 3, m: 1}
    replacement = s.NAT_ADD(new, number(1, NAT))
    expected = Evaluator(World()).value(term, {**values, old: values[new] + 1})
    assert Evaluator(World()).value(substitute(term, {old: replacement}), values) == expected
    assert apply(abstract(old, term), replacement) == substitute(term, {old: replacement})
