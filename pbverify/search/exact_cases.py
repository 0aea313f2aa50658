"""From a case that floating point favours, to one that the exact evaluator confirms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..kernel.types import Type
from ..numerics.arithmetic import Arithmetic, Undefined, rational
from ..numerics.rounding import RUNGS, rounded_masses
from ..screening.batches import Reals, Unsupported, floated
from ..screening.floats import Screen
from ..screening.worst import Effort, Found
from ..worlds.cases import Case
from ..worlds.evaluate import Evaluator, Exhausted
from ..worlds.values import Distribution, Value, World
from ..worlds.witnesses import PRECISIONS, conclusion_in
from .questions import Question
from .scores import Scores, score

_MOST_POSTERIORS = 100
_FEW_OUTCOMES = 16
_CHEAP = 3000  # the evaluator's count of work


def confirmed(question: Question, case: Case) -> Case | None:
    """The case, with the values to try for its bound variables, if it is a counterexample."""
    if not case.coins:
        with suppress(Unsupported):
            case = _with_posteriors(question, case)
    return case if refutes(question, case) is not None else None


def refutes(question: Question, case: Case) -> int | None:
    """How much work it took to show that the case is a counterexample; None if that could not be done."""
    for bits in PRECISIONS[: 1 if case.world.carriers else 2]:
        with suppress(Undefined, Exhausted):
            strict = Evaluator(case.world, Arithmetic(bits), thorough=True)
            plain = Evaluator(case.world, Arithmetic(bits))
            truths = [strict.truth(hypothesis, case.values) for hypothesis in question.hypotheses]
            truth = all(truths) and conclusion_in(plain, question.conclusion, case.values, case.coins)
            if False in truths or truth:
                return None
            if all(truths) and truth is False:
                return plain.work
    return None


def pruned(question: Question, case: Case) -> Case:
    """Without the values to try that a counterexample can spare."""
    is_cheap = (refutes(question, case) or 0) < _CHEAP
    for type_, values in case.world.candidates.items():
        kept = list(values)
        for dropped in [kept, *[[value] for value in kept]] if is_cheap else ():
            fewer = [value for value in kept if all(value is not other for other in dropped)]
            if len(fewer) < len(kept) and refutes(question, trial := _offering(case, type_, fewer)) is not None:
                case, kept = trial, fewer
    return case


def _offering(case: Case, type_: Type, values: list[Value]) -> Case:
    return replace(case, world=World(case.world.carriers, {**case.world.candidates, type_: values}))


def screened(question: Question, case: Case, screen: Screen) -> Scores:
    return score(question, screen, {found: floated(value) for found, value in case.values.items()}, 1)


def _with_posteriors(question: Question, case: Case) -> Case:
    """A few rational posteriors, which between them make enough samples fail."""
    worst: list[Found] = []
    best = screened(question, case, Screen(case.world, Effort.REFINED, worst))
    for type_ in {found.type_ for found in worst if found.type_}:
        case = _offering(case, type_, [])
    failing = screened(question, case, Screen(case.world, None)).margins[0] > 0
    for _, (type_, column, outcomes, masses) in zip(range(20 * _MOST_POSTERIORS), _failures(worst, best), strict=False):
        so_far = replace(best, margins=np.where(failing, 1.0, -1.0)[None, :])
        chosen = list(case.world.candidates[type_])
        if len(chosen) >= _MOST_POSTERIORS or (so_far.refuting[0] and not 1 < len(failing) <= _FEW_OUTCOMES):
            break
        for rung in range(RUNGS) if column is None or not failing[column] else ():
            posterior = as_distribution(outcomes, masses, rung)
            more = screened(question, case, Screen(_offering(case, type_, [posterior]).world, None)).margins[0] > 0
            if (more & ~failing).any() if column is None else more[column]:
                case, failing = _offering(case, type_, [*chosen, posterior]), failing | more
                break
    return case


def as_distribution(outcomes: Value, masses: Reals, rung: int) -> Distribution:
    shares = rounded_masses([float(mass) for mass in masses], rung)
    return Distribution(tuple((x, rational(share)) for x, share in zip(outcomes, shares, strict=True) if share))


def _failures(worst: list[Found], best: Scores) -> Iterator[tuple[Type, int | None, Value, Reals]]:
    """Each posterior that makes the claim fail, with its column if it has one. The likeliest columns come first."""
    for found in worst:
        assert found.posterior is not None and found.type_ is not None
        margins = np.atleast_2d(found.margin)[0]
        masses = np.broadcast_to(found.posterior.masses[:, 0], (len(found.posterior.outcomes), len(margins)))
        by_column = len(margins) == best.weights.shape[1]
        for column in np.argsort(-best.weights[0], kind="stable") if by_column else range(len(margins)):
            if margins[column] > 0:
                yield found.type_, int(column) if by_column else None, found.posterior.outcomes, masses[:, column]
