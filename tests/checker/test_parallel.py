"""Checking the library a file at a time. That it writes the same reports is tested by `.ci/run`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pbverify.base.options import Search
from pbverify.checker import parallel
from pbverify.checker.results import Result
from pbverify.checker.session import Session
from pbverify.language.loader import Module

PROVED = Result("", "", 1, "theorem", "", "proved", "valid")


@pytest.mark.parametrize(
    ("first_proves", "settled"),
    [({"a:1:x": ["ax"]}, [("second", ("ax", "by"))]), ({}, []), ({"a:1:x": ["@b:1:y"]}, [])],
    ids=["paid", "never proved", "a circle"],
)
def test_a_verdict_counts_only_when_its_debts_are_paid(first_proves, settled, monkeypatch):
    owed = ["@a:1:x", "by"]
    answers = {"a": ([], first_proves), "b": ([replace(PROVED, axioms=tuple(owed))], {"b:1:y": owed})}
    monkeypatch.setattr(parallel, "_check_file", lambda search, file: answers[file])
    session = Session()
    with ThreadPoolExecutor(1) as executor:
        session.search = Search(executor=executor)
        found = list(parallel.library_results(session, [Module("a", None), Module("b", None, claims=["second"])]))
    assert [(claim, result.axioms) for claim, result in found] == settled
    assert ("b:1:y" in session.records._new) == bool(settled)
