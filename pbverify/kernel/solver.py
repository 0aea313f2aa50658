"""The Z3 oracle. It is believed only when it says "unsatisfiable".

Z3 sees propositional logic and real polynomials. Everything else, binders included, is an opaque atom, keyed
by its typed term. A value of another type is a real too: the finitely many in one problem can be numbered.
"""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

from .errors import OutOfTime, Satisfiable, Undecided
from .polynomial import Monomial, expand
from .symbols import AND, DIV, EQ, FALSE, IF, IMPLIES, LE, LT, NOT, OR, TRUE
from .terms import Term
from .types import BOOL, NAT

# "linear" forgets that a product is a product. The other two are Z3's two engines for polynomials.
Method = Literal["linear", "incremental", "nlsat"]

# Each method is some tries, each with a limit on Z3's own count. On a satisfiable problem the incremental engine can
# wander among ever longer rationals, which it hardly counts. nlsat settles those at once, so it has a turn first.
TRIES: dict[Method, list[tuple[Method, int]]] = {
    "linear": [("linear", 2_000_000)],
    "incremental": [("incremental", 4_000), ("nlsat", 100_000), ("incremental", 60_000)],
    "nlsat": [("nlsat", 400_000)],
}
CLOCK_SECONDS = 10  # of processor time. A backstop, since the resource count alone does not bound the time
MAX_SCRIPT_LENGTH = 500_000

_OPERATORS = {NOT: "not", AND: "and", OR: "or", IMPLIES: "=>", EQ: "=", LE: "<=", LT: "<", IF: "ite"}
_CONSTANTS = {TRUE: "true", FALSE: "false"}


def require_entailment(premises: Sequence[Term], goal: Term, method: Method) -> None:
    problem = _Problem(linear=method == "linear")
    for formula in [*premises, NOT(goal)]:
        problem.require(problem.translate(formula))
    script = "\n".join(problem.lines)
    answers = (_solve(script, *each) for each in TRIES[method] if len(script) <= MAX_SCRIPT_LENGTH)
    answer = next((answer for answer in answers if answer != "unknown"), "unknown")
    if answer != "unsat":
        raise (Satisfiable if answer == "sat" else Undecided)("arithmetic does not confirm the claim")


class _Problem:
    """An SMT-LIB script. Its names are numbered here, so no text of the user's reaches Z3."""

    def __init__(self, linear: bool) -> None:
        self.linear = linear
        self.lines: list[str] = []
        self.names: dict[Term | Monomial, str] = dict(_CONSTANTS.items())

    def require(self, formula: str) -> None:
        self.lines.append(f"(assert {formula})")

    def translate(self, term: Term) -> str:
        if term.type != BOOL:
            products = [self._product(monomial, c) for monomial, c in expand(term).items()]
            return f"(+ {' '.join(products)})" if len(products) > 1 else products[0] if products else "0.0"
        return self._operation(term) if term.head in _OPERATORS else self._atom(term)

    def _operation(self, term: Term) -> str:
        return f"({_OPERATORS[term.head]} {' '.join(self.translate(arg) for arg in term.args)})"

    def _product(self, monomial: Monomial, coefficient: Fraction) -> str:
        factors = [self._atom(atom) for atom, exponent in monomial for _ in range(exponent)]
        if self.linear and len(factors) > 1:
            factors = [self.names.get(monomial) or self._declare(monomial, "Real")]
        top, bottom = coefficient.numerator, coefficient.denominator
        if (top, bottom) != (1, 1) or not factors:
            size = f"(/ {abs(top)}.0 {bottom}.0)"
            factors.insert(0, size if top > 0 else f"(- {size})")
        return f"(* {' '.join(factors)})" if len(factors) > 1 else factors[0]

    def _declare(self, key: Term | Monomial, sort: str) -> str:
        name = self.names[key] = f"v{len(self.names)}"
        self.lines.append(f"(declare-const {name} {sort})")
        return name

    def _atom(self, atom: Term) -> str:
        if atom in self.names:
            return self.names[atom]
        name = self._declare(atom, "Bool" if atom.type == BOOL else "Real")
        if atom.type == NAT:
            self.require(f"(or (= {name} 0.0) (>= {name} 1.0))")
        if atom.head is IF:
            self.require(f"(= {name} {self._operation(atom)})")
        if atom.head is DIV:  # always of the form 1/b
            b = self.translate(atom.args[1])
            self.require(f"(and (= (< 0.0 {b}) (< 0.0 {name})) (= (< {b} 0.0) (< {name} 0.0)))")
            if not self.linear:
                self.require(f"(or (= {b} 0.0) (= (* {name} {b}) 1.0))")
        return name


_idle_contexts: list[Any] = []  # for linear problems. Whoever takes one is its only user, as Z3 demands


@lru_cache(maxsize=20_000)
def _solve(script: str, method: Method, limit: int) -> str:
    import z3

    # A fresh context keeps a search for polynomials independent of earlier problems. A linear one is decided anyway.
    try:
        context = _idle_contexts.pop() if method == "linear" else z3.Context()
    except IndexError:
        context = z3.Context()
    engine = z3.Tactic("qfnra-nlsat", context).solver() if method == "nlsat" else z3.SimpleSolver(ctx=context)
    engine.set(rlimit=limit, ctrl_c=False)
    engine.from_string(script)
    answer = _check(engine)
    del engine  # before another thread can have its context
    if method == "linear":
        _idle_contexts.append(context)
    return answer


def _check(engine: Any) -> str:
    """Z3 works in a thread of its own, so that this one can hear Ctrl-C and watch the clock."""
    answers, done = ["unknown"], threading.Event()

    def work(solver: Any) -> None:
        with suppress(Exception):  # out of memory, or interrupted
            answers.append(str(solver.check()))
        done.set()

    thread = threading.Thread(target=work, args=[engine], daemon=True)
    started, used = time.monotonic(), time.process_time()
    try:
        thread.start()
        while not done.wait(0.25):
            if min(time.monotonic() - started, time.process_time() - used) > CLOCK_SECONDS:
                raise OutOfTime(f"Z3 was stopped by the clock after {CLOCK_SECONDS} s of processor time")
    except BaseException:
        engine.ctx.interrupt()
        done.wait(0.5)
        raise
    thread.join()
    return answers[-1]
