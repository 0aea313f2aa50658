"""The finite reading of the library is what stored files were written against, term for term."""

import json
from pathlib import Path

from pbverify.language.index import digest, fingerprint
from pbverify.language.library import shared_library
from pbverify.logic.packing import pack

PINNED = (Path(__file__).parents[1] / "cases/finite_statements.txt").read_text("utf-8").splitlines()


def present():
    for module in shared_library().modules("finite"):
        for symbol in [site.symbol for site in module.definitions]:
            yield f"define {symbol.name} {digest(json.dumps(pack([[symbol]])))}"
        for claim in module.claims:
            yield f"{'routine' if claim.routine else claim.kind} {claim.name} {fingerprint(claim)}"


def test_no_finite_statement_has_changed():
    assert set(PINNED) - set(present()) == set()


def test_no_routine_lemma_has_come_in():
    """It would fire in proofs that did not ask for it."""
    assert {line for line in present() if line.startswith("routine")} <= set(PINNED)
