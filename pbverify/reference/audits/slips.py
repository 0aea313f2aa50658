"""The usual slips. One that fits a row is a possibility, and never a finding about what its authors did."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from fractions import Fraction

from ...language.printer import show_number
from ...numerics.decimals import Bounds
from ..arguments import ArgumentError
from ..function import Function
from ..values import function as find_function
from .ranges import Box, Row, complement, exactly, scaled, value_range

_SHARES = [Fraction(k, 10) for k in range(1, 10)] + [Fraction(k, 4) for k in (1, 3)] + [Fraction(k, 3) for k in (1, 2)]
_DELTAS = [Fraction(text) for text in ("0.1", "0.05", "0.035", "0.025", "0.01", "0.005", "0.001")]
_DRAWS = (1000, 10_000, 100_000, 150_000)
_LOOK_ALIKES = ("seeger", "seeger_xi", "mcallester", "quadratic", "relaxed_kl")

Slip = tuple[str, str, Function, Box, Bounds]  # its kind, a detail, and the row as that slip would have had it


def explanations(function: Function, row: Row, sizes: Collection[Fraction], is_per_example: bool) -> list[str]:
    """`sizes` are the values of n elsewhere in the table."""
    fitting: dict[str, list[str]] = {}
    for kind, detail, other, box, reported in _slips(function, row, sizes, is_per_example):
        try:
            true = value_range(other, box)
        except ArgumentError:
            continue
        if true.lower <= reported.upper and reported.lower <= true.upper:
            fitting.setdefault(kind, []).append(detail)
    return [f"{kind}: {' or '.join(dict.fromkeys(details))}" for kind, details in fitting.items()]


def _slips(function: Function, row: Row, sizes: Collection[Fraction], is_per_example: bool) -> Iterator[Slip]:
    box, reported = row

    def changed(kind: str, detail: str, **changes: Bounds) -> Slip:
        return kind, detail, function, {**box, **changes}, reported

    n = box["n"].lower if "n" in box else None
    if n:
        others = {*sizes, *[n * share for share in _SHARES], *[n / share for share in _SHARES]}
        for other in sorted(size for size in others if size.denominator == 1 and size != n):
            same_column = {"kl": scaled(box["kl"], other / n)} if is_per_example else {}
            yield changed("another n", f"n = {other}", n=exactly(other), **same_column)
    if "delta" in box:
        delta = box["delta"].lower
        for other in sorted({*_DELTAS, delta / 2, 2 * delta} - {delta}):
            yield changed("another delta", f"delta = {show_number(other)}", delta=exactly(other))
    if "kl" in box:
        kl, log_two = box["kl"], Fraction(math.log(2))
        if n:
            yield changed("KL/n for KL", "the column holds KL/n", kl=scaled(kl, n))
            yield changed("KL/n for KL", "KL was divided by n once more", kl=scaled(kl, 1 / n))
        yield changed("bits for nats", "the KL is printed in bits", kl=scaled(kl, log_two))
        yield changed("bits for nats", "the KL went into the bound in bits", kl=scaled(kl, 1 / log_two))
        yield changed("a factor 2", "the KL was doubled", kl=scaled(kl, 2))
        yield changed("a factor 2", "the KL was halved", kl=scaled(kl, Fraction(1, 2)))
        if n and "log(2*sqrt(n)/delta)" in function.formula:
            paid = Fraction(math.log(4 * n) / 2) / (2 if "2*kl" in function.formula else 1)
            yield changed("no 2*sqrt(n)", "only log(1/delta) was paid", kl=Bounds(kl.lower - paid, kl.upper - paid))
    yield "a factor 2", "the bound was doubled, as for a vote", function, box, scaled(reported, Fraction(1, 2))
    yield "a factor 2", "the bound was halved", function, box, scaled(reported, 2)
    yield "accuracy for error", "the reported value is an accuracy", function, box, complement(reported)
    if "risk" in box:
        flipped = {**box, "risk": complement(box["risk"])}
        yield "accuracy for error", "the risk is an accuracy", function, flipped, reported
        yield "accuracy for error", "both are accuracies", function, flipped, complement(reported)
    half = (reported.upper - reported.lower) / 2
    yield "rounding", "it was rounded up", function, box, Bounds(reported.lower - half, reported.lower + half)
    yield "rounding", "it was cut short", function, box, Bounds(reported.upper - half, reported.upper + half)
    yield from _other_bounds(function, row)


def _other_bounds(function: Function, row: Row) -> Iterator[Slip]:
    box, reported = row
    if function.name == "monte_carlo":
        yield "a missing Monte Carlo step", "the sampled risk was taken as exact", find_function("seeger"), *row
    if function.name in _LOOK_ALIKES:
        yield from (("another bound", f"`{name}`", find_function(name), *row) for name in _LOOK_ALIKES)
    if "risk" in box and function.name != "monte_carlo":
        for draws in sorted({*_DRAWS, *box.get("n", ())}):
            sampled = {"risk": box["risk"], "delta": exactly(Fraction(1, 100)), "m": exactly(draws)}
            low, high = value_range(find_function("chernoff"), sampled)
            corrected = {**box, "risk": Bounds(max(low, Fraction(0)), min(high, Fraction(1)))}
            kind = "a Monte Carlo step at delta' = 0.01 that the table is missing"
            yield kind, f"m = {draws}", function, corrected, reported
