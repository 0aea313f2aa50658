"""Where a postulate comes from. The kernel carries this tag through every proof, and it decides the verdict."""

from __future__ import annotations

from collections.abc import Iterable

from ..kernel.rules import Postulate

# Only the first two leave a result `proved`: the shipped axioms, and a shipped result that the index has as proved.
AXIOM, INDEXED = "axiom", "indexed"
OWN_AXIOM, CITED, ADMITTED, UNPROVED = "own axiom", "cited", "admitted", "unproved"


def names(rests_on: Iterable[Postulate], *origins: str) -> tuple[str, ...]:
    return tuple(sorted({postulate.name for postulate in rests_on if postulate.origin in origins}))


def is_proved(rests_on: Iterable[Postulate]) -> bool:
    return all(postulate.origin in (AXIOM, INDEXED) for postulate in rests_on)
