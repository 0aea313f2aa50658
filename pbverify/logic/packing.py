"""Terms as plain data, for another process or for the library's index.

Symbols and variables are told apart by identity, which a copy loses. Those that both sides have already are `shared`
under a name; the rest are made anew, in their old order. The data is not checked again, so it must come from `pack`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..kernel import symbols
from ..kernel.terms import Kind, Symbol, Term, subterms, variable
from ..kernel.types import REAL, Type
from .formulas import Defined, in_order
from .functions import DERIVED

Item = Term | Symbol | Type | None
Shared = Mapping[str, Term | Symbol]
Entry = tuple[Any, ...]  # a tag, its own data, and then the positions of its parts among the earlier entries
Packed = tuple[int, tuple[Entry, ...], tuple[tuple[int, ...], ...]]  # the number of variables; entries; groups

_BUILT_IN = {name: value for name, value in vars(symbols).items() if isinstance(value, Symbol)}
_BUILT_IN |= {"TRUE": symbols.TRUE.head, "FALSE": symbols.FALSE.head, **DERIVED}
_KINDS = {"s": Kind.SYMBOL, "a": Kind.APPLY, "l": Kind.LAMBDA}
_TAGS = {kind: tag for tag, kind in _KINDS.items()}


def pack(groups: Iterable[Iterable[Item]], shared: Shared | None = None) -> Packed:
    names: dict[Item, str] = {item: name for name, item in {**_BUILT_IN, **(shared or {})}.items()}
    positions: dict[Entry, int] = {}  # by entry, since equal terms may have other names for their bound variables
    seen: dict[int, tuple[int, Item]] = {}
    own: dict[Term, None] = {}

    def position(item: Item) -> int:
        if id(item) not in seen:
            seen[id(item)] = positions.setdefault(entry(item), len(positions)), item
        return seen[id(item)][0]

    def entry(item: Item) -> Entry:
        if item is None:
            return ("-",)
        if isinstance(item, Type):
            return "t", item.name, item.is_variable, *map(position, item.args)
        if item in names:
            return "k", names[item]
        if isinstance(item, Defined):
            parts = map(position, [item.body, item.domain, *item.parameters])
            return "d", item, item.implicit, item.role, item.hides, *parts
        assert isinstance(item, Term)
        type_ = position(item.type)
        if item.kind is Kind.NUMBER:
            return "n", item.head.numerator, item.head.denominator, type_
        if item.kind is Kind.BOUND:
            return "b", item.head, type_
        if item.kind is Kind.VARIABLE:
            own[item] = None
            return "v", item, type_
        head = position(item.head) if item.kind is Kind.SYMBOL else item.name
        return _TAGS[item.kind], head, type_, *map(position, item.args)

    listed = tuple(tuple(map(position, group)) for group in groups)
    ranks = {found: rank for rank, found in enumerate(in_order(own))}

    def plain(tag: str, *data: Any) -> Entry:
        if tag == "v":
            return tag, data[0].name, ranks[data[0]], data[1]
        return (tag, data[0].name, *data[1:]) if tag == "d" else (tag, *data)

    return len(ranks), tuple(plain(*each) for each in positions), listed


def unpack(packed: Packed, shared: Shared | None = None, first_serial: int | None = None) -> list[list[Any]]:
    """With a `first_serial`, the variables are the same ones however often and whenever they are unpacked."""
    count, entries, groups = packed
    serials = [variable("", REAL).head if first_serial is None else first_serial + rank for rank in range(count)]
    made: list[Any] = []
    for entry in entries:
        tag = entry[0]
        if tag in _KINDS:
            args, type_ = tuple([made[k] for k in entry[3:]]), made[entry[2]]
            head, name = (made[entry[1]], "") if tag == "s" else (0, entry[1])
            made.append(Term(_KINDS[tag], head, args, type_, name))
        else:
            made.append(_leaf(entry, made, shared or {}, serials))
    return [[made[k] for k in group] for group in groups]


def _leaf(entry: Entry, made: Sequence[Any], shared: Shared, serials: Sequence[int]) -> Item:
    match entry:
        case "k", name:
            return _BUILT_IN.get(name) or shared[name]
        case "t", name, is_variable, *parts:
            return Type(name, tuple(made[k] for k in parts), is_variable)
        case "b", index, type_:
            return Term(Kind.BOUND, index, (), made[type_])
        case "v", name, rank, type_:
            return variable(name, made[type_], serials[rank])
        case "n", top, bottom, type_:
            return Term(Kind.NUMBER, Fraction(top, bottom), (), made[type_])
        case "d", name, implicit, role, hides, body, domain, *parameters:
            symbol = Defined(name, [made[k] for k in parameters], made[body], made[domain], implicit, role)
            symbol.hides = hides
            return symbol
    return None


def shared_by(terms: Sequence[Term]) -> Shared:
    """Their variables and definitions, under names that a copy of the terms gives to its own."""
    parts = [part for term in terms for part in subterms(term)]
    items = [p if p.kind is Kind.VARIABLE else p.head for p in parts if isinstance(p.head, Defined) or p in p.free]
    return {str(place): item for place, item in enumerate(dict.fromkeys(items))}
