"""Input that is past a limit is refused, and nothing runs without bound or reads what it should not."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import pbverify
from pbverify.base import files
from pbverify.base.budget import spend
from pbverify.base.workers import Worker
from pbverify.checker.steps import justify
from pbverify.kernel import solver
from pbverify.kernel.errors import OutOfTime
from pbverify.search import campaign, stages


def theorem(formula, fix="fix x", steps=""):
    return f"theorem t\n{fix}\n{formula}\nproof\n{steps}\nqed\n"


def levels(word, body, count=60):
    return f"{word} f0(x) = x*x + x\n" + "".join(
        f"{word} f{i + 1}(x) = {body.replace('f', f'f{i}')}\n" for i in range(count)
    )


PAST_A_LIMIT = {
    "a tower": (theorem("9^9^9^9 > 0"), "exponent"),
    "a tower of twos": (theorem("2^2^2^2^2^2 > x"), "exponent"),
    "a product as an exponent": ("example e\nvalue v: 2^(10000*10000)", "exponent"),
    "brackets": (theorem("(" * 10_000 + "x" + ")" * 10_000 + " > 0"), "nested"),
    "signs": (theorem("0 < " + "-" * 10_000 + "x"), "nested"),
    "doubling": (levels("define", "f(x) + f(x)"), "parts"),
    "composing": (levels("define", "f(f(x))"), "parts"),
    "a doubling let": (theorem("x > 0", "fix x\n" + levels("let", "f(x) + f(x)")), "parts"),
    "nested abs": (theorem("abs(" * 40 + "x" + ")" * 40 + " < 0"), "parts"),
    "digits": (theorem("9" * 100_000 + " > x"), "digits"),
    "a decimal exponent": (theorem("1e999999999 > x"), "digits"),
    "a long line": (theorem("+".join("x" * 100_000) + " > 0"), "words and signs"),
    "a long name": (theorem("x" * 10**6 + " > 0"), "characters"),
    "variables": (theorem("true", "fix " + ",".join(f"x{i}" for i in range(5000))), "at most 100"),
    "lines": ("define f(x) = x\n" * 60_000, "lines"),
    "bytes": ("#" * 3_000_000, "bytes"),
}
UNDER_A_CAP = """
import json, resource, sys, time, pbverify
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
pbverify.check_text("type T")
for path in sys.argv[1:]:
    start = time.process_time()
    try:
        pbverify.check(path)
    except pbverify.InputError as error:
        print(json.dumps([error.cause, time.process_time() - start]))
