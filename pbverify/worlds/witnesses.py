"""Confirms a counterexample, and lays it out so that a reader can check it by hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..kernel import symbols as s
from ..kernel.terms import Term
from ..kernel.types import REAL
from ..language.examples import Carriers, Witness
from ..language.logic import as_confidence, conjuncts, open_binder
from ..language.printer import Printer, show_number
from ..language.source import InputError, Span
from ..numerics.arithmetic import Arithmetic, Undefined
from ..numerics.decimals import bounds_of, to_decimal
from .evaluate import Binders, Evaluator, Exhausted
from .values import Element, Value, World, show_value

_PRECISIONS = (128, 2048)
_MAX_ROWS = 16

Values = dict[Term, Value]


class NotACounterexample(Exception):
    pass


@dataclass(frozen=True)
class Failure:
    """One place where the claim fails: the bound variables there, and the two sides of the comparison."""

    values: dict[str, str]
    probability: str | None
    left: str | None
    right: str | None


@dataclass(frozen=True)
class Counterexample:
    file: str
    line: int
    values: dict[str, str]
    comparison: str | None
    failures: tuple[Failure, ...]
    failing_samples: int | None
    failure_probability: str | None  # at least this: an undecided sample counts as no failure
    allowed_probability: str | None


def evaluator_for(
    carriers: Carriers, arithmetic: Arithmetic, tries: Mapping[str, Sequence[Term]] | None = None
) -> Evaluator:
    elements = {member: Element(member.name) for members in carriers.values() for member in members}
    world = World({type_: [elements[member] for member in members] for type_, members in carriers.items()})
    evaluator = Evaluator(world, arithmetic, tries)
    evaluator.elements = {member.head: element for member, element in elements.items()}
    return evaluator


def input_value(evaluator: Evaluator, term: Term, span: Span) -> Value:
    """The value of a `let` of a world. A table is checked in full, so that a gap is reported where it is."""
    try:
        with evaluator.arithmetic.working():
            return evaluator.world.tabulate(evaluator.value(term, {}), term.type)
    except Undefined as error:
        raise InputError(f"this cannot be computed: it needs {error}", span) from None
    except Exhausted:
        raise InputError("this takes too long to evaluate", span) from None


def confirm(witness: Witness) -> Counterexample:
    """Raises `NotACounterexample` unless every hypothesis is certainly true and the conclusion certainly false."""
    claim = witness.claim
    printer = Printer([claim.conclusion, *claim.hypotheses], claim.scope.usual_type)
    if any(term.type != parameter.type for parameter, (term, _) in witness.values.items()):
        raise NotACounterexample("a parameter is given a value of another type")
    reason = ""
    for bits in _PRECISIONS:
        evaluator = evaluator_for(witness.carriers, Arithmetic(bits), witness.tries)
        values = {found: input_value(evaluator, *witness.values[found]) for found in claim.parameters}
        try:
            for formula, wanted in [
                *[(hypothesis, True) for hypothesis in claim.hypotheses],
                (claim.conclusion, False),
            ]:
                what = f"the hypothesis `{printer.show(formula)}`" if wanted else "the conclusion"
                truth = evaluator.value(formula, values)
                if truth is None:
                    reason = f"{what} cannot be shown {str(wanted).lower()} in this world"
                    break
                if truth is not wanted:
                    raise NotACounterexample(f"{what} is {str(truth).lower()} in this world")
            else:
                return _describe(witness, evaluator, values)
        except Undefined as error:
            reason = f"the statement cannot be evaluated in this world: it meets {error}"
        except Exhausted:
            raise NotACounterexample("this world is too large to evaluate") from None
    raise NotACounterexample(reason)


def _describe(witness: Witness, evaluator: Evaluator, values: Values) -> Counterexample:
    shown = {type_.name: f"{{{', '.join(m.name for m in members)}}}" for type_, members in witness.carriers.items()}
    for found, value in values.items():
        is_formula = found.type.is_function and evaluator.world.size(found.type.args[0]) > 64
        shown[found.name] = Printer([]).show(witness.values[found][0]) if is_formula else show_value(value)
    formula = next(part for part in conjuncts(witness.claim.conclusion) if evaluator.truth(part, values) is False)
    cases: list[tuple[Values, Binders, Value]] = [(values, (), None)]
    count = probability = allowed = None
    if confidence := as_confidence(formula):
        sample, formula = open_binder(confidence.event)
        cases = [
            ({**values, sample: outcome}, (sample,), weight)
            for outcome, weight in evaluator.value(confidence.distribution, values).weighted
            if evaluator.truth(formula, {**values, sample: outcome}, (sample,)) is False
        ]
        count = len(cases)
        total = sum((bounds_of(weight).lower for *_, weight in cases), Fraction(0))
        probability = show_number(total) if total.denominator < 10**40 else to_decimal(total, 20, "down")
        allowed = _show_real(evaluator, s.SUB(s.ONE, confidence.level), values)
    failures, comparison = [], None
    for inner, binders, weight in cases[:_MAX_ROWS]:
        core, inner, binders = _locate(evaluator, formula, inner, binders)
        is_comparison = core.head in (s.LE, s.LT, s.EQ) and core.args[0].type == REAL
        left, right = [_show_real(evaluator, side, inner) for side in core.args] if is_comparison else [None, None]
        comparison = comparison or (Printer([core]).comparison(core) if is_comparison else None)
        chosen = {bound.name: show_value(inner[bound]) for bound in binders}
        failures.append(Failure(chosen, None if weight is None else show_value(weight), left, right))
    return Counterexample(
        witness.span.source.name, witness.span.line, shown, comparison, tuple(failures), count, probability, allowed
    )


def _locate(evaluator: Evaluator, formula: Term, values: Values, binders: Binders) -> tuple[Term, Values, Binders]:
    """Descend into a false formula, to the part that makes it false."""
    options: list[tuple[Term, Values, Binders]] = []
    if formula.head is s.FORALL:
        bound, body = open_binder(formula.args[0])
        options = [
            (body, {**values, bound: x}, (*binders, bound)) for x in evaluator.cases(bound, body, values, binders)
        ]
    elif formula.head in (s.AND, s.IMPLIES):
        options = [(part, values, binders) for part in formula.args[formula.head is s.IMPLIES :]]
    false = next((option for option in options if evaluator.truth(*option) is False), None)
    return _locate(evaluator, *false) if false else (formula, values, binders)


def _show_real(evaluator: Evaluator, term: Term, values: Values) -> str:
    with evaluator.arithmetic.working():
        return show_value(evaluator.operations.plain(evaluator.value(term, values)))
