"""The verification report, as Markdown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from ..checker.results import Derived, Problem, Result
from ..numerics.decimals import to_decimal
from ..reference.examples import Figure, WorkedExample
from ..worlds.witnesses import Counterexample, Failure
from .verification import Verification

SCOPE = """\
Theorems are about finitely supported distributions of any size, for any number of hypotheses, data points and
examples. The versions for general measurable spaces are standard, and are not checked here. In particular, on an
infinite class the normalising constant of a tilt can be infinite, which cannot happen in this logic."""


def markdown(verification: Verification) -> str:
    blocks = [
        "# Verification report",
        f"Written by `pbverify report`; do not edit. {tally(verification)}.",
        *_findings(verification),
        *_results(verification.results),
        *_derivations(verification.results),
        *_examples(verification.examples),
        *_axioms(verification),
    ]
    return "\n\n".join(blocks) + "\n"


def tally(verification: Verification) -> str:
    def counted(noun: str, verdicts: list[str]) -> list[str]:
        parts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts).most_common())
        return [f"{len(verdicts)} {noun}{'s' * (len(verdicts) != 1)}: {parts}"] if verdicts else []

    parts = counted("result", [result.statement for result in verification.results])
    parts += counted("printed figure", [figure.verdict for figure in verification.figures])
    return "; ".join(parts) or "No results and no printed figures"


def short(value: str, digits: int = 10) -> str:
    return to_decimal(Fraction(value), digits)


def figure_finding(figure: Figure) -> str:
    rounding = "" if figure.rounding == "nearest" else f" (rounded {figure.rounding})"
    verdict = "correctly rounded" if figure.verdict == "correct" else figure.verdict
    digits = max(10, len(figure.printed) + 3)
    parts = [f"{figure.printed}{rounding} is {verdict}: the value is {short(figure.value, digits)}", *figure.remarks]
    return "; ".join(parts)


def witness_summary(witness: Counterexample) -> str:
    if witness.failure_probability is None:
        return "Every hypothesis holds, and the conclusion is false."
    plural = "s" * (witness.failing_samples != 1)
    samples = f"{witness.failing_samples} {f'type{plural} of sample' if witness.by_type else f'sample{plural}'}"
    chance, allowed = witness.failure_probability, f"It allows {witness.allowed_probability}."
    if "coins" in witness.values:
        return (
            f"The tosses of h1 alone break the claim on {samples}. The same goes for each of the other hypotheses, "
            f"independently, so the claim fails with probability at least {chance}. {allowed}"
        )
    return f"The claim fails on {samples}, of total probability {chance}. {allowed}"


def witness_values(witness: Counterexample) -> list[str]:
    return [
        f"{value.split()[0]} hypotheses under a uniform prior, each wrong with probability {value.split()[-1]}"
        if name == "coins"
        else f"{name} = {value}"
        for name, value in witness.values.items()
    ]


def failure_rows(failures: Sequence[Failure]) -> tuple[list[str], list[list[str]]]:
    """A table of the places where the claim fails."""
    rows = [
        {**failure.values, "probability": failure.probability, "left side": failure.left, "right side": failure.right}
        for failure in failures
    ]
    columns = list(dict.fromkeys(name for row in rows for name, cell in row.items() if cell))
    return columns, [[row.get(name) or "" for name in columns] for row in rows]


def prose(text: str) -> str:
    """A file's own words stay words: they cannot become links, images or HTML."""
    parts = re.split(r"(`[^`]+`)", " ".join(text.split()))
    return "".join(
        part if index % 2 else re.sub(r"([\\\[\]<>*`#|$])", r"\\\1", part) for index, part in enumerate(parts)
    )


def code(text: str) -> str:
    return f"`{text.replace('`', chr(39))}`"


def _block(lines: Iterable[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in line) + " |" for line in lines)


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(code, names))


def _problem(problem: Problem) -> Iterator[str]:
    yield f"Line {problem.line} of {code(problem.file)}, **{problem.code}**:"
    yield _block([problem.source])
    yield f"{prose(problem.message)}."


