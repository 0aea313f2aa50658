import csv
import json
import math
from pathlib import Path

import pytest

import pbverify

ROWS = """risk,kl/n,n,reported
.0951,.1383,60000,.3155
.0742,.1856,60000,.3275
.0090,.0704,30000,.0968
.0204,.0010,30000,.0279
.0127,.0001,30000,.0155
"""
VERDICTS = ["consistent"] * 3 + ["too-low"] * 2


@pytest.fixture
def audit(tmp_path):
    def run(text, bound="seeger", **options):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return pbverify.audit(tmp_path / "table.csv", bound, **options).rows

    return run


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "\ufeffTable 1\n\n" + ROWS.upper().replace(",", " ; ").replace(".", "0,").replace("0000 ", "0.000 "),
        ROWS.replace(".0279", "2.79%")
        .replace("30000", "30000.00000")
        .replace("60000", '"60,000"')
        .replace(".0001", "1e-4"),
        "".join(f"{index or ''},{line}\n" for index, line in enumerate(ROWS.splitlines())),
    ],
)
def test_rows_from_the_literature(audit, text):
    rows = audit(text, constants={"delta": "0.025"})
    assert [row.verdict for row in rows] == VERDICTS
    assert all("n = 60000" in row.explanations[0] for row in rows[3:])


def seeger(risk=0.1, kl=25, n=2000, delta=0.05):
    return float(pbverify.seeger(risk, kl, n, delta))


@pytest.mark.parametrize(
    ("reported", "verdict", "slip"),
    [
        (lambda: seeger(n=4000), "too-low", "another n: n = 4000"),
        (lambda: seeger(delta=0.01), "too-high", "another delta: delta = 0.01"),
        (lambda: seeger(kl=25 / 2000), "too-low", "KL/n for KL"),
        (lambda: seeger(kl=25 / math.log(2)), "too-high", "bits for nats"),
        (lambda: seeger(kl=25 - math.log(2 * 2000**0.5)), "too-low", "no 2*sqrt(n)"),
        (lambda: seeger(float(pbverify.chernoff(0.1, 0.01, 1000))), "too-high", "a Monte Carlo step"),
        (lambda: 2 * seeger(), "too-high", "a factor 2"),
        (lambda: 1 - seeger(), "too-high", "accuracy for error"),
    ],
)
def test_a_slip_is_offered(audit, reported, verdict, slip):
    (row,) = audit(f"risk,kl,n,delta,reported\n0.100000,25.0000,2000,0.05,{reported():.6f}")
    assert (row.verdict, [text.startswith(slip) for text in row.explanations]) == (verdict, [True])


def test_a_missing_monte_carlo_step(audit):
    table = f"risk,kl,n,delta,m,delta',reported\n0.100000,25.0000,2000,0.05,500,0.01,{seeger():.6f}"
    assert audit(table, "monte_carlo")[0].explanations[0].startswith("a missing Monte Carlo step")


def test_rounding_decides_the_verdict(audit):
    rows = audit(
        "risk,kl,n,delta,reported\n0.1,5,1000,0.05,0.11\n0.10,5,1000,0.05,0.11\n0.9,500,100,0.05,1.00", "mcallester"
    )
    assert [row.verdict for row in rows] == ["too-low", "too-low", "consistent"]
    rows = audit("risk,kl,n,delta,reported\n0.1,5,1000,0.05,0.14\n0.10,5,1000,0.05,0.14", "mcallester")
    assert [row.verdict for row in rows] == ["consistent", "too-low"]


def test_the_least_value_may_lie_inside_a_parameters_interval(audit):
    constants = {"risk": 0, "kl": "0.1", "n": 1, "delta": "0.9"}
    least = math.sqrt((0.1 - math.log(0.9)) / 2)
    assert audit(f"lambda,reported\n1,{least:.7f}", "linear_bound", constants=constants)[0].verdict == "consistent"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("risk,kl,reported\n0.1,5,0.2", "no column `n`.*--constant n="),
        ("risk,kl,n,reported\n0.1,,100,0.2", r"row 2, column 2 \(`kl`\): the cell is empty"),
        ("risk,kl,n,reported\n9.5,5,100,0.2", "row 2, column 1 .*percentage"),
        ("risk,kl,n,reported\n0.1,5,10.5,0.2", "row 2, column 3 .*whole"),
        ("risk;kl;n;reported\n0;5;60,000;1", "decimal mark or a mark of thousands"),
        ("risk,kl,n,N,reported\n0.1,5,10,10,0.2", "`n` is given twice"),
    ],
)
def test_bad_input(audit, text, message):
    with pytest.raises(pbverify.InputError, match=message):
        audit(text, constants={"delta": "0.05"})


def test_the_command_maps_columns_and_writes_inert_text(run):
    Path("t.csv").write_text("model,Err (%),pen,size,cert\n=cmd(),2.04,.0010,30000,.0279\n-x,9.51,.1383,60000,.3155\n")
    options = "--column risk=err --column kl=pen --column n=size --column reported=cert --constant delta=0.025"
    done = run("audit", "t.csv", "--bound", "seeger", *options.split(), "--kl-per-n", "--out", "o.csv", "--json")
    assert (done.exit_code, [row["verdict"] for row in json.loads(done.stdout)["rows"]]) == (
        1,
        ["too-low", "consistent"],
    )
    assert [row[0] for row in csv.reader(Path("o.csv").read_text().splitlines())] == ["model", "'=cmd()", "'-x"]
