"""Where the order of a sample does not matter, its `type` (how often each point occurs) can stand for it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from flint import fmpz

from ..kernel import symbols as s
from ..kernel.rules import Definition
from ..kernel.terms import Kind, Term, abstract, apply, variable
from ..logic.formulas import open_binder, replace_part, unfolded


@lru_cache(maxsize=4096)
def over_points(term: Term) -> tuple[Term, Term] | None:
    """S and g, if the term is the sum or the product of `g(S(i))` and mentions i in no other way."""
    if term.head not in (s.SUM, s.PROD):
        return None
    index, body = open_binder(term.args[1])
    for sample in [free for free in term.free if free.type.is_function and free.type.args[0] == index.type]:
        point = variable("z", sample.type.args[1])
        inner = replace_part(body, apply(sample, index), point)
        if index not in inner.free:
            return sample, abstract(point, inner)
    return None


@lru_cache(maxsize=4096)
def is_symmetric(function: Term, size: Term) -> bool:
    """Whether a function of a sample reads it only through sums and products over all its `size` points."""
    sample, body = open_binder(function)

    @cache
    def holds(term: Term) -> bool:
        if sample not in term.free or term == sample:
            return term != sample
        if term.kind is Kind.LAMBDA:
            return holds(open_binder(term)[1])
        if isinstance(term.head, Definition):
            domain = term.head.domain
            return holds(unfolded(term)) and (domain is None or holds(term.head.at(domain, term.args)))
        if (found := over_points(term)) and found[0] == sample and term.args[0] == size:
            return holds(found[1])
        return all(map(holds, term.args))

    return holds(body)


def count_types(size: int, points: int) -> int:
    return math.comb(size + points - 1, points - 1)


def types(size: int, points: int) -> Iterator[tuple[int, ...]]:
    """Every way of sharing `size` draws among the points."""
    if points == 1 or not size:
        yield (size, *[0] * (points - 1))
        return
    for first in range(size, -1, -1):
        for rest in types(size - first, points - 1):
            yield (first, *rest)


def orders(counts: Sequence[int]) -> fmpz:
    """How many samples have this type."""
    total, drawn = fmpz(1), 0
    for count in counts:
        drawn += count
        total *= fmpz.bin_uiui(drawn, count)
    return total
