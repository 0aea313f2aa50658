"""Terms to SymPy expressions and back. Expressions are built object by object: no text is ever parsed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from ...kernel import symbols as s
from ...kernel.polynomial import expand
from ...kernel.terms import Kind, Term, abstract, apply, number, variable
from ...kernel.types import NAT
from ...language.printers.text import Printer
from ...logic.formulas import binder_name, role, unfolded
from ...logic.functions import DERIVED, PRIMITIVE
from .proposals import NoTerm

Expression = Any

_LONGEST_NAME = 12
INDEX = sympy.Symbol("i", integer=True, positive=True)
OPERATORS: dict[object, Callable[..., Expression]] = {
    s.ADD: sympy.Add, s.MUL: sympy.Mul, s.SUB: lambda a, b: a - b, s.DIV: lambda a, b: a / b, s.NEG: lambda a: -a,
    **{symbol: getattr(sympy, symbol.name) for symbol in PRIMITIVE},
}  # fmt: skip


class Dictionary:
    """An expectation becomes a sum over a support of symbolic size. What SymPy need not see becomes a symbol."""

    def __init__(self, printer: Printer, positive: Collection[Term]) -> None:
        self._printer, self._positive = printer, positive
        self.legend: dict[str, str] = {}  # the short names given to long terms
        self._expressions: dict[Term, Expression] = {}
        self._terms: dict[Expression, Term] = {}
        self._supports: dict[Expression, tuple[Term, Term]] = {}  # size -> distribution, name for its outcome

    def expression(self, term: Term, outcome: Term | None = None) -> Expression:
        head, args = term.head, term.args
        if term.kind is Kind.NUMBER:
            return sympy.Rational(head.numerator, head.denominator)
        if head in OPERATORS:
            return OPERATORS[head](*[self.expression(arg, outcome) for arg in args])
        if role(term) in DERIVED:
            return self.expression(unfolded(term), outcome)
        if head is s.POWER and args[1].kind is Kind.NUMBER:
            expand(term)  # refuses a power that would fill SymPy's memory
            return self.expression(args[0], outcome) ** int(args[1].head)
        if head is s.EXPECT and outcome is None:
            x = variable(binder_name(args[1]), args[1].type.args[0])
            size = next((m for m, (other, _) in self._supports.items() if other == args[0]), None)
            size = size or sympy.Symbol("m" + "'" * len(self._supports), integer=True, positive=True)
            self._supports.setdefault(size, (args[0], x))
            return sympy.Sum(self.expression(s.MUL(s.MASS(args[0], x), apply(args[1], x)), x), (INDEX, 1, size))
        if outcome is None or outcome not in term.free:
            return self._named(term, lambda: sympy.Symbol(self._name(term, "K"), **self._sign(term)))
        function = abstract(outcome, term)
        is_mass = head is s.MASS and outcome not in args[0].free
        shown, letter = (args[0], "q") if is_mass else (function, "f")
        signs = {"positive": True} if is_mass else {"real": True}
        return self._named(function, lambda: sympy.Function(self._name(shown, letter), **signs)(INDEX))

    def weight(self, size: Expression) -> Expression:
        """The mass of outcome i, in the sum of this size."""
        distribution, x = self._supports[size]
        return self.expression(s.MASS(distribution, x), x)

    def term(self, expression: Expression, outcome: Term | None = None) -> Term:
        def back(part: Expression) -> Term:
            return self.term(part, outcome)

        if expression in self._terms:
            known = self._terms[expression]
            if known.type.is_function and outcome is None:
                raise NoTerm(str(expression))
            return apply(known, outcome) if known.type.is_function and outcome else known
        if expression.could_extract_minus_sign() and not expression.is_Add:
            return _negated(back(-expression))
        if expression.is_Integer:
            return number(int(expression))
        if expression.is_Add:
            ordered = sorted(expression.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign())
            total = back(ordered[0])
            for part in ordered[1:]:
                total = s.SUB(total, back(-part)) if part.could_extract_minus_sign() else s.ADD(total, back(part))
            return total
        if isinstance(expression, sympy.Sum):
            size = expression.limits[0][2]
            distribution, x = self._supports[size]
            return s.EXPECT(distribution, abstract(x, self.term(expression.function / self.weight(size), x)))
        if isinstance(expression, sympy.exp | sympy.log) or expression is sympy.E:
            return (s.LOG if isinstance(expression, sympy.log) else s.EXP)(back((expression.args or [sympy.S.One])[0]))
        return self._product(expression, back)

    def _product(self, expression: Expression, back: Callable[[Expression], Term]) -> Term:
        factors = sympy.Mul.make_args(expression)
        if any(f.is_Pow and f.exp.is_Rational and f.exp.q == 2 for f in factors) and expression.is_nonnegative:
            return s.SQRT(back(expression**2))  # one root, as on paper
        numerator, denominator = sympy.fraction(expression)
        if denominator != 1:
            return s.DIV(back(numerator), back(denominator))
        if expression.is_Mul:
            return reduce(s.MUL, map(back, expression.as_ordered_factors()))
        if expression.is_Pow and expression.exp.is_Integer:
            return s.POWER(back(expression.base), number(Fraction(int(expression.exp)), NAT))
        if expression.is_Pow and expression.exp == sympy.S.Half:
            return s.SQRT(back(expression.base))
        raise NoTerm(str(expression))

    def _name(self, term: Term, letter: str) -> str:
        text = self._printer.show(term)
        if len(text) <= _LONGEST_NAME:
            return text
        name = f"{letter}_{sum(known.startswith(letter) for known in self.legend) + 1}"
        self.legend[name] = text
        return name

    def _sign(self, term: Term) -> dict[str, bool]:
        return {"positive": True} if term in self._positive else {"real": True}

    def _named(self, term: Term, make: Callable[[], Expression]) -> Expression:
        if term not in self._expressions:
            self._expressions[term] = make()
            self._terms[self._expressions[term]] = term
        return self._expressions[term]


def _negated(term: Term) -> Term:
    """`-a*b` and `-a/b` without brackets."""
    return term.head(_negated(term.args[0]), term.args[1]) if term.head in (s.MUL, s.DIV) else s.NEG(term)
