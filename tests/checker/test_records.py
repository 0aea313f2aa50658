"""The cache of the library's verdicts."""

import pytest

from pbverify.base.cache import folder
from pbverify.base.options import Search
from pbverify.checker import records
from pbverify.checker.records import Records
from pbverify.checker.session import Session
from pbverify.language.loader import LIBRARY, deep_recursion

USES = "theorem t\n  fix x > 0\n  1 - 1/x <= log(x)\nproof\n  conclude by log_above_reciprocal\nqed"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PBVERIFY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def run(text=USES):
    """A result, and the library's results that had to be checked for it."""
    session, checked = Session(), []
    session.search = Search(budget=0, progress=checked.append)
    with deep_recursion():
        result = session.result(session.loader.load_text(text).claims[-1])
    session.records.save()
    return result, " ".join(checked)


def test_the_second_run_rests_on_the_same_axioms_without_the_work(cache):
    (first, cold), (second, warm) = run(), run()
    assert "log_above_reciprocal" in cold
    assert "log_above_reciprocal" not in warm
    assert first == second
    assert (second.statement, "exp_above_tangent" in second.axioms) == ("proved", True)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: b"\xff\x00", lambda data: data.replace(b"exp_log", b"exp_lag")]
)
def test_a_damaged_cache_is_rebuilt(cache, damage):
    first, _ = run()
    (file,) = cache.iterdir()
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    again, checked = run()
    assert (again, "log_above_reciprocal" in checked, file.read_bytes()) == (first, True, whole)


@pytest.mark.parametrize(("root", "file"), [("LIBRARY", "one.proof"), ("_PACKAGE", "__init__.py")])
def test_a_change_to_the_library_or_the_code_changes_the_key(root, file, tmp_path, monkeypatch):
    monkeypatch.setattr(records, root, tmp_path)
    keys = set()
    for text in ("a", "b"):
        (tmp_path / file).write_text(text)
        keys.add(Records()._key)
    assert len(keys) == 2


def test_no_record_can_prove_a_pitfall_or_a_users_claim(cache, monkeypatch):
    monkeypatch.setattr(Records, "axioms", lambda self, name: [])
    text = (LIBRARY / "pitfalls/voting.proof").read_text(encoding="utf-8").split("witness")[0]
    restated = text.split("theorem vote_never_worse")[1].replace("expect refuted, none", "")
    assert (
        run(f"use voting\ntheorem t {restated}\nproof\n  conclude by vote_never_worse\nqed")[0].statement == "undecided"
    )
    mine = "lemma a\n  1 = 2\nproof\nqed\ntheorem t\n  1 = 2\nproof\n  conclude by a\nqed"
    assert run(mine)[0].statement == "refuted"
    assert "rests on `a`" in run(mine)[0].problems[0].message


@pytest.mark.parametrize("variable", ["PBVERIFY_CACHE", "XDG_CACHE_HOME"])
def test_the_cache_is_never_sought_in_the_working_folder(variable, monkeypatch):
    monkeypatch.delenv("PBVERIFY_CACHE")
    monkeypatch.setenv(variable, "cache")
    assert folder() is None or folder().is_absolute()


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file is in the way")
    assert run()[0].statement == "proved"
