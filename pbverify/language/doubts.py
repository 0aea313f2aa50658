"""Where a reader could take a statement to say something other than it does.

Stored files keep their meaning, so none of these is an error. Each is a warning that names the way to be plain.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..kernel.polynomial import constant, expand
from ..kernel.terms import Kind, Term, subterms
from ..kernel.types import BOOL, NAT
from ..logic.formulas import Defined, Listing, definitions_in
from ..logic.known import Role
from .conversions import as_real
from .scope import ALWAYS_KNOWN, GENERAL_WORDS, PRIMITIVE_SCOPE, Claim, Scope


def about_claim(claim: Claim) -> list[str]:
    if claim.shipped:
        return []
    terms = [*claim.parameters, claim.statement]
    return list(dict.fromkeys([*claim.doubts, *about_terms(terms, claim.scope), *_local_names(claim)]))


def about_terms(terms: Sequence[Term], scope: Scope) -> list[str]:
    """What is in doubt about the names that they use, directly or through other definitions."""
    symbols = definitions_in(terms, lambda symbol: filter(None, [symbol.body, symbol.domain]))
    found = [*scope.file_doubts]
    for symbol in symbols:
        if symbol.hides:
            own = f"`{symbol.name}` is the definition at {symbol.place}, and not the library's"
            found.append(f"{own}; it is shown as `{symbol.shown}`")
        found += [f"in the definition of `{symbol.name}`, {doubt}" for doubt in symbol.doubts]
    used = {*symbols, *[free for term in terms for free in term.free]}
    return found + [doubt for meaning, doubt in scope.doubted.items() if meaning in used]


def _local_names(claim: Claim) -> Iterator[str]:
    """A function or a truth value that a `given`, a `fix` or a `let` has named like one of the library's."""
    written = set(re.findall(r"\w+", " ".join(span.text for _, span in claim.lines)))
    newer = GENERAL_WORDS if claim.reading == "general" else ()
    for name in [*ALWAYS_KNOWN, *newer, *[name for name in claim.scope.core_definitions if name != Role.PI]]:
        meaning = claim.scope.names.get(name)
        is_own = isinstance(meaning, Term) and meaning is not PRIMITIVE_SCOPE.names.get(name)
        if is_own and name in written and (meaning.type.is_function or meaning.type == BOOL):  # type: ignore[union-attr]
            what = "a variable" if meaning.kind is Kind.VARIABLE else "an abbreviation"  # type: ignore[union-attr]
            yield f"`{name}` is {what} here, and not the library's"


def cut_samples(term: Term, written: str = "") -> list[str]:
    """A definition such as `Rhat` reads only as many points as its hidden `n` says. One that was `written` is meant."""
    found = []
    for part in subterms(term):
        if not isinstance(part.head, Defined):
            continue
        hidden = zip(part.head.parameters[: part.head.implicit], part.args, strict=False)
        sizes = {name.name: constant(expand(as_real(arg))) for name, arg in hidden if arg.type == NAT}
        if not sizes or None in sizes.values() or any(re.search(rf"\[[^]]*\b{name}\s*=", written) for name in sizes):
            continue
        for sample in [arg for arg in part.args if isinstance(arg.head, Listing) and arg.head.name == "sample"]:
            if len(sample.args) > sum(filter(None, sizes.values())):
                counts = " and ".join(f"{name} = {size}" for name, size in sizes.items())
                rest = f"so `{part.head.name}` leaves the rest out"
                found.append(f"a sample has {len(sample.args)} points, but {counts}, {rest}")
    return list(dict.fromkeys(found))
