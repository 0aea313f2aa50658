import itertools
import math
from fractions import Fraction

import pytest

import pbverify
from pbverify import InputError, Search
from pbverify.numerics.binomial import interval
from pbverify.search import coverage

LOSSES = {"a": (0, 1, 1), "b": (1, 0, 0.5), "c": (0.5, 0.5, 0)}
DATA, PRIOR = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)), (0.5, 0.25, 0.25)
WORLD = """type H = {a, b, c}
type Z = {x, y, z}
let D = dist{x: 1/2, y: 1/3, z: 1/6}
let loss = {a: {x: 0, y: 1, z: 1}, b: {x: 1, y: 0, z: 0.5}, c: {x: 0.5, y: 0.5, z: 0}}
let P = dist{a: 0.5, b: 0.25, c: 0.25}
let n = 7
let delta = 0.8
let lambda = 3
"""


@pytest.fixture
def measure(tmp_path):
    def run(name, world=WORLD, claim=None, **options):
        (tmp_path / "world").write_text(world)
        (tmp_path / "claim.proof").write_text((claim or "").replace("; ", "\n"))
        return pbverify.coverage(name, tmp_path / "world", *[tmp_path / "claim.proof"] * bool(claim), **options)

    return run


def by_brute_force(posteriors=None):
    """Over all samples. The worst posterior of the linear bound is known in closed form."""
    total = Fraction(0)
    for sample in itertools.product(range(3), repeat=7):
        gaps = [sum(p * x for p, x in zip(DATA, row)) - sum(row[z] for z in sample) / 7 for row in LOSSES.values()]  # noqa: B905
        terms = [p * math.exp(3 * gap) for p, gap in zip(PRIOR, gaps, strict=True)]
        if math.log((posteriors or sum)(terms)) > math.log(1 / 0.8) + 9 / 56:
            total += math.prod(DATA[z] for z in sample)
    return total


def test_the_figure_is_exact_and_comes_from_the_worst_posterior(measure):
    found = measure("linear_bound")
    assert (found.kind, found.statement, found.total) == ("exact", "undecided", 36)
    assert Fraction(found.failure_probability) == by_brute_force() > by_brute_force(max)


def test_a_claim_that_cannot_be_settled_gives_a_lower_bound(measure):
    claim = (
        "use learning; theorem t; fix P; with probability 0.9 over S, for all Q << P: R(Q)^2 <= Rhat(Q, S)^2 + KL(Q, P)"
    )
    found = measure("t", claim=claim)
    assert found.kind == "lower-bound"
    assert 0 < Fraction(found.failure_probability) <= Fraction(found.upper)


def test_refinement_finds_a_posterior_that_is_no_tilt(measure):
    claim = "use learning; theorem t; fix P, h1, h2; with probability 0.9 over S, for all Q << P: "
    claim += "(Q(h1) - 0.1)^2 + (Q(h2) - 0.6)^2 > 0.002"
    assert measure("t", WORLD + "let h1 = a\nlet h2 = b", claim).failure_probability == "1"


def test_a_large_world_is_screened_and_its_heaviest_failures_confirmed(measure, monkeypatch):
    exact = Fraction(measure("linear_bound").failure_probability)
    monkeypatch.setattr(coverage, "MOST_CONFIRMED", 3)
    monkeypatch.setattr(coverage, "_TASK", 10)
    found = measure("linear_bound", search=Search(jobs=2))
    assert (found.kind, found.failing) == ("lower-bound", 3)
    assert Fraction(found.lower) < exact
    assert float(found.estimate) == pytest.approx(float(exact), rel=1e-5)


def test_simulation_is_seeded_and_only_evidence(measure):
    found = measure("linear_bound", simulate=5000)
    assert (found.kind, found.confidence) == ("simulated", "0.99")
    assert Fraction(found.lower) < by_brute_force() < Fraction(found.upper)
    assert found == measure("linear_bound", simulate=5000) != measure("linear_bound", simulate=5000, search=Search(1))
    false = "use learning; theorem t; fix P; with probability 0.9 over S, R(P) <= Rhat(P, S)"
    assert measure("t", claim=false).statement == "refuted"
    simulated = measure("t", WORLD.replace("n = 7", "n = 100000"), false)
    assert (simulated.kind, simulated.exceeds, simulated.statement) == ("simulated", True, "undecided")


def test_an_event_that_reads_the_order_of_the_sample(measure):
    claim = "use learning; theorem t; fix D : Dist(Z); with probability 0.9 over S ~ D^3, S(0) != S(2)"
    assert Fraction(measure("t", claim=claim).failure_probability) == sum(p * p for p in DATA)


def test_a_world_that_breaks_a_hypothesis_refutes_nothing(measure):
    claim = "use learning; theorem t; fix delta; assume for all t: t^2 >= 0; assume delta > {}; "
    claim += "with probability 0.9 over S, false"
    assert measure("t", claim=claim.format(0)).statement == "undecided"
    with pytest.raises(InputError, match="`delta > 1` is false"):
        measure("t", claim=claim.format(1))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("let n = 7\n", "", "needs a `let` for `n`"), ("n = 7", f"n = {10**24}", "too large to simulate")],
)
def test_a_bad_world_is_bad_input(measure, old, new, cause):
    with pytest.raises(InputError, match=cause):
        measure("linear_bound", WORLD.replace(old, new))


@pytest.mark.parametrize(
    ("successes", "trials", "ends"), [(0, 10, (0, 0.308497)), (5, 20, (0.086571, 0.491046)), (10, 10, (0.691503, 1))]
)
def test_the_binomial_interval(successes, trials, ends):
    assert tuple(map(float, interval(successes, trials, Fraction(1, 20)))) == pytest.approx(ends, abs=1e-6)