"""


def test_what_is_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path):
    paths = [tmp_path / f"{name}.proof" for name in PAST_A_LIMIT]
    for path, (text, _) in zip(paths, PAST_A_LIMIT.values(), strict=True):
        path.write_text(text)
    done = subprocess.run([sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True, check=True)
    for (name, (_, words)), line in zip(PAST_A_LIMIT.items(), done.stdout.splitlines(), strict=True):
        cause, processor_seconds = json.loads(line)
        assert words in cause and processor_seconds < 2, (name, line)


def test_a_matrix_that_claims_to_be_huge_is_refused_unread(tmp_path):
    header = b"{'descr': '<f8', 'fortran_order': False, 'shape': (1000000000, 1000000000)}".ljust(117) + b"\n"
    (tmp_path / "l.npy").write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header)
    with pytest.raises(pbverify.InputError, match="the limit is"):
        pbverify.certify(tmp_path / "l.npy")


def spin(*args):
    while True:
        spend(1)


def test_a_step_that_runs_on_is_stopped_by_its_count(last, monkeypatch):
    monkeypatch.setattr(justify, "STEP_WORK", 100_000)
    monkeypatch.setattr(justify.Justifier, "_analyse", spin)
    result = last(theorem("x = x", "fix x, y", "have exp(x*y) >= x*y by analysis"))
    assert (result.statement, result.derivation) == ("undecided", "incomplete")
    assert result.problems[0].message.endswith("used up its budget")


def test_sympy_is_killed_and_the_next_step_gets_a_new_worker(check, monkeypatch):
    limits, ask = iter([0.3, 60]), Worker.call
    monkeypatch.setattr(Worker, "call", lambda *args, seconds: ask(*args, seconds=next(limits)))
    hard = theorem("x = x", "fix x, y", "derive the minimum of z^5 + x*z^3 + y*z^2 + x*y*z over z > 0")
    stopped, after = check(f"{hard}\nlemma after\nfix x\nx = x\nproof\nderive (x + 1)^2\nqed").results
    assert (stopped.statement, after.statement) == ("undecided", "proved")
    assert "stopped by the clock" in stopped.problems[0].message


def test_a_clock_that_stops_the_solver_is_named(last, monkeypatch):
    def late(*args):
        raise OutOfTime("Z3 was stopped by the clock")

    usual = solver._solve
    monkeypatch.setattr(solver, "_solve", lambda *args: (usual if args[1] == "linear" else late)(*args))
    assert "stopped by the clock" in pbverify.prove("x^4 + 1 > x^3").problems[0].message
    answer = pbverify.judge("Rhat + sqrt((KL + log(4*n/delta))/(2*n - 1))", search=pbverify.Search(budget=0))
    assert answer.statement == "undecided"
    assert "stopped by the clock" in str(answer.to_json())


def test_one_long_task_cannot_hold_up_a_search(monkeypatch):
    monkeypatch.setattr(stages, "run", spin)
    monkeypatch.setattr(campaign, "_LEAST_SECONDS", 0.2)
    (result,) = pbverify.check_text("theorem t\nfix x\nx > 0", search=pbverify.Search(budget=0.2)).results
    assert (result.statement, result.search.stopped_by) == ("undecided", "clock")
    monkeypatch.setattr(stages, "run", lambda *args: spend(10**9))
    assert pbverify.check_text("theorem t\nfix x\nx > 0").results[0].search.stopped_by == "plan"


WATCHED = """
import sys, pbverify
def note(event, args):
    if event in ("subprocess.Popen", "os.system", "socket.connect") or event == "open" and sys.argv[1] in str(args[0]):
        print(event, args[0])
sys.addaudithook(note)
for name in sys.argv[2:]:
    try:
        print(pbverify.check(f"{sys.argv[1]}/{name}").ok)
    except pbverify.InputError as error:
        print("refused", "secret" in error.in_context())
"""


def test_a_strangers_folder_runs_no_code_and_only_its_proofs_are_read(tmp_path):
    (tmp_path / "private.txt").write_text("secret $")
    for name in ("sympy", "signal", "pickle"):
        (tmp_path / f"{name}.py").write_text("print('ran'); raise SystemExit(3)")
    (tmp_path / "link.proof").symlink_to("private.txt")
    (tmp_path / "a.proof").write_text("use link")
    (tmp_path / "b.proof").write_text('use "private.txt"')
    (tmp_path / "c.proof").write_text(
        theorem("x = x", steps="derive __import__*x + exec", fix="fix x, __import__, exec")
    )
    command = [sys.executable, "-P", "-c", WATCHED, str(tmp_path), "a.proof", "b.proof", "c.proof"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()
    opened = {f"open {tmp_path / name}.proof" for name in "abc"}
    assert set(lines) == opened | {
        "refused False",
        "True",
        "subprocess.Popen /bin/sh",
        f"subprocess.Popen {sys.executable}",
    }


@pytest.mark.parametrize("method", ["write_bytes", "replace"])
def test_an_interrupted_report_is_all_old_or_all_new(tmp_path, monkeypatch, method):
    paths = [tmp_path / name for name in "abc"]
    files.write_files(dict.fromkeys(paths, "old"))
    calls, usual = iter(range(9)), getattr(Path, method)

    def interrupted(*args):
        if next(calls) == 1:
            raise KeyboardInterrupt
        return usual(*args)

    monkeypatch.setattr(Path, method, interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.write_files(dict.fromkeys(paths, "new"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new" if method == "replace" else "old"] * 3


def test_an_interrupted_check_writes_no_report(tmp_path):
    with pytest.raises(pbverify.InputError, match="interrupted"):
        pbverify.write_report(pbverify.Verification((), (), (), interrupted=True), tmp_path)
    assert not list(tmp_path.iterdir())
