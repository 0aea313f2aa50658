import json
import runpy
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings

import pbverify
from pbverify import testing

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
        ("kl_inverse_upper", "single", {"float32": True}), ("seeger", "built_in_delta", {"fix": {"delta": 0.025}}),
    ],
)  # fmt: skip
def test_a_correct_implementation_passes(name, function, options):
    assert testing.assert_conforms(name, CODE[function], timeout=30, **options).vectors > 20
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
