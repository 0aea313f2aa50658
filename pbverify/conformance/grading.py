"""Grades one answer against the certified value."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..base.source import InputError
from ..base.verdicts import FaultKind
from ..values.arguments import BUDGET, ArgumentError
from ..values.function import Function

# SciPy's `brentq` stops within 2e-12 by default, and a bound multiplies an inverse by up to 4.
_SOLVER = 1e-11
_IS_SOLVED_FOR = re.compile(r"kl_upper|kl_lower|^the (largest|smallest) p")


class Fault(NamedTuple):
    kind: FaultKind
    is_gross: bool
    error: float = math.inf  # relative to the true value
    size: float = math.inf  # absolute, or relative where the true value is above 1


@dataclass(frozen=True)
class Grader:
    """`noise` is the absolute error that rounding makes in a sum of terms of size 1, such as a kl.

    `solver` is the absolute error that a root finder may leave, in a function that needs one.
    """

    function: Function
    tolerance: float
    noise: float
    solver: float

    def grade(self, arguments: Mapping[str, Any], got: list[float]) -> Fault | None:
        """The worst fault among the entries of the answer."""
        truths = self.function.floats(arguments.values())
        faults = [fault for x, truth in zip(got, truths, strict=True) if (fault := self._entry(arguments, x, *truth))]
        return max(faults, key=lambda fault: (fault.is_gross, fault.size), default=None)

    def _entry(self, arguments: Mapping[str, Any], got: float, below: float, above: float) -> Fault | None:
        function, side = self.function, self.function.safe_side
        if math.isnan(got):
            return Fault("nan", True)
        best = {"up": [above], "down": [below], "none": [below, above]}[side]
        if got in best:
            return None
        is_loose = got > above if side == "up" else side == "down" and got < below
        distance = min(abs(got - end) for end in best)
        size = max(abs(below), abs(above))
        error = distance / size if 0 < size < math.inf else math.inf
        off_by = distance / max(size, 1) if size < math.inf else math.inf
        # No rounding excuses a negative divergence: its square root is NaN.
        is_excused = (is_loose or got >= function.least or side == "down") and math.isfinite(distance)
        if got == 1 < below and function.bounds_a_risk:
            return Fault("unsafe", False, error, 0)  # a risk is at most 1, so clipping there is only a convention
        is_slight = error <= self.tolerance or (is_excused and distance <= self.solver + self._slack(arguments, above))
        return Fault("loose" if is_loose else "unsafe", not is_slight, error, off_by)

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


def make_grader(function: Function, tolerance: float | None, strict: bool = False, float32: bool = False) -> Grader:
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise InputError(f"{tolerance} is not a relative error, such as 1e-9", "--tolerance")
    usual, noise = (1e-5, 2**-21) if float32 else (1e-9, 2**-50)
    solver = _SOLVER if _IS_SOLVED_FOR.search(function.formula) and not strict else 0
    return Grader(function, usual if tolerance is None else tolerance, 0 if strict else noise, solver)
