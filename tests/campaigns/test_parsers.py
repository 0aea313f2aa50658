"""Whatever text a parser is given, the outcome is a result or an error with a place."""

import random
import re
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from random_terms import Terms

import pbverify
from pbverify.checker.run import open_run
from pbverify.checker.steps.outline import outline
from pbverify.kernel import symbols as s
from pbverify.kernel.terms import Kind, abstract, number, subterms, variable, with_args
from pbverify.kernel.types import BOOL, REAL
from pbverify.language.conversions import as_real
from pbverify.language.elaborate import elaborate
from pbverify.language.library import library_files
from pbverify.language.printers.latex import statement_of
from pbverify.language.printers.text import Printer
from pbverify.language.syntax.one_line import Formula
from pbverify.logic.formulas import Fixed, close, in_order, open_binder
from pbverify.report.site.mathml import typeset

TEXTS = [
    path.read_text("utf-8")
    for name, path in library_files().items()
    if name in ("linear", "regions", "voting", "gibbs_examples")
]
TOKENS = re.compile(r"\w+|[<>!=]=|<<|=>|->|[^\w ]| +")
WORDS = sorted({word for text in TEXTS for word in TOKENS.findall(re.sub(r'"[^"]*"', "", text))})
words = st.sampled_from(
    [*WORDS, *"{}[]()^|'λ≤²√\"#", "1e-9", "1e", "0.", "\x00", "\u0302", "ς", "-", "sup", "if", "fun"]
)
cells = st.sampled_from(
    [
        "0",
        "1",
        "0.5",
        ".25",
        "0,5",
        "5%",
        "1e-3",
        "",
        " ",
        "-1",
        "x",
        '"',
        "1/3",
        "1,000",
        "nan",
        "٣",
        "²",
        "1e999",
        "#",
        "id",
    ]
)
headers = st.sampled_from(["", "a,b\n", "y,a,b\n", "risk,kl,n,reported\n", "title\n,0,1\n", "\ufeffsep=;\n"])
tables = st.builds(
    lambda header, mark, rows: (header.replace(",", mark) + "\n".join(map(mark.join, rows))).encode(),
    headers,
    st.sampled_from(",;\t |"),
    st.integers(1, 4).flatmap(lambda width: st.lists(st.lists(cells, min_size=width, max_size=width + 1), max_size=5)),
) | st.binary(max_size=40)


@pytest.fixture
def fuzz(request):
    """Runs a property on this many examples, or with --long on 15 times as many."""

    def run(count, strategy, holds):
        count *= 15 if request.config.getoption("long") else 1
        options = settings(
            max_examples=count, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
        )
        options(given(strategy)(lambda drawn: holds(drawn)))()

    return run


@contextmanager
def refused_with_a_place():
    try:
        yield
    except pbverify.InputError as error:
        assert error.file and error.cause and error.in_context()


@st.composite
def damaged_files(draw):
    tokens = TOKENS.findall(draw(st.sampled_from(TEXTS)))
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(0, len(tokens)))
        tokens[place : place + draw(st.integers(0, 2))] = draw(st.lists(words, max_size=2))
    return "".join(tokens)


def test_proof_files(fuzz):
    def holds(text):
        with refused_with_a_place(), open_run(pbverify.Search(budget=0)) as run:
            for claim in run.loader.load_text(text).claims:
                assert isinstance(outline(run, claim), list)  # this elaborates each step

    fuzz(100, damaged_files() | st.lists(words, max_size=20).map(" ".join), holds)


def test_formulas(fuzz, loader):
    def holds(text):
        with refused_with_a_place():
            formula, scope = Formula.read(text, "claim"), loader.prelude().scope
            names = dict.fromkeys(name.value for name in formula.names)
            assert elaborate(formula.node, scope.bind_variables(variable(name, REAL) for name in names)).type

    fuzz(300, st.lists(words, max_size=9).map(" ".join) | st.text(max_size=12), holds)


@pytest.mark.parametrize("reader", ["losses", "predictions", "prior", "audit"])
def test_tables(fuzz, tmp_path, reader):
    path = tmp_path / "table.csv"
    read = {
        "losses": lambda: pbverify.certify(path),
        "predictions": lambda: pbverify.certify(path, label="y"),
        "prior": lambda: pbverify.certify([[0, 1]], prior=path, posterior="prior"),
        "audit": lambda: pbverify.audit(path, "seeger", constants={"delta": "0.05"}),
    }[reader]

    def holds(content):
        path.write_bytes(content)
        with refused_with_a_place():
            assert read().to_json()["format"]

    fuzz(100, tables, holds)


def as_the_parser_builds_it(term):
    """It has no negative literal, compares whole numbers as reals, and makes a Nat real only where it must."""
    if term.kind is Kind.LAMBDA:
        bound, body = open_binder(term)
        return abstract(bound, as_the_parser_builds_it(body))
    if not term.args:
        return s.NEG(number(-term.head)) if term.kind is Kind.NUMBER and term.head < 0 else term
    args = [as_the_parser_builds_it(arg) for arg in term.args]
    args = list(map(as_real, args)) if term.head is s.EQ else args
    if term.head is s.PAIR and any(part.head is s.TO_REAL for part in subterms(args[1])):
        args[1] = s.ADD(args[1], s.ZERO)
    return as_real(args[0]) if term.head is s.TO_REAL else with_args(term, args)


def test_printing_and_then_parsing_gives_the_same_term(fuzz, loader):
    def holds(seed):
        formula = as_the_parser_builds_it(Terms(random.Random(seed)).of(BOOL, 2 + seed % 3))
        premises = [Fixed(free) for free in in_order(formula.free)]
        text = "type T\ntheorem t\n(" + Printer([formula]).show(close(premises, formula)) + ")"
        (claim,) = loader.load_text(text).claims
        assert claim.statement == close(premises, formula), text
        assert "\\" not in typeset(statement_of(claim))

    fuzz(150, st.integers(0, 10**9), holds)
