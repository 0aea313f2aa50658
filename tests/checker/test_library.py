"""The verdicts on the two notes."""

import re

import pytest

from pbverify.checker.facts import Context
from pbverify.checker.justify import Justifier, Place, Reason
from pbverify.checker.scoping import Timeline
from pbverify.checker.session import Session
from pbverify.language.modules import AXIOMS, LIBRARY

PROVED = """
    markov union_bound kl_nonnegative hoeffding_lemma exponential_moment change_of_measure linear_bound point_mass_kl
    optimal_lambda vote_factor_two vote_bound multiclass_vote_factor_two excess_risk_set conditioned_kl localized_bound
    region_union_bound tilt_is_distribution tilt_expansion gibbs_variational tilt_kl tilt_tradeoff
    gibbs_posterior_bound square_root_bound_budget square_root_bound_grid product_formula jensen_exp jensen_log
"""
PITFALLS = {
    "square_root_bound_as_printed": ("invalid", ["scope"]),
    "data_dependent_prior": ("invalid", ["scope"]),
    "data_dependent_region": ("invalid", ["scope"]),
    "regions_without_union": ("invalid", ["false-step"]),
    "each_classifier": ("invalid", ["false-step"]),
    "vote_never_worse": ("none", []),
    "fast_rate_from_restriction": ("none", []),
}


@pytest.mark.parametrize("name", PROVED.split())
def test_the_claim_is_proved_from_the_axioms_alone(library, name):
    result = library[name]
    assert (result.statement, result.derivation) == ("proved", "valid")
    assert not (result.cites or result.assumes or result.problems)
    assert set(result.axioms) <= {axiom.name for axiom in library.axioms}


def test_only_the_pitfalls_are_not_proved(library):
    faulted = {r.name: r for r in library.results if r.statement != "proved"}
    assert {name: (r.derivation, [p.code for p in r.problems]) for name, r in faulted.items()} == PITFALLS
    assert {result.statement for result in faulted.values()} == {"refuted"}
    assert library.ok


def test_the_list_of_axioms_stays_short(library):
    assert len(library.axioms) <= 25


def test_each_axiom_is_defined():
    session = Session()
    scope = session.loader.load(LIBRARY / "foundations/prelude.proof").scope
    for axiom in session.loader.load(AXIOMS).claims:
        place = Place(scope, Context(), Timeline())
        defined = Justifier(session, scope).require_defined(axiom.statement, Reason(), place)
        assert not defined.hypotheses
        assert defined.conclusion == session.domains.obligation(axiom.statement)


def test_the_square_root_theorem_stops_where_lambda_is_optimised(library):
    (problem,) = library["square_root_bound_as_printed"].problems
    lines = (LIBRARY / "pitfalls/late_choices.proof").read_text(encoding="utf-8").split("\n")
    assert problem.source == lines[problem.line - 1].strip() == "choose lambda = sqrt(8*n*(KL(Q, P) + log(1/delta)))"
    fixed = re.match(r"lambda was fixed on line (\d+), before the sample S was drawn", problem.message)
    assert lines[int(fixed[1]) - 1].strip() == "fix lambda > 0"
    assert "depends on Q" in problem.message
    assert {"square_root_bound_budget", "square_root_bound_grid"} <= set(re.findall(r"`(\w+)`", problem.message))


def test_the_square_root_counterexample(library):
    witness = library["square_root_bound_as_printed"].witness
    assert (witness.failure_probability, witness.allowed_probability) == ("1", "0.99")
    assert [(f.values["Q"], f.left, f.right) for f in witness.failures] == [
        ("dist{h1: 1/3, h2: 2/3}", "1/12", "0.0708884"),
        ("dist{h1: 1}", "0.75", "0.744534"),
    ]


@pytest.mark.parametrize(
    ("file", "old", "new", "name"),
    [
        ("classification/linear", "lambda/(8*n)\nproof", "lambda/(9*n)\nproof", "linear_bound"),
        ("classification/linear", "(KL(Q, P) + log(1/delta))/lambda", "log(1/delta)/lambda", "linear_bound"),
        ("classification/linear", "0 < delta < 1", "0 <= delta < 1", "linear_bound"),
        ("foundations/concentration", "^2/8", "^2/9", "hoeffding_lemma"),
        ("foundations/concentration", "0 <= X(x) <= 1", "0 <= X(x) <= 2", "hoeffding_lemma"),
        ("foundations/probability", "  assume for all x in P: X(x) >= 0\n", "", "markov"),
        ("classification/votes", "2*", "1.9*", "multiclass_vote_factor_two"),
        ("localization/regions", "log(k/delta)", "log(1/delta)", "region_union_bound"),
        ("localization/regions", "+ log(1/P(A))", "+ log(P(A))", "conditioned_kl"),
        ("localization/square_root", "KL(Q, P) <= C", "KL(Q, P) <= 2*C", "square_root_bound_budget"),
    ],
)
def test_a_proof_does_not_survive_a_wrong_statement(check, file, old, new, name):
    text = (LIBRARY / f"{file}.proof").read_text(encoding="utf-8")
    assert old in text
    assert check(text.replace(old, new))[name].statement == "undecided"


def test_a_copy_of_a_library_proof_passes_under_other_names(check):
    text = (LIBRARY / "classification/linear.proof").read_text(encoding="utf-8")
    renamed = (
        text.replace("linear_bound", "mine").replace("lambda", "eta").replace("delta", "alpha").replace("Q", "rho")
    )
    assert check(renamed)["mine"].statement == "proved"
