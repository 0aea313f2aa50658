from fractions import Fraction

import flint
import mpmath
import pytest

from pbverify import InputError
from pbverify.numerics.arithmetic import MpmathArithmetic

PRINTED = {
    "point_mass_posterior": "2.302585 2.995732 0.264916 0.025 0.369916 0.370",
    "averaged_posterior": "0.10 0.130812 3.126544 0.062531 0.015625 0.178156 0.179",
    "vote_against_gibbs": "0.6 0.4 0.44 0.2 0.88",
    "conditioned_prior": "0.2 0.4055 -0.6931 0.1308 2.0149 0.9163 1.7403 1.6094",
    "local_against_global": "2.9957 4.7360 0.0487 3.1265 0.0395 4.0943 0.0460",
    "two_predictor_tilt": "0.303265 0.067668 0.370933 0.8176 0.1824 0.1547 0.2181 0.19835",
}


@pytest.fixture
def example(check):
    return lambda text: check(text.replace("; ", "\n")).examples[0]


@pytest.mark.parametrize("name", PRINTED)
def test_every_printed_figure_is_judged_and_some_come_through_a_theorem(library, name):
    figures = [figure for figure in library.figures if figure.example == name]
    assert set(PRINTED[name].split()) <= {figure.printed for figure in figures}
    assert any(figure.through for figure in figures)


def test_one_figure_is_misrounded_and_one_radius_is_rounded_down(library):
    assert [(f.printed, f.verdict) for f in library.figures if f.verdict != "correct"] == [("1.7403", "misrounded")]
    assert [f.printed for f in library.figures if any("rounded up" in remark for remark in f.remarks)] == ["0.0395"]


def test_values_agree_with_formulas_written_out_afresh(library):
    mp = mpmath.mp.clone()
    mp.dps = 80
    f, log = mp.mpf, mp.log
    local = f(3) / 4 * log(f(3) / 2) + log(f(1) / 2) / 4
    normaliser = (mp.exp(-f(1) / 2) + mp.exp(-2)) / 2
    expected = {
        ("point_mass_posterior", "bound"): f(8) / 100 + log(200) / 20 + f(1) / 40,
        ("averaged_posterior", "bound"): f(1) / 10 + (local + log(20)) / 50 + f(1) / 64,
        ("conditioned_prior", "global_divergence"): local + log(5),
        ("local_against_global", "radius_for_three"): mp.sqrt((local + log(60)) / 2000),
        ("local_against_global", "local_grid"): mp.sqrt((local + log(80000)) / 2000) + f(1) / 8000,
        ("two_predictor_tilt", "objective"): -log(normaliser) / 5,
    }
    values = {(v.example, v.name): v for example in library.examples for v in example.values}
    for key, true in expected.items():
        assert f(values[key].lower) < true < f(values[key].upper)
        assert abs(f(values[key].value) / true - 1) < f(10) ** -49
    for value in values.values():
        lower, middle, upper = map(Fraction, (value.lower, value.value, value.upper))
        assert lower <= middle <= upper <= lower + abs(middle) * Fraction(2, 10**49)


def test_a_figure_follows_the_theorem_that_it_goes_through(example):
    text = "theorem t; fix x > 0; {}*x >= x; example e; let x = 3; value l: left(t); value r: right(t)"
    for factor in (2, 5):
        assert [value.exact for value in example(text.format(factor)).values] == [str(3 * factor), "3"]


def test_the_hypotheses_of_the_theorem_are_checked(check):
    verification = check("theorem t\nfix x > 0\nx <= 2*x\nproof\nqed\nexample e\nlet x = -1\nfigure v: right(t) = -2")
    assert (verification.figures[0].verdict, verification.figures[0].through) == ("undecided", None)
    assert "`t` needs" in verification.examples[0].problems[0].message
    assert not verification.ok


@pytest.mark.parametrize(
    ("line", "verdict", "ok"),
    [
        ("log(2) = 0.693", "correct", True),
        ("log(2) = 0.693, rounded up", "misrounded", False),
        ("log(2) = 0.694, expect misrounded", "misrounded", True),
        ("log(2) = 0.693, expect misrounded", "correct", False),
        ("log(2) = 0.7931", "wrong", False),
        ("log(exp(1/4)) = 0.25, rounded up", "undecided", False),
    ],
)
def test_a_users_figure(check, line, verdict, ok):
    verification = check(f"example e\nfigure f: {line}")
    assert (verification.figures[0].verdict, verification.ok) == (verdict, ok)


def test_a_false_or_doubtful_holds_line_is_a_problem(example):
    problems = example("example e; holds 1 < 2; holds 2 < 1; holds exp(log(2)) = 2").problems
    assert [(problem.line, problem.code) for problem in problems] == [(3, "false-step"), (4, "unproved")]


def test_cancellation_gets_more_precision(example):
    (value,) = example("example e; value v: exp(1e-100) - 1").values
    assert Fraction(value.lower) <= Fraction(1, 10**100) < Fraction(value.upper) < Fraction(10**48 + 1, 10**148)


@pytest.mark.parametrize("term", ["log(0)", "1/0", "exp(10^-2440) - 1", "exp(exp(exp(100)))*0 + 1", "exp(10^9)"])
def test_no_value_is_given_where_none_can_be_certified(example, term):
    with pytest.raises(InputError) as caught:
        example(f"example e; value v: {term}")
    assert caught.value.line == 2


def test_a_disagreement_between_the_engines_is_refused(example, monkeypatch):
    monkeypatch.setattr(MpmathArithmetic, "log", lambda self, x: self.context.log(self.inexact(x)) + 1e-40)
    with pytest.raises(InputError, match="disagree"):
        example("example e; value v: log(2)")


def test_no_precision_leaks_in_or_out(example, monkeypatch):
    expected = example("example e; value v: log(2)").values
    monkeypatch.setattr(mpmath.mp, "prec", 5)
    with flint.ctx.workprec(5):
        assert example("example e; value v: log(2)").values == expected
        assert (flint.ctx.prec, mpmath.mp.prec) == (5, 5)
