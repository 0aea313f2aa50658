import pytest


@pytest.mark.parametrize(
    ("statement", "is_vacuous"),
    [
        ("fix x > 1, x < 0; x = 5", True),
        ("fix x; assume exp(x) < x; x = 5", True),
        ("for all x > 1: x < 0 implies x = 5", True),
        ("fix P, Q << P; assume KL(Q, P) < 0; R(Q) = 5", True),
        (
            "fix P, 0 < delta < 1; with probability 1 - delta over S, for all Q << P: KL(Q, P) < 0 implies R(Q) = 5"
            "; proof; on the event good: by linear_bound[lambda = 1]",
            True,
        ),
        ("fix x > 1; x > 0", False),
        ("fix x; assume x^2 = 2; x^4 = 4", False),
        ("fix x > 1, x < 0; false", False),
    ],
)
def test_contradictory_hypotheses_get_a_warning(last, statement, is_vacuous):
    result = last(f"use linear; theorem t; {statement}; {'proof; ' * ('proof' not in statement)}qed")
    assert (result.statement, any("vacuous" in warning for warning in result.warnings)) == ("proved", is_vacuous)
