import pytest

from pbverify import InputError
from pbverify.language.module import LIBRARY

PITFALLS = (LIBRARY / "pitfalls/late_choices.proof").read_text(encoding="utf-8")
SQUARE_ROOT = PITFALLS[: PITFALLS.index("theorem data_dependent_prior")]
SQUARE_ROOT = SQUARE_ROOT[: SQUARE_ROOT.index("  expect")] + SQUARE_ROOT[SQUARE_ROOT.index("witness ") :]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("delta = 99/100", "delta = 1/20"),
        ("delta = 99/100", "delta = 2"),
        ("n = 1\n  let", "n = 0\n  let"),
        ("z2: 1}, h2", "z2: 5}, h2"),
        ("  try Q = if S(0) = z1 then point(h1) else P\n", ""),
        ("S(0)", "S(1)"),
    ],
)
def test_a_spoiled_witness_refutes_nothing(check, old, new):
    assert check(SQUARE_ROOT).results[0].statement == "refuted"
    assert old in SQUARE_ROOT
    (result,) = check(SQUARE_ROOT.replace(old, new)).results
    assert (result.statement, [problem.code for problem in result.problems]) == ("undecided", ["witness"])


@pytest.mark.parametrize(
    ("statement", "value"),
    [
        ("fix x; log(exp(x)) < x", "1"),  # equal values: Arb can neither confirm nor deny
        ("fix x; log(exp(x)) = x", "1"),
        ("fix x; sqrt(x)^2 <= x", "2"),
        ("fix x; 1/x > 0", "0"),
        ("fix x; exists y: y > x", "1000"),  # trying values cannot falsify an `exists`
        ("fix x; not for all y: y < x", "1000"),
        ("fix x; assume for all y: y < x; false", "1000"),  # nor verify a `for all`
        ("fix x; (if for all y: y < x then 0 else 1) = 1", "1000"),
        ("fix x; Pr[u ~ point(x)](for all y: y < u) <= 0", "1000"),
        ("fix x; exists i: i > x", "1000"),
        ("fix x; exists i <= x: i = x", "3"),
        ("fix x; E[S ~ point(x)^1](S(1)) = 7", "3"),
    ],
)
def test_what_is_not_certainly_false_is_not_refuted(last, statement, value):
    result = last(f"theorem t; {statement}; witness t; let x = {value}")
    assert (result.statement, result.witness) == ("undecided", None)


def test_a_posterior_outside_the_prior_does_not_count(last):
    result = last(
        "theorem t; fix P : Dist(T); for all Q << P: KL(Q, P) <= 0; witness t; type T = {a, b}; let P = point(a)"
    )
    assert result.statement == "undecided"


def test_a_tiny_probability_is_compared_exactly(last):
    text = (
        "theorem t; fix P : Dist(T), bad : T, delta : Real; with probability 1 - delta over x ~ P, "
        "for all y: x != bad or y > 9; witness t; type T = {a, b}; let P = dist{a: 2e-60, b: 1 - 2e-60}; let bad = a"
    )
    assert last(f"{text}; let delta = 1e-60").statement == "refuted"
    assert last(f"{text}; let delta = 2e-60").statement == "undecided"


def test_a_witness_can_refute_a_users_axiom(last):
    assert last("axiom a; fix x; x > 0; witness a; let x = 0").statement == "refuted"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("type T = {a, b}; let P = dist{a: 1/2, b: 1/3}; let f(x) = 1; let k = 1", "add up to 5/6"),
        ("type T = {a, b}; let P = dist{a: 2, b: -1}; let f(x) = 1; let k = 1", "negative"),
        ("type T = {a, b}; let P = point(a); let f = {a: 1}; let k = 1", "no entry for b"),
        ("type T = {a, b}; let P = point(a); let f = {a: 1, a: 2, b: 1}; let k = 1", "twice"),
        ("type T = {a, a}", "listed twice"),
        ("type T = {a}; let P = point(a); let f(x) = 1", "needs a `let` for `k`"),
        ("type T = {a}; let P = point(a); let f(x) = 1; let k : Real = -1", "has type Real here, but Nat"),
        ("type T = {a}; let P = point(a); let f(x) = 1; let k(x) = 1", "but Nat"),
        ("let k = 1", "needs the elements of T"),
    ],
)
def test_a_malformed_world_is_bad_input(last, lines, cause):
    with pytest.raises(InputError, match=cause):
        last(f"theorem t; fix P : Dist(T), f : T -> Real, k : Nat; E[x ~ P](f(x)) <= k; witness t; {lines}")


def test_a_guard_on_a_mass_need_not_be_about_the_bound_variable(last):
    statement = "theorem t; fix P : Dist(T), a : T; for all x: a in P implies x > 0"
    assert last(statement, search=True).statement == "refuted"
