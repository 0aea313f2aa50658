"""The ledger of a claim `with probability ...`: what comes before the sample, what after, and where delta goes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..kernel import symbols as s
from ..kernel.rules import Definition
from ..kernel.terms import Kind, Term, subterms
from ..language.printers.text import Printer
from ..language.scope import Claim
from ..logic.formulas import (
    Confidence,
    as_confidence,
    formulas_of,
    is_sample,
    open_binder,
    strip,
    unfolded,
    variables_of,
)
from ..logic.polynomials import collected
from ..logic.shapes import spine


@dataclass(frozen=True)
class Ledger:
    fixed: tuple[str, ...]  # before the sample
    drawn: str
    chosen: tuple[str, ...]  # what may depend on the sample
    counted: tuple[str, ...]  # the size of each empirical sum, and what it runs over
    allowed: str  # the probability of failure
    spent: tuple[str, ...]  # on the events of the proof

    @property
    def lines(self) -> list[str]:
        lines = [
            f"fixed before the sample: {', '.join(self.fixed) or 'nothing'}",
            f"may depend on {self.drawn}: {', '.join(self.chosen) or 'nothing'}",
        ]
        if self.counted:
            lines.append(f"counts {' and '.join(self.counted)}")
        return [*lines, f"spends {self.allowed}: {', '.join(self.spent)}" if self.spent else f"spends {self.allowed}"]


class Order(NamedTuple):
    """The order of choices in a claim about a sample."""

    fixed: list[Term]
    confidence: Confidence
    sample: Term
    event: Term
    chosen: list[Term]


def order_of(claim: Claim) -> Order | None:
    outer, core = strip(claim.conclusion)
    confidence = as_confidence(core)
    if confidence is None or not any(map(is_sample, subterms(confidence.distribution))):
        return None
    sample, event = open_binder(confidence.event)
    fixed = [*claim.parameters, *variables_of(outer)]
    rules = [part for part in _parts(event, unfold=False) if sample in part.free and _is_call_of(part, fixed)]
    later = [part for part in rules if part.free <= {*fixed, sample} and not part.type.is_function]
    inside = {bound.name: bound for bound in _chosen(event)}
    return Order(fixed, confidence, sample, event, [*later, *inside.values()])


def ledger_of(claim: Claim, events: Sequence[tuple[str, Term]], uses: Sequence[str]) -> Ledger | None:
    """`events` are the named steps of the proof that hold with some probability, and `uses` the results it names."""
    if (order := order_of(claim)) is None:
        return None
    fixed, confidence, sample, event, chosen = order
    show = Printer([claim.conclusion, event]).show
    sums = [(part.args[0], source) for part in _parts(event, unfold=True) if (source := _summed_over(part, sample))]
    spent = [text for name, formula in dict.fromkeys(events) if (text := _cost(name, formula))]
    # An event that only gathers those before it costs nothing more.
    gathers = len(spent) > 1 and spent[-1].startswith(f"{show(_chance_of_failure(confidence))} on ")
    spent = spent[:-1] if gathers and spent[0].split(" on ")[0] != spent[-1].split(" on ")[0] else spent
    sources = [name for name in uses if name in claim.scope.claims and _is_likely(claim.scope.claims[name])]
    return Ledger(
        fixed=tuple(map(show, fixed)),
        drawn=f"{show(sample)} ~ {show(confidence.distribution)}",
        chosen=tuple(part.name or show(part) for part in chosen),
        counted=tuple(dict.fromkeys(f"{show(size)} points of {show(source)}" for size, source in sums)),
        allowed=show(_chance_of_failure(confidence)),
        spent=tuple(spent or [f"all on the event of {name}" for name in sources[:1]]),
    )


def _is_likely(claim: Claim) -> bool:
    return as_confidence(strip(claim.conclusion)[1]) is not None


def _chance_of_failure(confidence: Confidence) -> Term:
    level = confidence.level
    return level.args[1] if level.head is s.SUB and level.args[0] == s.ONE else collected(s.SUB(s.ONE, level))


def _cost(name: str, formula: Term) -> str | None:
    premises, core = strip(formula)
    if (confidence := as_confidence(core)) is None:
        return None
    show = Printer([core, *formulas_of(premises)]).show
    each = ", ".join(map(show, formulas_of(premises) or variables_of(premises)))
    cost = show(_chance_of_failure(confidence))
    if name:
        cost += f" on {name}"
    return f"{cost} for each {each}" if each else cost


def _chosen(formula: Term) -> Iterator[Term]:
    premises, core = strip(formula)
    yield from variables_of(premises)
    for part in core.args if core.head is s.AND else ():
        yield from _chosen(part)


def _parts(term: Term, unfold: bool) -> Iterator[Term]:
    seen, pending = set(), [term]
    while pending:
        if (part := pending.pop()) not in seen:
            seen.add(part)
            yield part
            opens = unfold and isinstance(part.head, Definition) and any(arg.type.is_function for arg in part.args)
            inner = [open_binder(part)[1]] if part.kind is Kind.LAMBDA else [unfolded(part)] if opens else part.args
            pending += reversed(inner)


def _is_call_of(term: Term, functions: Sequence[Term]) -> bool:
    return term.kind is Kind.APPLY and spine(term)[0] in functions


def _summed_over(term: Term, sample: Term) -> Term | None:
    """The sample, or the part of it, whose points a sum runs through."""
    if term.head is not s.SUM:
        return None
    index, body = open_binder(term.args[1])
    calls = [part for part in subterms(body) if part.kind is Kind.APPLY and part.args[1] == index]
    return next((call.args[0] for call in calls if call.args[0].free == {sample} and not call.loose), None)