def _findings(verification: Verification) -> Iterator[str]:
    faulted = [result for result in verification.results if result.statement != "proved" or result.problems]
    figures = [figure for figure in verification.figures if figure.verdict != "correct" or figure.remarks]
    figures.sort(key=lambda figure: figure.verdict == "correct")
    problems = [problem for example in verification.examples for problem in example.problems]
    yield "## Findings"
    warned: list[Result | WorkedExample] = [*verification.results, *verification.examples]
    warnings = [f"- Warning on {code(item.name)}: {prose(text)}." for item in warned for text in item.warnings]
    if not (faulted or figures or problems or warnings):
        yield "None."
    if faulted:
        yield _table(
            ["claim", "what it says", "statement", "derivation"],
            ([code(r.name), prose(r.title), r.statement, derivation_verdict(r)] for r in faulted),
        )
    if figures:
        yield "\n".join(f"- {code(f.example)}, {code(f.name)}: {prose(figure_finding(f))}." for f in figures)
    if warnings:
        yield "\n".join(warnings)
    for problem in problems:
        yield from _problem(problem)
    for result in faulted:
        yield f"### {code(result.name)}"
        yield _block(result.text)
        yield from map(prose, result.notes)
        for problem in result.problems:
            yield from _problem(problem)
        if result.assumes:
            yield f"It rests on {_names(result.assumes)}."
        if result.witness:
            yield from _witness(result.witness)


def derivation_verdict(result: Result) -> str:
    codes = ", ".join(dict.fromkeys(problem.code for problem in result.problems))
    return f"{result.derivation} ({codes})" if codes else result.derivation


def _witness(witness: Counterexample) -> Iterator[str]:
    yield f"Counterexample, confirmed with exact rationals and Arb. {witness_summary(witness)}"
    if witness.values:
        yield _block(witness_values(witness))
    columns, rows = failure_rows(witness.failures[:4])
    if columns:
        some = " (the first cases)" if (witness.failing_samples or 0) > len(rows) else ""
        yield f"Where {code(witness.comparison) if witness.comparison else 'the claim'} fails{some}:"
        yield _table(columns, ([code(cell) for cell in row] for row in rows))


def _results(results: Sequence[Result]) -> Iterator[str]:
    proved = [result for result in results if result.statement == "proved"]
    if not proved:
        return
    yield "## What is proved"
    yield SCOPE
    for result in [result for result in proved if result.kind != "lemma"]:
        yield f"### {code(result.name)}{': ' + prose(result.title) if result.title else ''}"
        yield _block(result.text)
        yield from map(prose, result.notes)
        lines = [f"- Stated on line {result.line} of {code(result.file)}."]
        lines += [f"- Ledger: {code(line)}." for line in (result.ledger.lines if result.ledger else ())]
        lines += [f"- Its proof names {_names(result.uses)}."] if result.uses else []
        lines += [
            f"- Axioms: {_names(result.axioms) or 'none'}.",
            f"- Cited results: {_names(result.cites) or 'none'}.",
        ]
        yield "\n".join(lines)
    if lemmas := [result for result in proved if result.kind == "lemma"]:
        yield "### Lemmas"
        yield _table(
            ["lemma", "statement", "rests on"],
            ([code(r.name), code("; ".join(r.text)), _names([*r.axioms, *r.cites]) or "nothing"] for r in lemmas),
        )


def derivation_lines(derived: Derived) -> list[str]:
    lines = [f"given:    {derived.given}"]
    for stage in derived.stages:
        lines += [f"  {stage.action}:", f"    {stage.result}"]
    return [*lines, f"derived:  {derived.derived}", *([f"at:       {derived.optimum}"] if derived.optimum else [])]


def _derivations(results: Sequence[Result]) -> Iterator[str]:
    if any(result.derived for result in results):
        yield "## What SymPy derived"
        yield (
            "SymPy is given the left side, or the objective, and nothing of the answer. Its sums run over a support of "
            "symbolic size m. The kernel then proves that the closed form is right."
        )
    for result in results:
        for derived in result.derived:
            yield f"### For {code(result.name)}"
            yield _block(derivation_lines(derived))


def _examples(examples: Sequence[WorkedExample]) -> Iterator[str]:
    if examples:
        yield "## Worked examples"
        yield "Values are computed by mpmath and certified by Arb. `reference_values.json` has them to 50 digits."
    for example in examples:
        yield f"### {code(example.name)}{': ' + prose(example.title) if example.title else ''}"
        yield from map(prose, example.notes)
        yield from (f"Confirmed: {code(formula)}." for formula in example.holds)
        figures = {figure.name: figure for figure in example.figures}
        rows = []
        for value in example.values:
            figure = figures.get(value.name)
            rounding = f", rounded {figure.rounding}" if figure and figure.rounding != "nearest" else ""
            verdict = (
                "" if figure is None else figure.verdict if figure.verdict == "correct" else f"**{figure.verdict}**"
            )
            printed = figure.printed + rounding if figure else ""
            rows.append([code(value.name), code(value.formula), short(value.value), printed, verdict])
        if rows:
            yield _table(["quantity", "formula", "value", "printed", "verdict"], rows)


def _axioms(verification: Verification) -> Iterator[str]:
    if verification.axioms:
        yield f"## The {len(verification.axioms)} axioms"
    for axiom in verification.axioms:
        yield f"{code(axiom.name)}: {prose(axiom.title)}"
        yield _block(axiom.text)
