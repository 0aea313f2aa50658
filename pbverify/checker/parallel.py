"""Checks the shipped library in several processes, a file at a time.

A worker takes what other files prove on credit: in place of the axioms behind such a result it lists a debt, the
result's own name. A verdict counts only once each of its debts is paid by a proof whose own debts are paid.
"""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial

from ..base.options import Search
from ..base.workers import in_order
from ..language.loader import Module, deep_recursion
from ..language.scope import Claim
from .records import Records
from .results import Result
from .session import Session

_DEBT = "@"


class _Credit(Records):
    def __init__(self) -> None:
        super().__init__()
        self.file = ""
        self.proved: dict[str, list[str]] = {}

    def axioms(self, name: str) -> list[str] | None:
        return None if name.startswith(f"{self.file}:") else [_DEBT + name]

    def add(self, name: str, axioms: list[str]) -> None:
        self.proved[name] = axioms


@cache
def _worker() -> tuple[Session, _Credit, list[Module]]:
    gc.disable()
    session, credit = Session(), _Credit()
    session.records = credit
    return session, credit, session.loader.load_all()


def _check_file(search: Search, file: str) -> tuple[list[Result], dict[str, list[str]]]:
    session, credit, modules = _worker()
    session.search, credit.file = search, file
    module = next(module for module in modules if module.name == file)
    witnesses = [witness for each in modules for witness in each.witnesses]
    with deep_recursion():
        session.faulty_definitions(module)
        results = [session.result(claim, [w for w in witnesses if w.claim is claim]) for claim in module.claims]
    return results, credit.proved


def library_results(session: Session, modules: Sequence[Module]) -> Iterator[tuple[Claim, Result]]:
    """The verdicts whose debts are paid. Each file comes after those that it uses, so no debt waits for a later one."""
    paid: dict[str, list[str]] = {}

    def settled(axioms: Iterable[str]) -> list[str] | None:
        groups = [paid.get(name[1:]) if name.startswith(_DEBT) else [name] for name in axioms]
        return None if None in groups else sorted({name for group in groups for name in group or ()})

    work = partial(_check_file, Search(session.search.seed, session.search.budget))
    # Files differ much in length, so all are handed in at once.
    with closing(in_order(work, [m.name for m in modules], replace(session.search, jobs=len(modules)))) as checked:
        for module, (_, (results, proved)) in zip(modules, checked, strict=True):
            for name, owed in proved.items():
                if name not in paid and (axioms := settled(owed)) is not None:
                    paid[name] = axioms
                    session.records.add(name, axioms)
            for claim, result in zip(module.claims, results, strict=True):
                if (axioms := settled(result.axioms)) is not None:
                    yield claim, replace(result, axioms=tuple(axioms))
