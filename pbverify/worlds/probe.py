"""A quick look for numbers at which a failed step is false."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from ..kernel.terms import Term
from ..kernel.types import NAT, REAL
from ..language.logic import in_order
from .evaluate import Evaluator, Exhausted
from .values import Value, World, show_value

_GRID: dict[object, list[Value]] = {
    REAL: [fmpq(1), fmpq(1, 2), fmpq(2), fmpq(0), fmpq(-1), fmpq(1, 10), fmpq(9, 10), fmpq(10), fmpq(-1, 2), fmpq(-10)],
    NAT: [1, 2, 0, 3, 10],
}
_MAX_POINTS = 3000


def falsifying_numbers(goal: Term, hypotheses: Sequence[Term]) -> dict[str, str] | None:
    """Values that make the hypotheses certainly true and the goal certainly false. Only for numeric variables."""
    variables = in_order(goal.free.union(*[hypothesis.free for hypothesis in hypotheses]))
    if any(found.type not in _GRID for found in variables):
        return None
    evaluator = Evaluator(World())
    width = max(2, int(_MAX_POINTS ** (1 / max(1, len(variables)))))
    with suppress(Exhausted):
        for point in itertools.islice(itertools.product(*[_GRID[v.type][:width] for v in variables]), _MAX_POINTS):
            values = dict(zip(variables, point, strict=True))
            if all(evaluator.truth(h, values) for h in hypotheses) and evaluator.truth(goal, values) is False:
                return {found.name: show_value(value) for found, value in values.items()}
    return None
