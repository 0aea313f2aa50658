import pytest

import pbverify
from pbverify.checker.steps import derive
from pbverify.kernel import symbols as s
from pbverify.prover.closed_forms.proposals import Proposal

PA = "conditioned(P, A)"
LOG_Z = f"log(partition({PA}, c, tau))"


@pytest.mark.parametrize(
    ("name", "derived"),
    [
        ("conditioned_kl", "log(P(A)) + KL(Q, P)"),
        ("tilt_expansion", f"tau*E[h ~ Q](c(h)) + {LOG_Z} + KL(Q, {PA})"),
        ("tilt_kl", f"-tau*E[h ~ tilt({PA}, c, tau)](c(h)) - {LOG_Z}"),
        ("gibbs_variational", f"-{LOG_Z}/tau"),
        ("optimal_lambda", "sqrt(a/(2*n))"),
    ],
)
def test_sympy_derives_the_closed_form(name, derived):
    (step,) = pbverify.derive(name).steps
    assert sorted(step.derived.split(" + ")) == sorted(derived.split(" + "))
    assert step.optimum == "lambda = sqrt(8*a*n)" or any("Integral(" in stage.result for stage in step.stages)


def test_the_closed_form_does_not_come_from_the_statement(last):
    result = last(
        "use tilts; theorem t; fix P, Q << P, c; true; proof; "
        "derive 3*KL(Q, tilt(P, c, 2)) - 3*KL(Q, P) by tilt_mass; qed"
    )
    assert result.statement == "proved"
    assert set(result.derived[0].derived.split(" + ")) == {"3*log(partition(P, c, 2))", "6*E[h ~ Q](c(h))"}


@pytest.mark.parametrize(
    ("step", "value", "optimum"),
    [
        ("minimum of a*x + b/x over x > 0", "sqrt(4*a*b)", "x = sqrt(b/a)"),
        ("maximum of a*x - x^2 over x", "a^2/4", "x = a/2"),
        ("minimum of x*log(x) over x > 0", "-exp(-1)", "x = exp(-1)"),
    ],
)
def test_other_optima(last, step, value, optimum):
    (derived,) = last(f"theorem t; fix a > 0, b > 0; true; proof; derive the {step}; qed").derived
    assert (derived.derived, derived.optimum) == (value, optimum)


@pytest.mark.parametrize("step", ["minimum of x - x^2 over x", "minimum of x^3 over x", "minimum of x over x > 0"])
def test_a_stationary_point_is_not_taken_for_an_optimum(last, step):
    result = last(f"theorem t; true; proof; derive the {step}; qed")
    assert (result.statement, result.derived) == ("undecided", ())


def test_a_wrong_answer_from_sympy_is_not_believed(last, monkeypatch):
    monkeypatch.setattr(derive, "closed_form", lambda given, *rest: Proposal(s.ADD(given, s.ONE), ()))
    result = last("theorem t; fix x; true; proof; derive (x + 1)^2; qed")
    assert (result.statement, result.derived) == ("undecided", ())
    assert "the kernel did not confirm it" in result.problems[0].message
