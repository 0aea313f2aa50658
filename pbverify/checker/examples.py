"""Computes a worked example from its inputs, and judges each figure that was printed for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from ..base.source import InputError, Span
from ..base.verdicts import FigureVerdict, ProblemCode, StatementVerdict
from ..kernel.terms import Term
from ..language.printers.text import show
from ..language.scope import Claim
from ..language.worlds import Example, Quantity
from ..numerics.arithmetic import Arithmetic, MpmathArithmetic, Undefined
from ..numerics.decimals import Bounds, bounds_of, exact_value, judge, to_decimal
from ..worlds.evaluate import Evaluator, Exhausted
from ..worlds.values import Value
from ..worlds.witnesses import evaluator_for, input_value
from .results import Problem

DIGITS = 50
_PRECISIONS = (256, 1024, 8192)
_TOLERANCE = Fraction(1, 10 ** (DIGITS + 5))


@dataclass(frozen=True)
class ReferenceValue:
    """`value` is mpmath's, to 50 digits. `lower` and `upper` are Arb's, rounded outward."""

    example: str
    name: str
    formula: str
    value: str
    lower: str
    upper: str
    exact: str | None  # p/q, if the value is rational and was computed exactly
    through: str | None  # the theorem whose statement gave the formula


@dataclass(frozen=True)
class Figure:
    example: str
    name: str
    file: str
    line: int
    printed: str
    rounding: str
    value: str
    lower: str
    upper: str
    verdict: FigureVerdict  # undecided if it is too close to call or its theorem does not apply
    expected: str | None
    through: str | None
    remarks: tuple[str, ...]

    @property
    def as_expected(self) -> bool:
        return self.verdict == (self.expected or "correct")


@dataclass(frozen=True)
class WorkedExample:
    name: str
    title: str
    file: str
    line: int
    notes: tuple[str, ...]
    holds: tuple[str, ...]  # the formulas that were confirmed
    values: tuple[ReferenceValue, ...]
    figures: tuple[Figure, ...]
    problems: tuple[Problem, ...]
    warnings: tuple[str, ...] = ()


def work_example(example: Example, verdict_on: Callable[[Claim], StatementVerdict]) -> WorkedExample:
    engines = [
        (evaluator_for(example.carriers, Arithmetic(bits)), evaluator_for(example.carriers, MpmathArithmetic(bits)))
        for bits in _PRECISIONS
    ]
    certified = [arb for arb, _ in engines]
    for term, span in example.inputs:
        input_value(certified[0], term, span)
    problems, holds, values, figures = [], [], [], []
    for fact in example.facts:
        if failure := _unconfirmed(fact.term, certified):
            problems.append(Problem.at(fact.span, failure[0], f"this {failure[1]}"))
        else:
            holds.append(fact.text)
    for quantity in example.quantities:
        unmet = list(_unmet_conditions(quantity, certified))
        problems += unmet
        value, bounds, verdict = _compute(example, quantity, engines)
        values.append(replace(value, through=None) if unmet else value)
        if quantity.printed and unmet:
            figure = _figure(quantity, values[-1], bounds, "undecided", verdict_on)
            figures.append(replace(figure, remarks=tuple(problem.message for problem in unmet)))
        elif quantity.printed:
            figures.append(_figure(quantity, value, bounds, verdict, verdict_on))
    return WorkedExample(
        example.name, example.title, example.span.source.name, example.span.line, example.notes,
        tuple(holds), tuple(values), tuple(figures), tuple(problems), example.warnings,
    )  # fmt: skip


def _unmet_conditions(quantity: Quantity, evaluators: list[Evaluator]) -> Iterator[Problem]:
    for condition in quantity.conditions:
        if (failure := _unconfirmed(condition, evaluators)) and quantity.through:
            message = f"`{quantity.through.name}` needs `{show(condition)}`, which {failure[1]}"
            yield Problem.at(quantity.span, failure[0], message)


def _unconfirmed(formula: Term, evaluators: list[Evaluator]) -> tuple[ProblemCode, str] | None:
    """A problem code and the words for it, unless the formula is certainly true."""
    for evaluator in evaluators:
        try:
            truth = evaluator.truth(formula, {})
        except Exhausted:
            break
        if truth is not None:
            return None if truth else ("false-step", "is false in this example")
    return "unproved", "cannot be confirmed in this example"


def _number(evaluator: Evaluator, term: Term, span: Span) -> Value:
    with evaluator.arithmetic.working():
        return evaluator.operations.plain(input_value(evaluator, term, span))


def _compute(
    example: Example, quantity: Quantity, engines: list[tuple[Evaluator, Evaluator]]
) -> tuple[ReferenceValue, Bounds, FigureVerdict]:
    for engine in engines:
        arb, mp = engine
        try:
            bounds = bounds_of(_number(arb, quantity.term, quantity.span))
        except Undefined as error:
            raise InputError(f"this cannot be computed: it is {error}", quantity.span) from None
        size = max(map(abs, bounds))
        verdict = judge(quantity.printed, bounds, quantity.rounding) if quantity.printed else None
        is_narrow = bounds.upper - bounds.lower <= size * _TOLERANCE
        if is_narrow and (verdict or not quantity.printed):
            break
    # No enclosure of an inexact zero is narrow beside its own size, so for that the scale is absolute.
    slack = _TOLERANCE * (size if is_narrow else 1)
    if bounds.upper - bounds.lower > slack or not (is_narrow or bounds.lower <= 0 <= bounds.upper):
        raise InputError(f"this cannot be pinned down to {DIGITS} digits", quantity.span)
    approximate = exact_value(_number(mp, quantity.term, quantity.span))
    if not bounds.lower - slack <= approximate <= bounds.upper + slack:
        raise InputError("mpmath and Arb disagree on this value, so none is given", quantity.span)
    value = ReferenceValue(
        example.name,
        quantity.name,
        quantity.text,
        to_decimal(approximate if is_narrow else Fraction(0), DIGITS),
        to_decimal(bounds.lower, DIGITS, "down"),
        to_decimal(bounds.upper, DIGITS, "up"),
        str(bounds.lower) if bounds.lower == bounds.upper and bounds.lower.denominator < 10**DIGITS > size else None,
        quantity.through.name if quantity.through else None,
    )
    return value, bounds, verdict or "undecided"


def _figure(
    quantity: Quantity,
    value: ReferenceValue,
    bounds: Bounds,
    verdict: FigureVerdict,
    verdict_on: Callable[[Claim], StatementVerdict],
) -> Figure:
    remarks = []
    if quantity.is_upper_bound and Fraction(quantity.printed) < bounds.lower:
        remarks.append("it is an upper bound, but is printed below its value: a bound should be rounded up")
    if quantity.through and (statement := verdict_on(quantity.through)) != "proved":
        remarks.append(f"it comes from `{quantity.through.name}`, which is {statement}")
    return Figure(
        value.example, value.name, quantity.span.source.name, quantity.span.line, quantity.printed, quantity.rounding,
        value.value, value.lower, value.upper, verdict, quantity.expected or None, value.through, tuple(remarks),
    )  # fmt: skip
