import json
import os
import runpy
import sys
import time
import venv
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings

import pbverify
from pbverify import testing
from pbverify.conformance import pace

FILE = Path(__file__).with_name("implementations.py")
CODE = runpy.run_path(str(FILE))


def gross(found):
    return {finding.kind: finding for finding in found.findings if finding.severity == "gross"}


@pytest.mark.parametrize(
    ("name", "function", "options"),
    [
        ("kl", "kl", {}), ("kl_inverse_upper", "upper", {}), ("kl_inverse_lower", "lower", {}),
        ("seeger", "seeger", {}),
        ("catoni", "catoni", {}), ("binomial_upper", "binomial_upper", {}), ("divergence", "divergence", {}),
        ("gaussian_kl", "gaussian", {}), ("gibbs_posterior", "gibbs", {}),
        ("kl_inverse_upper", "swapped", {"args": "c,q"}), ("kl_inverse_upper", "of_accuracy", {"accuracy": True}),
        ("kl_inverse_upper", "by_keyword", {"args": "error=q, budget=c"}),
        ("kl_inverse_upper", "by_brentq", {}), ("kl_inverse_upper", "both_ends", {"pick": 1}),
        ("kl_inverse_upper", "one_end", {"constants": {"side": "upper", "steps": 99}}),
        ("kl_inverse_upper", "single", {"float32": True}), ("seeger", "built_in_delta", {"fix": {"delta": 0.025}}),
    ],
)  # fmt: skip
def test_a_correct_implementation_passes(name, function, options):
    assert testing.assert_conforms(name, CODE[function], timeout=30, **options).vectors > 20
    with suppress(pbverify.InputError):  # without its options, its signature may not even fit
        assert not options or not pbverify.conform(name, CODE[function]).ok


@pytest.mark.parametrize(
    ("name", "function", "kind", "flag"),
    [
        ("kl_inverse_upper", "never_starts", "unsafe", "near-one"),
        ("kl_inverse_upper", "zero_log_zero", "exception", "zero-log-zero"),
        ("kl_inverse_upper", "midpoint", "unsafe", "ordinary"),
        ("kl_inverse_upper", "in_float32", "unsafe", "tiny-budget"),
        ("kl_inverse_upper", "newton", "loose", "ordinary"),
        ("kl", "cancelling", "unsafe", "cancellation"),
        ("kl", "clamping", "unsafe", "infinite"),
        ("divergence", "drops_small_masses", "unsafe", "small-mass"),
        ("gaussian_kl", "gaussian_in_float32", "unsafe", "cancellation"),
        ("gibbs_posterior", "underflowing", "nan", "underflow"),
        ("binomial_upper", "inverts_the_pmf", "unsafe", "ordinary"),
        ("seeger", "delta_outside", "loose", "ordinary"),
        ("seeger", "ignores_delta", "unsafe", "extreme-delta"),
        ("divergence", "overwrites_a_list", "mutates", "ordinary"),
        ("seeger", "overwrites_a_number", "mutates", "ordinary"),
    ],
)
def test_a_fault_is_caught(name, function, kind, flag):
    assert flag in gross(pbverify.conform(name, CODE[function], timeout=30))[kind].flags


def test_a_tolerance_tells_a_slight_fault_from_a_gross_one():
    def shy(q, c):
        return CODE["upper"](q, c) * (1 - 1e-6)

    assert "unsafe" in gross(pbverify.conform("kl_inverse_upper", shy))
    found = pbverify.conform("kl_inverse_upper", shy, tolerance=2e-5)
    assert found.ok and ("unsafe", "slight") in [(finding.kind, finding.severity) for finding in found.findings]
    assert not pbverify.conform("kl_inverse_upper", CODE["upper"], strict=True).ok


def test_a_hang_is_a_finding_and_the_run_goes_on(run):
    result = run("conform", "kl_inverse_upper", f"{FILE}:endless", "--timeout", "1", "--json")
    answer = json.loads(result.stdout)
    (hang,) = [finding for finding in answer["findings"] if finding["severity"] == "gross"]
    assert (result.exit_code, answer["skipped"], hang["kind"], hang["input"]["q"]) == (1, 0, "hang", "nan")
    assert list(gross(pbverify.conform("kl_inverse_upper", CODE["endless"], timeout=1))) == ["hang"]


def test_a_crash_is_a_finding_and_the_run_goes_on():
    found = pbverify.conform("kl_inverse_upper", f"{FILE}:crashes", timeout=30)
    (crash,) = gross(found).values()
    assert (crash.kind, crash.count, crash.input, found.skipped) == ("exception", 1, {"q": "0.0", "c": "1.0"}, 0)
    assert "status 9" in crash.got


def test_a_module_may_print(run):
    Path("mine.py").write_text("print('hello')\ndef twice(x):\n    print(x)\n    return 2 * x\n")
    assert run("conform", "vote_factor_two", "mine:twice").exit_code == 0


