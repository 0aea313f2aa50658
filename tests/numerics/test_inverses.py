from fractions import Fraction

import mpmath
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from pbverify.numerics.arithmetic import Arithmetic, rational
from pbverify.numerics.decimals import bounds_of

sizes = st.builds(lambda k, tens: Fraction(k, 10**tens), st.integers(0, 999), st.integers(0, 25))


def kl(q, p):
    q, p = (mpmath.mpf(x.numerator) / x.denominator for x in (q, p))
    return sum(a * mpmath.log(a / b) if b else mpmath.inf for a, b in ((q, p), (1 - q, 1 - p)) if a)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(sizes.filter(lambda q: q <= 1), st.booleans(), sizes)
def test_the_upper_inverse_is_enclosed_as_its_definition_says(q, flip, c):
    q, arithmetic = 1 - q if flip else q, Arithmetic(256)
    with arithmetic.working(), mpmath.workprec(1000):
        low, high = bounds_of(arithmetic.kl_inverse(rational(q), rational(c), True))
        assert low <= q or kl(q, low) * c.denominator <= c.numerator
        assert high >= 1 or kl(q, high) * c.denominator >= c.numerator
        assert high - low < 1e-40


def test_a_ball_gives_a_ball_around_all_its_values():
    arithmetic = Arithmetic()
    with arithmetic.working():
        wide = arithmetic.kl_inverse(arb(0.5, 0.01), arb(0.1, 0.01), False)
        assert all(
            wide.contains(arithmetic.kl_inverse(fmpq(q, 1000), fmpq(c, 1000), False))
            for q, c in ((491, 109), (509, 91))
        )


def test_the_inverses_in_an_example(check):
    text = "use kl_inverse\nexample e\n  value a: kl_upper(0, log(4))\n  value b: kl_lower(1, log(4))"
    assert [float(value.value) for value in check(text).examples[0].values] == pytest.approx([0.75, 0.25], abs=1e-15)
