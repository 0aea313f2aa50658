"""Assertions and Hypothesis strategies for the tests of other implementations."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st

from .conformance.conform import conform
from .conformance.findings import Conformance
from .conformance.grading import make_grader
from .conformance.vectors.inputs import is_valid
from .values.arguments import BUDGET, CONFIDENCE, MASS, POSITIVE, PROBABILITY, SIZE, Range
from .values.registry import function as _find_function

__all__ = [
    "assert_conforms",
    "assert_matches",
    "budgets",
    "deltas",
    "distributions",
    "inputs",
    "probabilities",
    "sample_sizes",
]


def assert_conforms(name: str, target: str | Callable[..., Any] | None = None, **options: Any) -> Conformance:
    """Fails on any gross finding over the vectors of `name`. The options are those of `pbverify.conform`."""
    __tracebackhide__ = True
    found = conform(name, target, **options)
    if not found.ok:
        raise AssertionError(str(found))
    return found


def assert_matches(name: str, got: Any, *args: Any, tolerance: float | None = None, safe: bool = False) -> None:
    """Fails if `got` is grossly off the value of `name` at `args`; with `safe`, also if it is unsafe at all."""
    __tracebackhide__ = True
    function = _find_function(name)
    expected = function(*args, digits=18)
    entries = [float(x) for x in got] if function.gives_list else [float(got)]
    fault = make_grader(function, tolerance).grade(dict(zip(function.arguments, args, strict=True)), entries)
    if fault and (fault.is_gross or (safe and fault.kind == "unsafe")):
        raise AssertionError(f"{name}{args} is {expected}, so {got} is {fault.kind}")


def probabilities() -> st.SearchStrategy[float]:
    """Floats in [0, 1], with both ends and their neighbourhoods."""
    tiny = st.floats(-30, 0).map(lambda power: 10.0**power)
    return st.one_of(st.floats(1e-3, 1), st.sampled_from([0.0, 1.0]), tiny, tiny.map(lambda x: 1 - x))


def budgets() -> st.SearchStrategy[float]:
    """Divergences: 0, infinity, and every size between."""
    return st.one_of(st.floats(-20, 6).map(lambda power: 10.0**power), st.sampled_from([0.0, math.inf]))


def sample_sizes(most: int = 10**12) -> st.SearchStrategy[int]:
    return st.one_of(st.integers(1, min(most, 1000)), st.integers(1, most))


def deltas() -> st.SearchStrategy[float]:
    return st.one_of(st.floats(1e-3, 0.999), st.floats(-300, -3).map(lambda power: 10.0**power))


def distributions(size: int) -> st.SearchStrategy[list[float]]:
    """Masses that add up to exactly 1. Some are tiny, and some 0."""
    cuts = st.lists(st.integers(0, 2**52), min_size=size - 1, max_size=size - 1).map(sorted)
    return cuts.map(lambda at: [(b - a) / 2**52 for a, b in zip([0, *at], [*at, 2**52], strict=True)])


@st.composite
def inputs(draw: st.DrawFn, name: str) -> tuple[Any, ...]:
    """The arguments of `name`, in order, such that its hypotheses hold."""
    function, size = _find_function(name), draw(st.integers(1, 6))
    if list(function.arguments)[:2] == ["k", "n"]:
        n = draw(sample_sizes())
        return draw(st.integers(0, n)), n, draw(deltas())
    drawn = st.tuples(*[_strategy(allowed, size) for allowed in function.arguments.values()])
    return draw(drawn.filter(lambda values: is_valid(function, values)))


def _strategy(allowed: Range, size: int) -> st.SearchStrategy[Any]:
    if allowed.adds_to_one:
        return distributions(size)
    if allowed.many:
        entries = st.integers(0, 1) if allowed.whole else st.floats(1e-3 if allowed.low == 0 else -100, 100)
        return st.lists(entries, min_size=size, max_size=size)
    usual = {PROBABILITY: probabilities(), BUDGET: budgets(), SIZE: sample_sizes(), CONFIDENCE: deltas()}
    return usual.get(allowed, st.floats(1e-6, 1) if allowed in (MASS, POSITIVE) else _parameters())


def _parameters() -> st.SearchStrategy[float]:
    return st.one_of(st.floats(0.01, 0.49), st.floats(0.01, 1000))
