import csv
import io
import json
import math
import re
from pathlib import Path

import numpy as np
import pandas as pd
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


def full_table(change=lambda x: x, kind=float):
    inputs = [(kind(1 / 7), kind(40.1 / 3), 30001), (kind(1 / 13), kind(math.e), 1003)]
    rows = [f"{float(r)!r},{float(kl)!r},{n},0.05,{change(seeger(float(r), float(kl), n))}" for r, kl, n in inputs]
    return "\n".join(["risk,kl,n,delta,reported", *rows])


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        (lambda x: x * (1 - 4e-16), "consistent"),
        (lambda x: x + 2e-12, "consistent"),
        (lambda x: float(np.float32(x * (1 - 2e-7))), "consistent"),
        (lambda x: np.float32(x * (1 + 2e-7)), "consistent"),
        (lambda x: x * (1 - 2e-7), "too-low"),
        (lambda x: float(np.float32(x * (1 + 1e-3))), "too-high"),
    ],
)
def test_floating_point_is_allowed_for(audit, change, verdict):
    assert [row.verdict for row in audit(full_table(change))] == [verdict] * 2


def test_a_small_difference_is_shown_with_its_size(run):
    Path("t.csv").write_text(full_table(lambda x: x * (1 - 3e-11)))
    assert run("audit", "t.csv", "--bound", "seeger").exit_code == 0
    shown = run("audit", "t.csv", "--bound", "seeger", "--tolerance", "0").stdout
    reported, lower = re.search(r"reported (\S+); its inputs give (\S+) .*off by -\S+ \(3.0e-11 times", shown).groups()
    assert float(reported) < float(lower)
    Path("t.csv").write_text(full_table(lambda x: x * 1.004))
    assert "(0.4%)" in run("audit", "t.csv", "--bound", "seeger").stdout
    assert run("audit", "t.csv", "--bound", "seeger", "--tolerance", "0.005").exit_code == 0


@pytest.mark.parametrize("cell", ["nan", "", "--", "#DIV/0!"])
def test_one_bad_cell_spoils_one_row(audit, cell):
    rows = audit(ROWS.replace(".3275", cell), constants={"delta": "0.025"})
    assert [row.verdict for row in rows] == ["consistent", "unreadable", *VERDICTS[2:]]
    assert rows[1].remarks[0].startswith("column 4 (`reported`)")


LATEX = r"""
\begin{tabular}{ll} name & size \\ MNIST & 60000 \end{tabular}
% \begin{tabular}{ll}
\begin{table}\centering
\begin{tabular}{@{}lrrrr@{}}
\toprule
 & \multicolumn{2}{c}{inputs} & & \\ \cmidrule(lr){2-3}
model & \textbf{Risk} (\%) & $\mathrm{KL}/n$ & $n$ & reported \\ \midrule
\multicolumn{5}{l}{\emph{Convolutional}} \\
A \& B & 9.51 & $1.383\times10^{-1}$ & \multirow{2}{*}{60{,}000} & $\mathbf{.3155}$ \\ % good
C & \cellcolor{gray!20}7.42 & .1856 &  & .3175$_{\pm .0001}$ \\[2pt]
D & 0.90 & .0704 & 30\,000 & .0968\footnote{2} \\
Average & 5.94 & .1314 & 50000 & .2433 \\
\bottomrule
\end{tabular}
\end{table}
"""
MARKDOWN = """# Results

| model | risk | kl/n | n | reported |
|:--|--:|--:|--:|--:|
| `a\\|b` | (9.51 ± 0.01)% | .1383 | 60,000 | **.3155** |
| *C* | .0742 | .1856 | 60000 | $.3175 \\pm .0001$ |
| D | .0090 | .0704 | 30000 | .0968<sup>2</sup> |
| **Total** | .1783 | .3943 | 150000 | .7298 |
"""


@pytest.mark.parametrize(("text", "lines"), [(LATEX, [10, 11, 12]), (MARKDOWN, [5, 6, 7])])
def test_tables_from_documents(audit, text, lines):
    rows = audit(text, constants={"delta": "0.025"})
    assert [(row.line, row.verdict) for row in rows] == list(
        zip(lines, ["consistent", "too-low", "unreadable"], strict=True)
    )


def test_markdown_drops_no_cell_in_silence(audit):
    with pytest.raises(pbverify.InputError, match="row 6: it has 6 cells"):
        audit(MARKDOWN.replace("*C*", "C | 0.5"), constants={"delta": "0.025"})


def test_a_verdict_that_rests_on_a_spread_says_so(audit):
    (row,) = audit("risk,kl/n,n,delta,reported\n.0204 +/- .0010,.0010,30000,0.025,.0279")
    assert row.verdict == "consistent" and "without that it is too-low" in row.remarks[0]


def test_a_totals_row_gets_no_verdict_and_is_not_lost(tmp_path):
    (tmp_path / "t.csv").write_text(ROWS + ".2114,.3954,210000,.7832\n")
    found = pbverify.audit(tmp_path / "t.csv", "seeger", constants={"delta": "0.025"})
    assert [row.verdict for row in found.rows] == VERDICTS
    assert found.to_csv().splitlines()[-1].startswith('".2114",".3954","210000",".7832",""')


def test_a_percent_sign_in_a_name_is_no_unit(audit):
    text = "prior,risk,kl/n,n,bound at 95%\n50%,.0951,.1383,60000,.3155"
    assert audit(text, columns={"reported": "bound at 95%"}, constants={"delta": "0.025"})[0].verdict == "consistent"


def test_a_frame():
    frame = (
        pd.read_csv(io.StringIO(ROWS)).iloc[[0, 1, 3]].set_axis(list("abc")).assign(**{"kl/n": [0.1383, None, 0.0011]})
    )
    frame.loc["mean"] = frame.mean().round(4)
    rows = pbverify.audit(frame, "seeger", constants={"delta": "0.025"}).rows
    assert [(row.cells[0], row.verdict) for row in rows] == [("a", "consistent"), ("b", "unreadable"), ("c", "too-low")]


def test_inputs_that_no_world_has_are_remarked_on(audit):
    (row,) = audit("gibbs_risk,tandem,mu,reported\n0.400,0.100,0.300,0.10", "vote_cantelli")
    assert "no world has these arguments" in row.remarks[0]


def test_a_unit_above_the_header_is_not_dropped(audit):
    with pytest.raises(pbverify.InputError, match="row 1: it gives a unit above the header"):
        audit("Error (%),,,,\nrisk,reported,kl,n,delta\n0.50,0.71,10,60000,0.025")


def test_a_named_row_is_no_total_and_a_frames_index_holds_columns():
    columns = {"risk": ["0.010", "0.020", "0.030"], "KL (nats)": [10, 20, 30], "n": [1000, 2000, 3000]}
    frame = pd.DataFrame({"model": list("ABC"), **columns, "reported": ["0.048", "0.058*", "0.106"]})
    rows = pbverify.audit(frame.set_index(["model", "n"]), "seeger", constants={"delta": "0.05"}).rows
    assert [row.reported for row in rows] == ["0.048", "0.058", "0.106"]
