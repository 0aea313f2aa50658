"""What one task of a search reports. It is plain data, so that it can come from another process."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from ..kernel import symbols as s
from ..kernel.terms import Kind, subterms
from ..kernel.types import BOOL, NAT, Type
from ..language.printers.text import Printer, show_count, show_number
from ..logic.formulas import as_confidence, binder_name
from ..numerics.arithmetic import fraction
from ..worlds.cases import ByFirstPoint, Case, Constant, Listed, Step
from ..worlds.values import Distribution, Sample, Table, Value, show_value
from .exact_cases import confirmed, pruned
from .questions import Question
from .scores import Scores


@dataclass
class Finding:
    worlds: int = 0  # those that met the hypotheses
    largest_n: int = 0
    ratio: float = 0.0  # the largest failure probability seen, as a multiple of what was allowed
    lines: tuple[str, ...] | None = None  # the body of a `witness`
    work: int = 0
    met_the_clock: bool = False

    def add(self, other: Finding) -> None:
        self.worlds, self.work = self.worlds + other.worlds, self.work + other.work
        self.largest_n, self.ratio = max(self.largest_n, other.largest_n), max(self.ratio, other.ratio)
        self.met_the_clock |= other.met_the_clock

    def count(self, scores: Scores, n: int = 0) -> None:
        self.worlds += int(np.sum(scores.feasible))
        if scores.allowed is not None:
            self.ratio = max(self.ratio, float(np.max(np.where(scores.refuting, 0.0, scores.ratio))))
            self.largest_n = max(self.largest_n, n)

    def offer(self, question: Question, case: Case) -> bool:
        """Keep the case if it is a counterexample."""
        if found := confirmed(question, case):
            self.keep(question, found)
        return found is not None

    def keep(self, question: Question, case: Case) -> None:
        self.lines = tuple(_lines(question, pruned(question, case)))


def _lines(question: Question, case: Case) -> Iterator[str]:
    if case.coins:
        yield f"coins {show_count(case.coins.count)} with bias {show_number(case.coins.bias)}"
    for type_, members in {} if case.coins else case.world.carriers.items():
        yield f"type {type_.name} = {{{', '.join(member.name for member in members)}}}"
    for parameter in question.parameters:
        if not case.coins or parameter not in case.coins.parameters:
            word = "try" if parameter in question.inner else "let"
            yield f"{word} {parameter.name} = {_written(case.values[parameter], parameter.type)}"
    for x, value in (equation.args for equation in question.solved):
        yield f"{'try' if x in question.inner else 'let'} {x.name} = {Printer([value]).show(value)}"
    binders = [part.args[0] for part in subterms(question.conclusion) if part.head is s.FORALL]
    named = dict.fromkeys((binder_name(f), f.type.args[0]) for f in binders if f.kind is Kind.LAMBDA)
    for name, type_ in {} if case.coins else named:
        for value in case.world.candidates.get(type_, ()) if case.world.size(type_) == np.inf else ():
            yield f"try {name} = {_written(value, type_)}"


def sample_size(question: Question, case: Case) -> int:
    confidence = as_confidence(question.conclusion)
    size = confidence and confidence.distribution.args[-1:]
    return int(case.values.get(size[0], 0)) if size and size[0].type == NAT else 0


def _written(value: Value, type_: Type) -> str:
    """As the language reads it back, where a value of this type is expected."""
    if type(value) is fmpq:
        return _number(value)
    if isinstance(value, tuple):
        return f"({_written(value[0], type_.args[0])}, {_written(value[1], type_.args[1])})"
    if isinstance(value, Sample):
        return f"sample{{{', '.join(_written(point, type_.args[1]) for point in value.points)}}}"
    if isinstance(value, Distribution):
        return f"dist{{{', '.join(f'{_written(x, type_.args[0])}: {_number(p)}' for x, p in value.weighted)}}}"
    if not type_.is_function:
        return show_value(value)
    domain, result = type_.args
    if isinstance(value, Table):
        members = [_written(key, domain) for key, entry in value.entries if entry is True]
        entries = [f"{_written(key, domain)}: {_written(entry, result)}" for key, entry in value.entries]
        return f"{{{', '.join(members if result == BOOL and members and domain.is_variable else entries)}}}"
    if isinstance(value, ByFirstPoint):
        return f"fun S => {_written(value.table, type_._replace(args=(domain.args[1], result)))}(S(0))"
    if isinstance(value, Listed):
        tests = [f"if i = {k} then ({_written(entry, result)}) else " for k, entry in enumerate(value.values[:-1])]
        return f"fun i => {''.join(tests)}{_written(value.values[-1], result)}"
    if isinstance(value, Step):
        before, after = _written(value.before, result), _written(value.after, result)
        return f"fun x => if x <= {_number(value.edge)} then ({before}) else {after}"
    return f"fun x => {_written(value.value, result)}" if isinstance(value, Constant) else str(value)


def _number(value: fmpq) -> str:
    exact = fraction(value)
    tens = len(str(exact.denominator)) - 1
    for places in range(tens, tens + 20) if tens > 6 and abs(exact) < 1e-4 else ():
        if (scaled := exact * 10**places).denominator == 1:
            return f"{scaled}e-{places}"
    return show_number(exact)
