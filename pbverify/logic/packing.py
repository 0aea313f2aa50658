"""Terms as plain data, for another process. Symbols and variables are told apart by identity, which a copy loses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..kernel import symbols
from ..kernel.terms import Kind, Symbol, Term, abstract, apply, number, variable
from .formulas import Defined, in_order, open_binder
from .functions import DERIVED

Packed = tuple[tuple[tuple[Any, ...], ...], tuple[tuple[int, ...], ...]]  # entries refer to earlier ones by position

_PRIMITIVES = {name: value for name, value in vars(symbols).items() if isinstance(value, Symbol)}
_PRIMITIVES |= {"TRUE": symbols.TRUE.head, "FALSE": symbols.FALSE.head}
_PRIMITIVES |= DERIVED
_NAMES = {symbol: name for name, symbol in _PRIMITIVES.items()}


def pack(groups: Sequence[Sequence[Term]]) -> Packed:
    entries: list[tuple[Any, ...]] = []
    positions: dict[Term | Symbol | None, int] = {}

    def position(item: Term | Symbol | None) -> int:
        if item not in positions:
            entries.append(entry(item))
            positions[item] = len(entries) - 1
        return positions[item]

    def entry(item: Term | Symbol | None) -> tuple[Any, ...]:
        if isinstance(item, Defined):
            parts = tuple(map(position, [item.body, item.domain, *item.parameters]))
            return "definition", parts, item.name, item.implicit, item.role
        if not isinstance(item, Term):
            return "primitive", (), item and _NAMES[item]
        if item.kind is Kind.NUMBER:
            return "number", (), item.head, item.type
        if item.kind is Kind.VARIABLE:
            return "variable", (), item.name, item.type
        if item.kind is Kind.LAMBDA:
            return "function", tuple(map(position, open_binder(item)))
        return "apply", tuple(map(position, [item.head, *item.args] if item.kind is Kind.SYMBOL else item.args))

    for free in in_order({free for group in groups for term in group for free in term.free}):
        position(free)  # so that the copies come in the same order
    listed = tuple(tuple(map(position, group)) for group in groups)
    return tuple(entries), listed


@lru_cache(maxsize=16)
def unpack(packed: Packed) -> list[tuple[Term, ...]]:
    made: list[Any] = []
    for kind, positions, *data in packed[0]:
        parts = [made[position] for position in positions]
        if kind == "definition":
            made.append(Defined(data[0], parts[2:], parts[0], parts[1], *data[1:]))
        elif kind == "primitive":
            made.append(_PRIMITIVES.get(data[0]))
        elif kind in ("number", "variable"):
            made.append(number(*data) if kind == "number" else variable(*data))
        elif kind == "function":
            made.append(abstract(*parts))
        else:
            made.append(parts[0](*parts[1:]) if isinstance(parts[0], Symbol) else apply(*parts))
    return [tuple(made[position] for position in group) for group in packed[1]]
