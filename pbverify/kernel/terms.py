"""Typed terms, always in beta-eta normal form.

A bound variable is an index, so terms that differ only in the names of bound variables are equal, and
substitution cannot capture. A symbol always has all its arguments, so that none escapes its domain check.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any

from .errors import KernelError, TooLarge
from .types import NAT, REAL, Type, function, match_type, substitute_type

MAX_SIZE = 200_000
MAX_DEPTH = 400
RESERVED_SERIALS = 10**15  # from here on, serial numbers are the caller's to give out

_serials = itertools.count(1)


class Kind(IntEnum):
    NUMBER = 0  # head: a Fraction
    VARIABLE = 1  # head: a serial number
    BOUND = 2  # head: how many binders lie between here and its own
    APPLY = 3  # args: a function that is not a LAMBDA, and its argument
    SYMBOL = 4  # head: a Symbol; args: all its arguments
    LAMBDA = 5  # args: the body


class Symbol:
    """A constant with a fixed number of arguments. Symbols are told apart by identity, never by name."""

    def __init__(self, name: str, parameters: Sequence[Type], result: Type) -> None:
        self.name = name
        self.parameter_types = tuple(parameters)
        self.result_type = result
        self.serial = next(_serials)

    def __call__(self, *args: Term) -> Term:
        result = _result_type(self, tuple(arg.type for arg in args))
        return Term(Kind.SYMBOL, self, _closed(*args), result)

    def type_instance(self, argument_types: Sequence[Type]) -> dict[Type, Type]:
        mapping: dict[Type, Type] = {}
        if len(argument_types) != len(self.parameter_types) or not all(
            match_type(wanted, got, mapping) for wanted, got in zip(self.parameter_types, argument_types, strict=True)
        ):
            raise KernelError(f"the arguments of {self.name} have the wrong types")
        return mapping


@lru_cache(maxsize=4096)
def _result_type(symbol: Symbol, argument_types: tuple[Type, ...]) -> Type:
    return substitute_type(symbol.result_type, symbol.type_instance(argument_types))


class Term:
    """Build terms with the functions below, which check types. `name` is a hint for printers."""

    __slots__ = ("_hash", "args", "depth", "free", "head", "key", "kind", "loose", "name", "size", "type")

    def __init__(self, kind: Kind, head: Any, args: tuple[Term, ...], type_: Type, name: str = "") -> None:
        self.kind, self.head, self.args, self.type, self.name = kind, head, args, type_, name
        size, depth = 1, 0
        loose = 1 << head if kind is Kind.BOUND else 0
        free: frozenset[Term] = frozenset()
        for arg in args:
            size += arg.size
            depth = arg.depth if arg.depth > depth else depth
            loose |= arg.loose
            if not arg.free <= free:
                free = arg.free if free <= arg.free else free | arg.free
        if size > MAX_SIZE or depth >= MAX_DEPTH:
            raise TooLarge(f"a term has more than {MAX_SIZE} parts or {MAX_DEPTH} levels")
        label = head.serial if kind is Kind.SYMBOL else head
        if kind is Kind.NUMBER and head.denominator == 1:
            label = head.numerator  # equal to the Fraction, and much faster to compare
        self.size: int = size
        self.depth: int = depth + 1
        # Bit i is set if index i points outside this term.
        self.loose: int = loose >> 1 if kind is Kind.LAMBDA else loose
        # Decides equality, and gives terms an order that is the same in every run.
        self.key: tuple[Any, ...] = (kind, label, type_, *[arg.key for arg in args])
        self._hash: int = hash((kind, label, *[arg._hash for arg in args]))
        self.free: frozenset[Term] = frozenset([self]) if kind is Kind.VARIABLE else free

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Term) and self._hash == other._hash and self.key == other.key)

    def __hash__(self) -> int:
        return self._hash


def variable(name: str, type_: Type, serial: int | None = None) -> Term:
    """A new variable, unlike every other unless `serial` is given."""
    if serial is not None and next(_serials) <= serial < RESERVED_SERIALS:
        raise KernelError("this serial number belongs to a variable that is yet to be made")
    return Term(Kind.VARIABLE, next(_serials) if serial is None else serial, (), type_, name)


def number(value: int | Fraction, type_: Type = REAL) -> Term:
    if not isinstance(value, int | Fraction):
        raise KernelError("a number must be exact")
    if type_ != REAL and (type_ != NAT or value < 0 or value.denominator != 1):
        raise KernelError(f"{value} is not a {type_.name}")
    return Term(Kind.NUMBER, Fraction(value), (), type_)


def apply(operator: Term, *args: Term) -> Term:
    for arg in _closed(operator, *args)[1:]:
        if not operator.type.is_function or operator.type.args[0] != arg.type:
            raise KernelError("a function is applied to an argument of the wrong type")
        operator = _apply(operator, arg)
    return operator


def abstract(bound: Term, body: Term) -> Term:
    """The function that sends the variable `bound` to `body`."""
    if bound.kind is not Kind.VARIABLE:
        raise KernelError("only a variable can be bound")

    def walk(term: Term, depth: int) -> Term:
        if bound not in term.free:
            return term
        if term.kind is Kind.VARIABLE:
            return Term(Kind.BOUND, depth, (), term.type)
        inner = depth + (term.kind is Kind.LAMBDA)
        return _rebuild(term, [walk(arg, inner) for arg in term.args], term.type)

    return _lambda(walk(_closed(body)[0], 0), function(bound.type, body.type), bound.name)


def with_args(term: Term, args: Sequence[Term]) -> Term:
    """The same application or symbol, on other arguments."""
    if term.kind is Kind.APPLY and len(args) == 2:
        return apply(*args)
    if term.kind is not Kind.SYMBOL:
        raise KernelError("only an application has arguments")
    symbol: Symbol = term.head
    return symbol(*args)


def substitute(term: Term, values: Mapping[Term, Term], types: Mapping[Type, Type] | None = None) -> Term:
    """Replace free variables and type variables, all at once."""
    for old, new in values.items():
        if old.kind is not Kind.VARIABLE or new.loose or substitute_type(old.type, types or {}) != new.type:
            raise KernelError("a variable is replaced by a term of another type")

    def walk(part: Term) -> Term:
        if part.kind is Kind.VARIABLE and part in values:
            return values[part]
        if not types and values.keys().isdisjoint(part.free):
            return part
        type_ = substitute_type(part.type, types) if types else part.type
        return _rebuild(part, [walk(arg) for arg in part.args], type_)

    return walk(term)


def subterms(term: Term) -> Iterator[Term]:
    """Every part of `term`, outermost first. Parts under a binder may hold loose indices."""
    stack = [term]
    while stack:
        part = stack.pop()
        yield part
        stack.extend(reversed(part.args))


def _closed(*terms: Term) -> tuple[Term, ...]:
    if any(term.loose for term in terms):
        raise KernelError("a bound variable is used outside its binder")
    return terms


def _rebuild(term: Term, args: list[Term], type_: Type) -> Term:
    if term.kind is Kind.APPLY:
        return _apply(*args)
    if term.kind is Kind.LAMBDA:
        return _lambda(args[0], type_, term.name)
    return Term(term.kind, term.head, tuple(args), type_, term.name)


def _lambda(body: Term, type_: Type, name: str) -> Term:
    if body.kind is Kind.APPLY:
        operator, arg = body.args
        if arg.kind is Kind.BOUND and arg.head == 0 and not operator.loose & 1:
            return _shift(operator, -1, 0)
    return Term(Kind.LAMBDA, 0, (body,), type_, name)


def _apply(operator: Term, arg: Term) -> Term:
    if operator.kind is not Kind.LAMBDA:
        return Term(Kind.APPLY, 0, (operator, arg), operator.type.args[1])

    def walk(term: Term, depth: int) -> Term:
        if not term.loose >> depth:
            return term
        if term.kind is Kind.BOUND:
            return _shift(arg, depth, 0) if term.head == depth else _shift(term, -1, 0)
        inner = depth + (term.kind is Kind.LAMBDA)
        return _rebuild(term, [walk(part, inner) for part in term.args], term.type)

    return walk(operator.args[0], 0)


def _shift(term: Term, by: int, depth: int) -> Term:
    """Add `by` to each index that points past `depth` binders."""
    if not by or not term.loose >> depth:
        return term
    if term.kind is Kind.BOUND:
        return Term(Kind.BOUND, term.head + by, (), term.type)
    inner = depth + (term.kind is Kind.LAMBDA)
    return _rebuild(term, [_shift(arg, by, inner) for arg in term.args], term.type)
