"""The library's bounds as reference functions. Each is evaluated from the statement that is proved."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from flint import fmpq

from ..kernel import symbols as s
from ..kernel.terms import Term, substitute, subterms, variable
from ..kernel.types import NAT, REAL
from ..language.logic import conjuncts, role, strip, unfolded
from ..language.modules import Loader, deep_recursion
from ..language.printer import Printer, show
from ..language.scope import Claim
from ..numerics.arithmetic import Arithmetic, Number, TooCloseToCall
from ..worlds.evaluate import Binders, Code, Evaluator
from ..worlds.values import World
from . import arguments as ranges
from .arguments import ArgumentError, Exact, Range
from .function import Function
from .solving import Solved, solve

_FIRST = ["risk", "risk_above", "risk_below", "gibbs_risk", "best_risk", "tandem", "disagreement", "kl", "chi2"]
_FIRST += ["posterior_mass", "prior_mass", "n", "delta"]
_RANGES = {"kl": ranges.BUDGET, "chi2": ranges.BUDGET, "prior_mass": ranges.MASS, "posterior_mass": ranges.MASS}
_loader = cache(Loader)


class _Formulas(Evaluator):
    """The theorem shows that its formula is defined, so domains need no test, which a ball at an edge would fail."""

    def _definition(self, term: Term, binders: Binders) -> Code:
        numbers, args = self.arithmetic, [self._compile(arg, binders) for arg in term.args]
        if role(term) in ("kl_upper", "kl_lower"):
            inverse = partial(numbers.kl_inverse, is_upper=role(term) == "kl_upper")
            return lambda environment: inverse(args[0](environment), args[1](environment))
        if term.head.name == "xi":
            return lambda environment: numbers.xi(args[0](environment))
        return self._compile(unfolded(term), binders)


@cache
def bound(name: str, file: Path) -> Function | None:
    """The theorem of that name in a file of the library, if it is a bound."""
    with deep_recursion():
        claim = _loader().load(file).exports.claims[name]
        solved = _best_lambda(claim) if name == "optimal_lambda" else solve(claim)
        return None if solved is None or claim.expected else _function(claim, solved)


def _best_lambda(claim: Claim) -> Solved:
    """The lambda at which the theorem takes its minimum, with the linear bound's numerator for its `a`."""
    (a, _), attained = strip(conjuncts(claim.conclusion)[0])
    best = next(part for part in subterms(attained.args[0]) if part.head is s.SQRT)
    kl, delta = variable("kl", REAL), variable("delta", REAL)
    formula = substitute(best, {a.variable: s.ADD(kl, s.LOG(s.DIV(s.ONE, delta)))})  # type: ignore[union-attr]
    return Solved(variable("lambda", REAL), formula, {}, (), (), None)


def _function(claim: Claim, solved: Solved) -> Function:
    def place(found: Term) -> tuple[int, int]:
        return (_FIRST.index(found.name) if found.name in _FIRST else len(_FIRST)), found.head

    variables = sorted(solved.formula.free, key=place)
    arguments = {found.name.replace("'", "_prime"): _range(found, solved) for found in variables}
    is_risk = bool(solved.target.args)
    return Function(
        claim.name,
        claim.title,
        arguments,
        partial(_evaluate, claim.name, solved, variables),
        f"{show(solved.target)} {'<=' if is_risk else '='} {show(solved.formula)}",
        claim.name,
        _conditions(claim, solved),
        "up" if is_risk else "none",
        least=-math.inf,
        most=1 if role(solved.formula) == "kl_upper" else math.inf,
        checked=tuple(map(show, solved.checks)),
    )


def _range(found: Term, solved: Solved) -> Range:
    if found.type == NAT:
        return ranges.SIZE
    if found.name.startswith("delta"):
        return ranges.CONFIDENCE
    return _RANGES.get(found.name, ranges.PROBABILITY if found in solved.meanings else ranges.REAL)


def _conditions(claim: Claim, solved: Solved) -> tuple[str, ...]:
    if not solved.target.args:
        return ("lambda is fixed before the sample, so kl is a budget, and not the KL of a learnt posterior",)
    printer = Printer([claim.statement], claim.scope.usual_type)
    lines = [f"{name.name} is {show(part)}" for name, part in solved.meanings.items()]
    lines += map(printer.show, solved.conditions)
    if solved.level is not None:
        fixed = ", ".join(found.name for found in claim.parameters if found.name != "D")
        lines += ["the examples are independent draws from D", f"fixed before the sample: {fixed}"]
        lines.append(f"it holds with probability {show(solved.level)}")
    return tuple(lines)


def _evaluate(name: str, solved: Solved, variables: Sequence[Term], numbers: Arithmetic, *given: Exact) -> Number:
    values = {found: int(x) if found.type == NAT else x for found, x in zip(variables, given, strict=True)}
    evaluator = _Formulas(World(), numbers)
    for check in solved.checks:
        truth = evaluator.value(check, values)
        if truth is None:
            raise TooCloseToCall(f"the hypothesis `{show(check)}`, which is too close to call")
        if not truth:
            at = ", ".join(f"`{x.name}` is {_short(values[x])}" for x in variables if x in check.free)
            raise ArgumentError(f"`{name}` needs {show(check)}, but {at}")
    return evaluator.operations.plain(evaluator.value(solved.formula, values))


def _short(x: Exact) -> str:
    return f"{float(x):.12g}" if type(x) is fmpq and abs(x) < 10**300 else ranges.quoted(x)
