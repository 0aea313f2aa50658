"""One row of the table is enough for every part of the product."""

import math

import pytest

import pbverify
from pbverify.logic.functions import DERIVED


@pytest.mark.parametrize("name", DERIVED)
def test_a_derived_function_is_proved_about_refuted_and_typeset(name):
    value = getattr(math, name)(0.7)
    assert pbverify.prove(f"{value - 1e-9} < {name}(0.7) < {value + 1e-9}").ok
    refuted = pbverify.prove(f"{name}(x) >= 2")
    assert (refuted.statement, rf"\{name}" in refuted.latex) == ("refuted", True)
    assert pbverify.continuous_tilt("uniform(0, 1)", f"{name}(h)", 1, 5).partition < 1


def test_analysis_sees_through_one():
    assert pbverify.prove("cosh(x) >= 1").ok


def test_the_name_stays_free_for_a_variable_or_a_definition(last):
    assert pbverify.prove("cosh >= 1").statement == "refuted"
    own = last("define cosh(x) = x; theorem t; fix tanh > 0; cosh(tanh) = tanh; proof; qed")
    assert (own.statement, own.warnings) == ("proved", ())
