import json

import mpmath
import pytest
import sympy
from sympy import stats

import pbverify

NORMAL, EXPONENTIAL = stats.Normal("X", 1, 2), stats.Exponential("Y", 1)


@pytest.mark.parametrize(
    ("prior", "cost", "tau", "partition", "kl"),
    [
        (EXPONENTIAL, -EXPONENTIAL, "1/2", 2, 1 - mpmath.log(2)),
        (NORMAL, lambda h: h, 3, mpmath.exp(15), 18),
        (stats.Uniform("U", 0, 1), "h", 1, 1 - mpmath.exp(-1), 0.04065185225640831),
        (stats.Gamma("G", 2, 1), "h", 1, 0.25, mpmath.log(4) - 1),
        ("normal(0, 1)", "h^2", 1.5, 0.5, mpmath.log(2) - 0.375),
        ("normal(1000, 0.001)", "(h - 1000)^2", "1.5e6", 0.5, mpmath.log(2) - 0.375),
        ("uniform(-1, 1)", "abs(h)", 1, 1 - mpmath.exp(-1), 0.04065185225640831),
        ("uniform(0, 1)", "log(h)", "1/2", 2, 1 - mpmath.log(2)),
        ("exponential(1)", "h^2", 0, 1, 0),
    ],
)
def test_a_tilt_that_is_known(prior, cost, tau, partition, kl):
    found = pbverify.continuous_tilt(prior, cost, tau, digits=15)
    assert (float(found.partition), float(found.kl)) == pytest.approx((float(partition), float(kl)), rel=1e-13)
    assert not found.certified


def test_the_closed_form_is_given():
    assert pbverify.continuous_tilt(EXPONENTIAL, -EXPONENTIAL, "0.9").closed_forms["kl"] == 9 - sympy.log(10)


@pytest.mark.parametrize(
    ("prior", "cost", "tau"),
    [
        (EXPONENTIAL, -EXPONENTIAL, 1), (EXPONENTIAL, "-h", 2), (NORMAL, "-h^2", "1/8"), (NORMAL, "h^3", "1e-30"),
        ("uniform(0, 1)", "log(h)", 1), ("uniform(0, 2)", "-1/abs(h - 1)", 1), ("gamma(2, 1)", "-exp(h)", "1e-9"),
    ],
)  # fmt: skip
def test_a_tilt_that_is_no_distribution(prior, cost, tau):
    with pytest.raises(pbverify.NotNormalisable, match="not normalisable"):
        pbverify.continuous_tilt(prior, cost, tau)


@pytest.mark.parametrize(
    ("prior", "cost", "message"),
    [
        ("cauchy(0, 1)", "h", "prior: this must be normal"), ("normal(0, -1)", "h", "`std` is -1"),
        ("uniform(1, 0)", "h", "below"), ("normal(0, 1)", "log(h)", "no real value"), ("normal(0, 1)", "x", "`x`"),
        (NORMAL, sympy.sin(NORMAL), "is not made of"), (NORMAL, "9^9^9^9", "exponent"),
        (NORMAL, "h^2000", "beyond"),
    ],
)  # fmt: skip
def test_bad_input(prior, cost, message):
    with pytest.raises(pbverify.InputError, match=message):
        pbverify.continuous_tilt(prior, cost, 1)


def test_the_command(run):
    answer = json.loads(run("tilt", "exponential(1)", "--cost", "-h", "--tau", "0.75", "--json").stdout)
    assert (answer["partition"], answer["certified"]) == ("4.0", False)
    assert run("tilt", "exponential(1)", "--cost", "-h", "--tau", "1").exit_code == 2
