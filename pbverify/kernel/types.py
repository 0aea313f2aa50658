"""Simple types with type variables. Every type is non-empty."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Type(NamedTuple):
    name: str
    args: tuple[Type, ...] = ()
    is_variable: bool = False

    @property
    def is_function(self) -> bool:
        return self.name == "->" and not self.is_variable

    @property
    def is_pair(self) -> bool:
        return self.name == "*" and not self.is_variable

    @property
    def is_dist(self) -> bool:
        return self.name == "Dist" and not self.is_variable


BOOL = Type("Bool")
NAT = Type("Nat")
REAL = Type("Real")


def type_variable(name: str) -> Type:
    return Type(name, (), True)


def function(domain: Type, result: Type) -> Type:
    return Type("->", (domain, result))


def product(first: Type, second: Type) -> Type:
    return Type("*", (first, second))


def dist(outcome: Type) -> Type:
    """The probability distributions on `outcome`: in the finite reading, only those of finite support."""
    return Type("Dist", (outcome,))


def type_variables(of: Type) -> list[Type]:
    return [of] if of.is_variable else [found for arg in of.args for found in type_variables(arg)]


def substitute_type(of: Type, mapping: Mapping[Type, Type]) -> Type:
    if of.is_variable:
        return mapping.get(of, of)
    return Type(of.name, tuple(substitute_type(arg, mapping) for arg in of.args)) if of.args else of


def match_type(pattern: Type, actual: Type, mapping: dict[Type, Type]) -> bool:
    """Extend `mapping` so that it turns `pattern` into `actual`, if that can be done."""
    if pattern.is_variable:
        return mapping.setdefault(pattern, actual) == actual
    if actual.is_variable or pattern.name != actual.name:
        return False
    return all(match_type(part, other, mapping) for part, other in zip(pattern.args, actual.args, strict=True))
