"""Makes the index from modules that were read from their text. stored.py reads each of these entries back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..base import cache
from ..base.verdicts import IndexVerdict
from ..kernel.terms import Symbol, Term
from ..logic.formulas import Assumed, Fixed
from ..logic.packing import Item, pack
from .index import Index, digest, fingerprint
from .library import Library
from .module import AXIOMS, READINGS, Module
from .scope import PRIMITIVE_SCOPE, Claim, DefinitionSite, Scope, place_of
from .stored import shared_name


def reconcile(library: Library, proved: Mapping[str, Sequence[str]]) -> IndexVerdict:
    """Compares the shipped index with what has just been read and proved. That of an edited library is cached."""
    fresh = index_of(library, proved)
    if not library.is_edited:
        return "confirmed" if fresh.says_the_same_as(library.shipped_index) else "wrong"
    return "cached" if (file := library.cached_index_file) and cache.keep(file, fresh.text) else "outdated"


def index_of(library: Library, proved: Mapping[str, Sequence[str]]) -> Index:
    """`proved` has the axioms behind each claim and each domain that is proved, by `place_of`."""
    axioms = {reading: library.module(AXIOMS, reading).claims for reading in READINGS["any"]}
    entries: dict[str, Any] = {
        "files": {module.name: digest(module.source.text) for module in library.modules()},
        "axioms": {reading: [fingerprint(c) for c in axioms[reading] if c.kind == "axiom"] for reading in axioms},
    }
    for reading in axioms:
        entries[f"{reading} files"] = [module.name for module in library.modules(reading)]
        entries |= _entries(library.modules(reading), proved)
    return Index.of(entries)


def _entries(modules: Sequence[Module], proved: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    shared: dict[str, Term | Symbol] = {}
    for module in modules:
        groups: list[Sequence[Item]] = []
        parts = [_part(part, groups) for part in module.parts]
        own: list[Term | Symbol] = [*module.exports.givens, *[site.symbol for site in module.definitions]]
        entries[module.key] = {"parts": parts, "terms": pack([own, *groups], shared)}
        shared |= {shared_name(module.name, place): item for place, item in enumerate(own)}
        provable: list[Claim | DefinitionSite] = [*module.definitions, *module.claims]
        entries[f"{module.key} proved"] = {x.span.start: proved[place_of(x)] for x in provable if place_of(x) in proved}
        for claim in module.claims:
            entries[f"{module.key} {claim.name}"] = pack([[claim.statement]], shared)
            entries[f"{module.key} {claim.name} parts"] = _parts_of(claim, shared)
    return entries


def _part(part: Any, groups: list[Sequence[Item]]) -> list[Any]:
    """Its terms are added to `groups`, from where they are taken again in the same order."""
    if isinstance(part, Module):
        return ["use", part.name]
    if isinstance(part, Scope):
        groups += [list(part.usual_types.values()), *[[given, *rest] for given, rest in part.givens.items()]]
        return ["scope", list(part.types), list(part.usual_types), len(part.givens), list(part.absent)]
    if isinstance(part, DefinitionSite):
        groups.append([part.symbol])
        return ["define", part.span.start, part.span.end]
    if isinstance(part, Claim):
        plain = {
            key: getattr(part, key) for key in ("name", "kind", "title", "notes", "expected", "routine", "subject")
        }
        return ["claim", part.span.start, part.span.end, plain]
    return [type(part).__name__.lower(), part.span.start]


def _parts_of(claim: Claim, shared: Mapping[str, Term | Symbol]) -> dict[str, Any]:
    own = {
        name: meaning
        for name, meaning in claim.scope.names.items()
        if isinstance(meaning, Term)
        and meaning is not PRIMITIVE_SCOPE.names.get(name)
        and not (meaning in claim.scope.givens and meaning.name == name)
    }
    groups = [
        [claim.conclusion],
        [premise.variable if isinstance(premise, Fixed) else premise.formula for premise in claim.premises],
        list(own.values()),
        [formula for formula, _ in claim.lines],
        [formula for formula, _ in claim.conclusions],
    ]
    return {
        "labels": [premise.label if isinstance(premise, Assumed) else None for premise in claim.premises],
        "names": list(own),
        "lines": [[span.start, span.end] for _, span in claim.lines],
        "conclusions": [node.span.start for _, node in claim.conclusions],
        "terms": pack(groups, shared),
    }
