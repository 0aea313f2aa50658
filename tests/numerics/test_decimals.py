from fractions import Fraction

import pytest

from pbverify.numerics.decimals import Bounds, judge, to_decimal


@pytest.mark.parametrize(
    ("printed", "value", "rounding", "verdict"),
    [
        ("1.7402", "1.74024995", "nearest", "correct"),
        ("1.7403", "1.74024995", "nearest", "misrounded"),
        ("1.7401", "1.74024995", "nearest", "misrounded"),
        ("1.7404", "1.74024995", "nearest", "wrong"),
        ("0.179", "0.178156", "up", "correct"),
        ("0.178", "0.178156", "up", "misrounded"),
        ("0.179", "0.178156", "nearest", "misrounded"),
        ("0.178", "0.1789", "down", "correct"),
        ("0.25", "0.25", "up", "correct"),
        ("0.2", "0.25", "nearest", "correct"),
        ("0.3", "0.25", "nearest", "correct"),
        ("0.10", "0.104", "nearest", "correct"),
        ("0.100", "0.104", "nearest", "wrong"),
        ("-0.6931", "-0.693147", "nearest", "correct"),
        ("-0.6931", "-0.693147", "down", "misrounded"),
        ("1.2e-5", "0.0000123", "nearest", "correct"),
    ],
)
def test_figures_are_judged_at_their_last_place(printed, value, rounding, verdict):
    assert judge(printed, Bounds(Fraction(value), Fraction(value)), rounding) == verdict


def test_an_enclosure_across_a_boundary_gives_no_verdict():
    assert judge("0.2", Bounds(Fraction("0.249"), Fraction("0.251")), "nearest") is None
    assert judge("0.2", Bounds(Fraction(-5), Fraction(5)), "nearest") is None


def test_decimals_are_rounded_in_the_direction_asked():
    assert [to_decimal(Fraction(2, 3), 3, way) for way in ("down", "up")] == ["0.666", "0.667"]
    assert [to_decimal(Fraction(-2, 3), 3, way) for way in ("down", "up")] == ["-0.667", "-0.666"]