@pytest.mark.parametrize(
    ("answer", "kinds"),
    [
        ("2 * float(r['gibbs_risk'])", []),
        ("json.dumps({'value': 2 * float(r['args'][0])})", []),
        ("json.dumps({'error': 'no'})", ["exception"]),
        ("'null'", ["nan"]),
        ("'hello'", ["exception"]),
    ],
)
def test_a_program_that_speaks_json_lines(answer, kinds):
    code = f"import json, sys\nfor line in sys.stdin: r = json.loads(line); print({answer}, flush=True)"
    assert list(gross(pbverify.conform("vote_factor_two", command=[sys.executable, "-c", code], timeout=30))) == kinds


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.py:f"], "missing.py: no such file"), (["math:nothing"], "cannot load"),
        (["math"], "name a function"),
        (["--command", "./missing"], "cannot run"), ([], "name one thing"),
        (["math:pow", "--args", "q"], "`p` is left"),
        (["math:pow", "--args", "q,x"], "`x` is unknown"), (["math:pow", "--tolerance", "-1"], "--tolerance"),
        (["math:sqrt"], "called with q, p, but its signature is (x, /): too many positional"),
        ([f"{FILE}:one_end"], "missing a required argument: 'side'"),
        ([f"{FILE}:both_ends"], "it returns 2 numbers; choose one with --pick"),
        ([f"{FILE}:both_ends", "--pick", "2"], "no entry 2"),
        (["math:pow", "--python", "./missing"], "--python: cannot"),
        (["--command", r"C:\tools\new.exe --fast"], r"cannot run `C:\tools\new.exe`"),
    ],
)  # fmt: skip
def test_bad_usage(run, words, message):
    result = run("conform", "kl", *words)
    assert (result.exit_code, message in result.stderr) == (2, True)


@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(testing.inputs("seeger"))
def test_the_strategies_and_the_assertion(args):
    testing.assert_matches("seeger", CODE["seeger"](*args), *args)
    with pytest.raises(AssertionError, match="is unsafe"):
        testing.assert_matches("seeger", pbverify.seeger(*args).floats[1] * (1 - 1e-12), *args, safe=True)


def test_a_failed_assertion_shows_the_findings():
    with pytest.raises(AssertionError, match="gross unsafe"):
        testing.assert_conforms("kl", CODE["clamping"])


def test_a_bound_may_be_clipped_at_one():
    assert pbverify.conform("catoni", lambda *args: min(1, CODE["catoni"](*args))).ok
    assert not pbverify.conform("kl", lambda q, p: min(1, CODE["kl"](q, p))).ok


def test_the_worst_case_leads_and_ordinary_inputs_are_summed_up_apart():
    found = pbverify.conform("kl_inverse_upper", CODE["mostly_coarse"])
    first = found.to_json()["findings"][0]
    assert (first["worst"]["got"], first["worst"]["error"], first["got"]) == ("0.0", "1", "0.0")
    assert (found.ordinary.largest_error, found.edges.largest_error) == ("1e-06", "1")
    assert str(found).split("\n\n")[1].startswith("gross unsafe") and "Ordinary inputs: " in str(found)


def test_a_solvers_tolerance_is_slight_only_where_there_is_something_to_solve():
    assert not pbverify.conform("kl_inverse_upper", CODE["by_brentq"], strict=True).ok
    assert not pbverify.conform("kl_inverse_upper", lambda q, c: CODE["upper"](q, c) + 1e-10).ok
    assert not pbverify.conform("kl", lambda q, p: CODE["kl"](q, p) + 1e-12).ok


def test_a_slow_function_is_waited_for_until_its_fault_is_found(monkeypatch):
    monkeypatch.setattr(pace, "_LEAST_WAIT", 0.01)
    monkeypatch.setattr(pace, "_SECONDS_WITH_A_FAULT", 0.3)
    found = pbverify.conform("binomial_upper", lambda *args: time.sleep(0.1) or CODE["inverts_the_pmf"](*args))
    assert list(gross(found)) == ["unsafe"] and found.skipped and "it is slow" in found.notes[0]


@pytest.mark.parametrize("package", [["__init__.py"], []])
def test_a_file_in_a_package_in_an_environment_without_pbverify(run, package):
    venv.create("env", symlinks=True)
    Path("src/pkg").mkdir(parents=True)
    files = {
        "terms.py": "two = 2",
        "run.py": "from .terms import two\ndef f(x, name, scale): return {name: two * scale * x}",
    }
    for name, text in (files | dict.fromkeys(package, "")).items():
        Path("src/pkg", name).write_text(text)
    options = ["--python", "env", "--pass", "name=vote", "--pass", "scale=1.0", "--pick", "vote"]
    done = run("conform", "vote_factor_two", "src/pkg/run.py:f", *options)
    assert done.exit_code == 0 and "__pycache__" not in os.listdir("src/pkg"), done.stderr


SMALL_TORCH = """
float32 = float64 = bool = None
class tensor:
    def __init__(self, x, dtype=None): self.x = x
    def mul(self, y): return tensor(self.x * y)
    def tolist(self): return self.x
"""


def test_a_function_of_tensors(run):
    """A stand-in with torch's interface, since torch itself is too large to install for one test."""
    Path("torch.py").write_text(SMALL_TORCH)
    Path("mine.py").write_text("import torch\ndef twice(x):\n    return x.mul(2)\n")
    done = run("conform", "vote_factor_two", "mine.py:twice")
    assert done.exit_code == 0 and "passed as torch tensors" in done.stdout
