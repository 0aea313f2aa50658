"""Checking the library a file at a time."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pbverify.base.options import Search
from pbverify.checker import parallel
from pbverify.checker.results import Result
from pbverify.checker.run import Run

PROVED = Result("", "", 1, "theorem", "", "proved", "valid")


@pytest.mark.parametrize(
    ("first_proves", "settled"),
    [({"a:1:x": ["ax"]}, [("second", ("ax", "by"))]), ({}, []), ({"a:1:x": ["@b:1:y"]}, [])],
    ids=["paid", "never proved", "a circle"],
)
def test_a_verdict_counts_only_when_its_debts_are_paid(first_proves, settled, monkeypatch):
    owed = ["@a:1:x", "by"]
    answers = {"a": ([], first_proves), "b": ([replace(PROVED, axioms=tuple(owed))], {"b:1:y": owed})}
    monkeypatch.setattr(parallel, "_check_file", lambda search, new_axioms, file: answers[file])
    run = Run()
    monkeypatch.setattr(parallel, "in_every_reading", lambda loader, modules: modules)
    with ThreadPoolExecutor(1) as executor:
        run.search = Search(executor=executor)
        found = list(
            parallel.library_results(
                run, [SimpleNamespace(name="a", claims=[]), SimpleNamespace(name="b", claims=["second"])]
            )
        )
    assert [(claim, result.axioms) for claim, result in found] == settled
    assert ("b:1:y" in run.proved) == bool(settled)
