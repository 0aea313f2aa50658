"""The usual slips. One that fits a row is a possibility, and never a finding about what its authors did.

A row is tried under a hundred of them, so this works in floating point.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from ..language.printers.text import show_number
from ..values.function import Function
from ..values.registry import function as find_function
from .ranges import Box, estimate_at

Interval = tuple[float, float]
Floats = dict[str, Interval]
Slip = tuple[str, str, Function, Floats, Interval]  # its kind, a detail, and the row as that slip would have had it

_SHARES = [(k, 10) for k in range(1, 10)] + [(1, 4), (3, 4), (1, 3), (2, 3)]
_DELTAS = [Fraction(text) for text in ("0.1", "0.05", "0.035", "0.025", "0.01", "0.005", "0.001")]
_DRAWS = (1000, 10_000, 100_000, 150_000)
_LOOK_ALIKES = ("seeger", "seeger_xi", "mcallester", "quadratic", "relaxed_kl")


class Slips:
    def __init__(self, function: Function, sizes: Sequence[Fraction], is_per_example: bool) -> None:
        """`sizes` are the values of n in the table."""
        self._function, self._sizes, self._is_per_example = function, list(map(int, sizes)), is_per_example

    def explaining(self, exact: Box, slack: Fraction) -> list[str]:
        if any(abs(end) > 1e300 for ends in exact.values() for end in ends):
            return []
        box = {name: (float(low), float(high)) for name, (low, high) in exact.items()}
        reported, margin = box.pop("reported"), float(slack)
        fitting: dict[str, list[str]] = {}
        slips = [
            *self._of_inputs(box, reported, exact),
            *self._of_the_result(box, reported),
            *self._of_bound(box, reported),
        ]
        for kind, detail, function, changed, (least, most) in slips:
            low, high = _range(function, changed)
            if low <= most + margin and least - margin <= high:
                fitting.setdefault(kind, []).append(detail)
        return [f"{kind}: {' or '.join(dict.fromkeys(details))}" for kind, details in fitting.items()]

    def _of_inputs(self, box: Floats, reported: Interval, exact: Box) -> Iterator[Slip]:
        def changed(kind: str, detail: str, **changes: Interval) -> Slip:
            return kind, detail, self._function, box | changes, reported

        n = int(exact["n"].lower) if "n" in box else 0
        if n:
            others = {n * a // b for share in _SHARES for a, b in (share, share[::-1]) if not n * a % b}
            for other in sorted(others.union(self._sizes) - {n}):
                same_column = {"kl": _scaled(box["kl"], other / n)} if self._is_per_example else {}
                yield changed("another n", f"n = {other}", n=(other, other), **same_column)
        if "delta" in box:
            delta = exact["delta"].lower
            for level in sorted(level for level in {*_DELTAS, delta / 2, 2 * delta} - {delta} if level < 1):
                yield changed("another delta", f"delta = {show_number(level)}", delta=(float(level), float(level)))
        if "kl" in box:
            kl, formula = box["kl"], self._function.formula
            if n:
                yield changed("KL/n for KL", "the column holds KL/n", kl=_scaled(kl, n))
                yield changed("KL/n for KL", "KL was divided by n once more", kl=_scaled(kl, 1 / n))
            yield changed("bits for nats", "the KL is printed in bits", kl=_scaled(kl, math.log(2)))
            yield changed("bits for nats", "the KL went into the bound in bits", kl=_scaled(kl, 1 / math.log(2)))
            yield changed("a factor 2", "the KL was doubled", kl=_scaled(kl, 2))
            yield changed("a factor 2", "the KL was halved", kl=_scaled(kl, 0.5))
            if n and "log(2*sqrt(n)/delta)" in formula:
                paid = math.log(4 * n) / 2 / (2 if "2*kl" in formula else 1)
                yield changed("no 2*sqrt(n)", "only log(1/delta) was paid", kl=(kl[0] - paid, kl[1] - paid))

    def _of_the_result(self, box: Floats, reported: Interval) -> Iterator[Slip]:
        function, (low, high) = self._function, reported
        yield "a factor 2", "the bound was doubled, as for a vote", function, box, _scaled(reported, 0.5)
        yield "a factor 2", "the bound was halved", function, box, _scaled(reported, 2)
        yield "accuracy for error", "the reported value is an accuracy", function, box, _complement(reported)
        if "risk" in box:
            flipped = box | {"risk": _complement(box["risk"])}
            yield "accuracy for error", "the risk is an accuracy", function, flipped, reported
            yield "accuracy for error", "both are accuracies", function, flipped, _complement(reported)
        half = (high - low) / 2
        yield "rounding", "it was rounded up", function, box, (low - half, low + half)
        yield "rounding", "it was cut short", function, box, (high - half, high + half)

    def _of_bound(self, box: Floats, reported: Interval) -> Iterator[Slip]:
        name = self._function.name
        if name == "monte_carlo":
            seeger = find_function("seeger")
            yield "a missing Monte Carlo step", "the sampled risk was taken as exact", seeger, box, reported
        if name in _LOOK_ALIKES:
            yield from (("another bound", f"`{other}`", find_function(other), box, reported) for other in _LOOK_ALIKES)
        if "risk" in box and name != "monte_carlo":
            kind = "a Monte Carlo step at delta' = 0.01 that the table is missing"
            for draws in sorted({*_DRAWS, *map(int, box.get("n", ()))}):
                sampled = {"risk": box["risk"], "delta": (0.01, 0.01), "m": (draws, draws)}
                corrected = box | {"risk": _range(find_function("chernoff"), sampled)}
                yield kind, f"m = {draws}", self._function, corrected, reported


def _range(function: Function, box: Floats) -> Interval:
    """Over the corners of the box. It is empty if the function has a value at none of them."""
    corners = product(*[set(box[name]) for name in function.arguments])
    values = [x for corner in corners if not math.isnan(x := estimate_at(function, corner))]
    return min(values, default=math.inf), max(values, default=-math.inf)


def _scaled(x: Interval, factor: float) -> Interval:
    return x[0] * factor, x[1] * factor


def _complement(x: Interval) -> Interval:
    return 1 - x[1], 1 - x[0]
