"""Grades one answer against the certified value."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..arguments import BUDGET, ArgumentError
from ..function import Function


class Fault(NamedTuple):
    kind: str
    is_gross: bool
    error: float  # relative to the true value


@dataclass(frozen=True)
class Grader:
    """`noise` is the absolute error that rounding makes in a sum of terms of size 1, such as a kl."""

    function: Function
    tolerance: float
    noise: float

    def grade(self, arguments: Mapping[str, Any], got: list[float]) -> Fault | None:
        """The worst fault among the entries of the answer."""
        truths = self.function.floats(arguments.values())
        faults = [fault for x, truth in zip(got, truths, strict=True) if (fault := self._entry(arguments, x, *truth))]
        return max(faults, key=lambda fault: (fault.is_gross, fault.error), default=None)

    def _entry(self, arguments: Mapping[str, Any], got: float, below: float, above: float) -> Fault | None:
        function, side = self.function, self.function.safe_side
        if math.isnan(got):
            return Fault("nan", True, math.inf)
        best = {"up": [above], "down": [below], "none": [below, above]}[side]
        if got in best:
            return None
        is_loose = got > above if side == "up" else side == "down" and got < below
        distance = min(abs(got - end) for end in best)
        size = max(abs(below), abs(above))
        error = distance / size if 0 < size < math.inf else math.inf
        # No rounding excuses a negative divergence: its square root is NaN.
        is_excused = (is_loose or got >= function.least or side == "down") and math.isfinite(distance)
        if got == 1 < below and function.bounds_a_risk:
            return Fault("unsafe", False, error)  # a risk is at most 1, so clipping there is only a convention
        is_slight = error <= self.tolerance or (is_excused and distance <= self._slack(arguments, above))
        return Fault("loose" if is_loose else "unsafe", not is_slight, error)

    def _slack(self, arguments: Mapping[str, Any], true: float) -> float:
        """The noise itself, and what it does to the result when it is added to the divergence."""
        budget = next((name for name, allowed in self.function.arguments.items() if allowed is BUDGET), None)
        if budget is None or not self.noise:
            return self.noise
        try:
            moved = {**arguments, budget: arguments[budget] + self.noise * arguments.get("n", 1)}
            return self.noise + abs(self.function.floats(moved.values())[0][1] - true)
        except ArgumentError:
            return self.noise
