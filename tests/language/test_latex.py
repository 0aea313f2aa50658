import pytest

import pbverify
from pbverify.language.printers.latex import statement_of


@pytest.mark.parametrize(
    ("claimed", "latex"),
    [
        ("x - (y - 1) <= -(x + y)", r"x - (y - 1) \le -(x + y)"),
        ("x*(-y) = 2*3", r"x\,(-y) = 2 \cdot 3"),
        ("2*(x/y) != (x/y)^2", r"2 \cdot \frac{x}{y} \ne \left( \frac{x}{y} \right)^{2}"),
        ("(-x)^2 > -x^2", "-x^{2} < (-x)^{2}"),
        ("sum[i < 3](i + x)*y < 1", r"\left( \sum_{i < 3} (i + x) \right)\,y < 1"),
        ("log(x/y)*x < abs(y)", r"\log \frac{x}{y} \cdot x < |y|"),
        ("for all x: exists y: x < y", r"for all $x' \in \mathbb{R}$, there is $y' \in \mathbb{R}$ with $$x' < y'"),
        ("(for all t: t < x) implies y < 0", r"if [for all $t \in \mathbb{R}$, $t < x$], then"),
    ],
)
def test_a_formula_keeps_its_meaning(loader, claimed, latex):
    (claim,) = loader.load_text(f"theorem t\nfix x, y\n{claimed}").claims
    assert latex in statement_of(claim)


def test_an_abbreviation_is_put_back_only_where_it_fits(loader):
    (claim,) = loader.load_text("theorem t\nfix x, y\nlet f(a) = a*a + x\nf(y) < y*x + x").claims
    assert statement_of(claim).endswith(r"Write $f(a) := a\,a + x$. Then $$f(y) < y\,x + x$$")


def test_results_display_as_mathematics_in_a_notebook(check):
    verification = check("theorem t\nfix delta > 0\nsqrt(delta) > 0\nproof\nqed")
    for shown in (verification, verification["t"], pbverify.prove("sqrt(delta) >= 0", "delta > 0")):
        assert r"$$\sqrt{\delta}" in shown._repr_latex_() and "roved" in shown._repr_latex_()
    assert r"\mathrm{kl}(\hat{R}(Q, S) \,\|\, R(Q))" in pbverify.show("seeger")._repr_latex_()
    assert pbverify.kl_inverse_upper("1e-9", 0)._repr_latex_() == r"$[1 \times 10^{-9},\; 1 \times 10^{-9}]$"


def test_export(run):
    assert r"\textsf{change\_of\_measure}" in run("export", "linear_bound").stdout
    text = run("export", "each_classifier", "--format", "markdown").stdout
    assert all(part in text for part in ("## Claim", "The statement is refuted", "This step fails", "Counterexample"))
    assert run("export", "nothing").exit_code == run("export", "markov", "--format", "rtf").exit_code == 2
