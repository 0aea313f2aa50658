"""Floating point only guides the search, but it must guide it to where the exact evaluator goes."""

import numpy as np
import pytest

from pbverify.base.budget import Budget
from pbverify.numerics.arithmetic import Undefined, rational
from pbverify.screening.floats import Screen
from pbverify.screening.points import draw, size_of
from pbverify.worlds.evaluate import Evaluator
from pbverify.worlds.values import World


def stated(loader, binders, formula):
    return loader.load_text(f"use kl_inverse\ntheorem t\nfix {binders}\n{formula}").claims[0]


@pytest.mark.parametrize(
    "term",
    ["log(x)", "sqrt(x)", "exp(x)/x", "x^3 - abs(x)", "tanh(x)", "kl(x, 1/4)", "kl_upper(x, 1/4)", "sum[i < 4](x^i)"],
)
def test_a_value_is_the_exact_one_or_else_nan(term, loader):
    claim = stated(loader, "x", f"{term} <= 0")
    (x,), term, places = claim.parameters, claim.conclusion.args[0], [-1.5, 0.0, 0.125, 0.5, 1.0, 3.0]
    for place, found in zip(places, Screen().value(term, {x: np.array(places)[:, None]})[:, 0], strict=True):
        try:
            exact = float(Evaluator(World()).value(term, {x: rational(int(8 * place)) / 8}))
        except Undefined:
            exact = np.nan
        assert found == pytest.approx(exact, rel=1e-9, nan_ok=True), place


def test_points_meet_their_hypotheses_and_come_near_the_ends(loader):
    claim = stated(loader, "0 < p < 1, q > p, k : Nat, k >= 3", "true")
    points = draw(claim.parameters, claim.hypotheses, 300)
    p, q, k = (points[x][:, 0] for x in claim.parameters)
    assert size_of(points) == 300
    assert np.all((p > 0) & (p < 1) & (q > p) & (k >= 3) & (k == np.round(k)))
    assert p.min() < 0.01 and p.max() > 0.99


def test_nested_sums_are_counted_and_can_be_stopped(loader):
    claim = stated(loader, "x", "sum[i < 200](sum[j < 200](sum[k < 200](sum[l < 200](x*i*j*k*l)))) <= 0")
    with Budget(50_000) as budget:
        Screen().value(claim.conclusion, {claim.parameters[0]: np.ones((3, 1))})
    assert budget.is_spent and not budget.clock_stops
