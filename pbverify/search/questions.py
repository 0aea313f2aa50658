"""What a search is asked: values that make the hypotheses true and one conclusion false."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from ..kernel import symbols as s
from ..kernel.terms import Term, substitute
from ..kernel.types import REAL
from ..logic import packing
from ..logic.formulas import Assumed, Fixed, close, conjuncts, formulas_of, strip, variables_of
from ..logic.polynomials import collected
from ..screening.points import limits


@dataclass(frozen=True)
class Question:
    parameters: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    conclusion: Term
    inner: tuple[Term, ...] = ()  # those parameters that the claim binds in its conclusion
    solved: tuple[Term, ...] = ()  # `x = value`, for each variable that an equation settles

    @cached_property
    def statement(self) -> Term:
        return close([*map(Fixed, self.parameters), *map(Assumed, self.hypotheses)], self.conclusion)

    def __reduce__(self) -> tuple[Any, ...]:
        groups = (self.parameters, self.hypotheses, (self.conclusion,), self.inner, self.solved)
        return _unpack, (packing.pack(groups),)


@lru_cache(maxsize=16)  # a worker gets the same question with each task
def _unpack(packed: packing.Packed) -> Question:
    parameters, hypotheses, (conclusion,), inner, solved = map(tuple, packing.unpack(packed))
    return Question(parameters, hypotheses, conclusion, inner, solved)


def questions(parameters: Sequence[Term], hypotheses: Sequence[Term], conclusion: Term) -> list[Question]:
    """One for each way in which the conclusion can fail."""
    return [_solve_equations(part) for part in _split(Question(tuple(parameters), tuple(hypotheses), conclusion))]


def _split(question: Question) -> Iterator[Question]:
    premises, rest = strip(question.conclusion)
    bound = tuple(variables_of(premises))
    hypotheses = tuple(
        part for formula in [*question.hypotheses, *formulas_of(premises)] for part in conjuncts(formula)
    )
    question = Question(question.parameters + bound, hypotheses, rest, question.inner + bound)
    if rest.head is not s.AND:
        yield question
    for part in rest.args if rest.head is s.AND else ():
        yield from _split(replace(question, conclusion=part))


def _solve_equations(question: Question) -> Question:
    """No random choice meets an equation, so each one that can be solved for a real takes that real away."""
    for x in [found for found in reversed(question.parameters) if found.type == REAL]:
        for limit in limits(x, question.hypotheses):
            equation = limit.source
            if limit.relation is not s.EQ or limit.slope == s.ZERO:
                continue
            other = [b for a, b in (equation.args, equation.args[::-1]) if a == x and x not in b.free]
            value = other[0] if other else collected(s.DIV(s.NEG(limit.offset), limit.slope))
            rest = Question(
                tuple(found for found in question.parameters if found != x),
                tuple(substitute(formula, {x: value}) for formula in question.hypotheses if formula != equation)
                + ((s.NOT(s.EQ(limit.slope, s.ZERO)),) if limit.slope.free else ()),
                substitute(question.conclusion, {x: value}),
                question.inner,
                (*[substitute(earlier, {x: value}) for earlier in question.solved], s.EQ(x, value)),
            )
            return _solve_equations(rest)
    return question
