"""What SymPy is asked to do. This runs in a worker, since SymPy can run on for ever and cannot be polled."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

import sympy

from ...kernel.terms import Term
from ...language.printers.text import Printer
from .proposals import NoTerm, Proposal, Stage
from .sympy_terms import INDEX, Dictionary, Expression


def closed_form(given: Term, spelled: Term, positive: Collection[Term]) -> Iterator[Proposal]:
    first, third = (
        "write each expectation as a sum over its support",
        "take constants out of the sums; the masses add up to 1",
    )
    yield _closed(given, spelled, positive, first, third, str)


def closed_integral(given: Term, spelled: Term, positive: Collection[Term]) -> Iterator[Proposal]:
    """The work on a sum uses only that it is linear and that its weights add up to 1, so it serves for an integral."""
    x = sympy.Symbol("x")

    def shown(expression: Expression) -> str:
        return str(expression.replace(sympy.Sum, lambda body, limits: sympy.Integral(body.subs(INDEX, x), x)))

    first = "write each divergence through its density, and each mean as an integral against its law"
    yield _closed(given, spelled, positive, first, "take constants out of the integrals; the total mass is 1", shown)


def _closed(
    given: Term, spelled: Term, positive: Collection[Term], first: str, third: str, shown: Callable[[Expression], str]
) -> Proposal:
    dictionary = Dictionary(Printer([given, spelled]), positive)
    start = dictionary.expression(spelled)
    expanded = start.replace(sympy.Sum, lambda body, limits: sympy.Sum(_expand(body), limits))
    separated = _expand(expanded.replace(sympy.Sum, lambda body, limits: _separate(body, limits, dictionary)))
    combined = _combine_logarithms(separated, dictionary)
    stages = [
        Stage(first, shown(start)),
        Stage("expand the logarithms", shown(expanded)),
        Stage(third, shown(separated)),
        Stage("join the logarithms that are left", shown(combined)),
    ]
    changes = stages[:1] + [stage for before, stage in pairwise(stages) if stage.result != before.result]
    return Proposal(dictionary.term(combined), (*_legend(dictionary), *changes))


def stationary_points(objective: Term, x: Term, positive: Collection[Term]) -> Iterator[Proposal]:
    dictionary = Dictionary(Printer([objective, x]), positive)
    function, unknown = dictionary.expression(objective), dictionary.expression(x)
    slope = sympy.diff(function, unknown)
    try:
        roots = sympy.solve(slope, unknown)
    except NotImplementedError:
        raise NoTerm(f"a root of {slope}") from None
    for root in roots:
        value = sympy.simplify(function.subs(unknown, root))
        stages = (
            Stage(f"differentiate in {unknown}", str(slope)),
            Stage("solve for a zero of the derivative", f"{unknown} = {root}"),
            Stage("put that into the objective", str(value)),
        )
        yield Proposal(dictionary.term(value), (*_legend(dictionary), *stages), dictionary.term(root))


def _legend(dictionary: Dictionary) -> list[Stage]:
    names = "; ".join(f"{name} = {text}" for name, text in dictionary.legend.items())
    return [Stage("abbreviate", names)] if names else []


def _expand(expression: Expression) -> Expression:
    return sympy.expand(sympy.expand_log(expression, force=True), power_exp=False)


def _separate(body: Expression, limits: Expression, dictionary: Dictionary) -> Expression:
    total = sympy.S.Zero
    for part in sympy.Add.make_args(body):
        constant, varying = part.as_independent(INDEX, as_Add=False)
        total += constant if varying == dictionary.weight(limits[2]) else constant * sympy.Sum(varying, limits)
    return total


def _combine_logarithms(expression: Expression, dictionary: Dictionary) -> Expression:
    """`c*Sum(q*log(a)) - c*Sum(q*log(b))` becomes `c*Sum(q*log(a/b))`, which may be a divergence."""
    rest = sympy.S.Zero
    groups: dict[tuple[Expression, Expression], Expression] = {}
    for part in sympy.Add.make_args(expression):
        constant, total = part.as_independent(sympy.Sum, as_Add=False)
        inside = total.function / dictionary.weight(total.limits[0][2]) if isinstance(total, sympy.Sum) else None
        if isinstance(inside, sympy.log):
            sign = -1 if constant.could_extract_minus_sign() else 1
            key = (sign * constant, total.limits[0])
            groups[key] = groups.get(key, 0) + sign * inside
        else:
            rest += part
    for (constant, limits), logarithms in groups.items():
        weight = dictionary.weight(limits[2])
        sign = -1 if logarithms.coeff(sympy.log(weight)) < 0 else 1
        rest += sign * constant * sympy.Sum(weight * sympy.logcombine(sign * logarithms, force=True), limits)
    return rest
