"""The evaluator's short cuts: types of sample, classes of coins, and all posteriors at once."""

from fractions import Fraction

import pytest

from pbverify import InputError

COIN = "type T = {a, b}; let D = dist{a: 1/3, b: 2/3}; let f = {a: 2, b: 5}"


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("sum[i < 4](f(S(i)))^2", "264"),
        ("prod[i < 4](f(S(i)))", "256"),
        ("sum[i < 4](sum[j < 4](if S(i) = S(j) then 1 else 0))", "4 + 12*5/9"),
        ("sum[i < 3](f(S(i)))", "12"),  # each of these depends on the order
        ("sum[i < 4](i*f(S(i)))", "24"),
        ("f(S(0))*sum[i < 4](f(S(i)))", "66"),
        ("sum[i < 4](f(S(i))*f(S(0)))", "66"),
        ("E[U ~ D^4](sum[i < 4](f(S(i))*f(U(i))))", "64"),
    ],
)
def test_an_expectation_over_samples_is_right(check, term, value):
    text = f"example e; {COIN}; holds E[S ~ D^4]({term}) = {value}"
    assert check(text.replace("; ", "\n")).ok


def coins(last, event, count):
    claim = f"use learning; theorem t; fix P; with probability 1/2 over S, Rhat(P, S) >= -1 and ({event})"
    return last(f"{claim}; witness t; coins {count} with bias 1/2; let n = 10")


def test_independent_coins_add_up_as_they_should(last):
    assert coins(last, "for all h: Rhat(h, S) > 0", 709).statement == "undecided"
    witness = coins(last, "for all h: Rhat(h, S) > 0", 710).witness
    assert float(Fraction(witness.failure_probability)) == pytest.approx(1 - (1 - 2**-10) ** 710, rel=1e-12)


@pytest.mark.parametrize(
    "event",
    [
        "exists h: Rhat(h, S) > 0",
        "Rhat(P, S) > 0.1",
        "S(0) != S(1)",
        "Pr[h ~ P](Pr[h2 ~ P](h = h2) > 1/2) < 1/2",
        "for all h: P(h) < 1/2",
        "D(S(0)) < 1/4",
        "exists A : Set(H): 1/3 < P(A) < 2/3",
    ],
)
def test_a_class_is_not_taken_for_one_member(last, event):
    assert coins(last, event, "1e6").statement == "undecided"


@pytest.mark.parametrize(
    ("claim", "line", "cause"),
    [
        ("fix h; with probability 1/2 over S, R(h) > 0", "coins 2 with bias 1/2", "whose parameters are"),
        ("fix P; R(P) > 0", "coins 2 with bias 1/2", "with probability"),
        ("fix P; with probability 1/2 over S, R(P) > 0", "coins 1 with bias 1/2", "from 2 on"),
        ("fix P; with probability 1/2 over S, R(P) > 0", "coins 2 with bias 1", "between 0 and 1"),
        ("fix P; with probability 1/2 over S, R(P) > 0", "coins 2 with bias 1/2; type H = {a}", "only `let` lines"),
    ],
)
def test_coins_need_a_claim_that_treats_all_hypotheses_alike(last, claim, line, cause):
    with pytest.raises(InputError, match=cause):
        last(f"use learning; theorem t; {claim}; witness t; {line}; let n = 1")


@pytest.mark.parametrize(
    ("claim", "edge"),
    [
        ("E(Q, f) <= KL(Q, P) + c", 0.620115),  # log((1 + e)/2)
        ("E(Q, f) <= sqrt(KL(Q, P) + c)", 0.452166),
        ("KL(Q, P) <= 0.1 implies E(Q, f) <= c", 0.719795),
    ],
)
def test_a_hypothesis_on_all_posteriors_is_confirmed_only_where_it_is_true(last, claim, edge):
    text = f"theorem t; fix P : Dist(T), f : T -> Real, c; assume for all Q << P: {claim}; false; witness t; "
    text += "type T = {a, b}; let P = uniform{a, b}; let f = {a: 0, b: 1}; let c = "
    assert last(f"{text}{edge + 0.02}").statement == "refuted"
    assert last(f"{text}{edge - 1e-4}").statement == "undecided"
