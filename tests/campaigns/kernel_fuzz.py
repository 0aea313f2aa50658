"""Applies the kernel's rules at random, and evaluates each theorem that comes out on finite worlds.

Many attempts are near misses, which a sound kernel refuses. Even seeds take the general reading, whose terms are
erased for the evaluator. Run as a script, this is the long form.
"""

import argparse
import hashlib
import random
import re
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache

from flint import fmpq
from random_terms import NUMBERS, VARIABLES, T, Terms

from pbverify.base.interpreter import own_the_process
from pbverify.kernel import rules
from pbverify.kernel import symbols as s
from pbverify.kernel.definedness import Domains, GeneralDomains
from pbverify.kernel.errors import KernelError
from pbverify.kernel.terms import Kind, abstract, apply, subterms, variable
from pbverify.kernel.types import BOOL, NAT, REAL, dist, function, product
from pbverify.language.loader import Loader
from pbverify.language.module import AXIOMS
from pbverify.language.printers.text import Printer
from pbverify.logic.erasure import erased
from pbverify.logic.formulas import type_variables_in
from pbverify.numerics.arithmetic import ZERO, Arithmetic, TooCloseToCall, Undefined
from pbverify.search.random import generator
from pbverify.worlds.evaluate import MAX_WORK, Evaluator, Exhausted
from pbverify.worlds.values import Element, World

RULES = """postulate assume discharge modus_ponens generalize specialize instantiate_types reflexivity transitivity
    transport congruence extensionality unfold ring arithmetic numeric monotone""".split()  # noqa: SIM905
WORLDS_EACH, DRAWS_EACH, LARGEST_TERM, POOL = 2, 3, 90, 150
_REALS = [fmpq(k, 2) for k in (0, 0, 2, -2, 1, 4, -1, 6, -4)]
_FIELD = [s.ADD, s.SUB, s.MUL, s.DIV, s.NEG, s.POWER]
_SMOOTH = [*_FIELD, s.DIV, s.EXP, s.LOG, s.SQRT]


class FalseTheorem(AssertionError):
    pass


class Total(Arithmetic):
    """A model of the whole logic: 1/0 is 0, and log and sqrt take values outside their domains that fit no law."""

    def divide(self, a, b):
        return ZERO if self.equal(b, ZERO) else super().divide(a, b)

    def log(self, x):
        return 7 - 5 * x if self.less(ZERO, x) is False else super().log(x)

    def sqrt(self, x):
        return 3 * x * x - 2 if self.less(x, ZERO) else super().sqrt(x)


def frugal(evaluator):
    evaluator.work = MAX_WORK - 3000
    return evaluator


@cache
def axioms(reading):
    return Loader().load(AXIOMS, reading).claims


class Fuzzer(Terms):
    """Each method that is named after a rule makes one attempt at it."""

    def __init__(self, seed):
        super().__init__(random.Random(seed), reading="finite" if seed % 2 else "general")
        self.pool = [rules.reflexivity(s.ONE)]

    def theorem(self, *heads):
        """Mostly one of the right form."""
        fitting = [found for found in self.pool if found.conclusion.head in heads]
        return self.pick(fitting if fitting and self.draw.random() < 0.95 else self.pool)

    def source_of(self, formula):
        known = [found for found in self.pool if found.conclusion == formula]
        attempts = [lambda: self.pick(known)] * 4 * bool(known) + [lambda: rules.assume(formula), self.theorem]
        return self.pick(
            [*attempts, lambda: rules.arithmetic([], formula), lambda: rules.assume(self.nudged(formula))]
        )()

    def mentioned(self, theorem):
        free = theorem.conclusion.free.union(*[hypothesis.free for hypothesis in theorem.hypotheses])
        return self.pick(sorted(free, key=lambda found: found.key) or [self.variable()])

    def postulate(self):
        return rules.postulate("axiom", "axiom", self.pick(axioms(self.reading)).statement, self.reading)

    def assume(self):
        side = self.of(self.variable().type, 1)
        return rules.assume(self.of(BOOL) if self.pick([0, 1]) else s.EQ(side, self.of(side.type, 1)))

    def discharge(self):
        theorem = self.theorem()
        return rules.discharge(self.pick([*sorted(theorem.hypotheses, key=lambda h: h.key), self.of(BOOL, 1)]), theorem)

    def modus_ponens(self):
        implication = self.theorem(s.IMPLIES) if self.draw.random() < 0.9 else self.theorem(s.OR, s.EQ)
        parts = implication.conclusion.args
        return rules.modus_ponens(implication, self.source_of(parts[0]) if len(parts) == 2 else self.theorem())

    def generalize(self):
        return rules.generalize(self.mentioned(theorem := self.theorem()), theorem)

    def specialize(self):
        theorem = self.theorem(s.FORALL)
        if set(type_variables_in(theorem.conclusion)) - {T}:
            theorem = rules.instantiate_types(theorem, dict.fromkeys(type_variables_in(theorem.conclusion), T))
        for _ in range(self.pick([1, 2, 5])):
            if theorem.conclusion.head is s.FORALL:
                theorem = rules.specialize(
                    theorem, self.of(theorem.conclusion.args[0].type.args[0], self.pick([0, 1, 2]))
                )
        return theorem

    def instantiate_types(self):
        theorem = self.theorem(s.FORALL)
        for free in sorted(theorem.conclusion.free, key=lambda found: found.key) * (self.draw.random() < 0.8):
            theorem = rules.generalize(free, theorem)
        other = self.pick([BOOL, BOOL, NAT, REAL, product(T, BOOL), function(T, BOOL)])
        return rules.instantiate_types(theorem, {T: other})

    def reflexivity(self):
        return rules.reflexivity(self.of(self.variable().type))

    def equation(self, left):
        known = [found for found in self.pool if found.conclusion.head is s.EQ and found.conclusion.args[0] == left]
        attempts = [lambda: rules.reflexivity(left), lambda: rules.assume(s.EQ(left, self.nudged(left)))]
        attempts += [lambda: rules.ring(left, self.rearranged(left))] * 2 * (left.type == REAL)
        return self.pick([*attempts, *[lambda: self.pick(known)] * 3 * bool(known)])()

    def transitivity(self):
        first = self.theorem(s.EQ)
        middle = (first.conclusion.args or [s.TRUE])[-1]
        return rules.transitivity(first, self.equation(middle if self.draw.random() < 0.8 else self.nudged(middle)))

    def transport(self):
        theorem = self.theorem()
        left = theorem.conclusion if self.draw.random() < 0.8 else self.nudged(theorem.conclusion)
        return rules.transport(self.congruence(left) if left.args else self.equation(left), theorem)

    def congruence(self, shape=None):
        shape = shape or self.of(self.pick([REAL, BOOL, dist(T)]))
        return rules.congruence(shape, [self.equation(arg) for arg in shape.args if not arg.loose])

    def extensionality(self):
        theorem = rules.extensionality(self.mentioned(equation := self.theorem(s.EQ)), equation)
        type_ = theorem.conclusion.args[0].type
        if self.pick([0, 1]):  # two functions on an infinite type can be told apart only by their values
            return theorem
        value = rules.reflexivity(self.of(type_.args[0], 1))
        return rules.congruence(apply(variable("f", type_), value.conclusion.args[0]), [theorem, value])

    def unfold(self):
        defined = self.define() if not self.definitions or self.pick([0, 1]) else self.pick(self.definitions)
        return rules.unfold(defined(*[self.of(wanted, 1) for wanted in defined.parameter_types]))

    def rearranged(self, term):
        """Each of these rewrites is valid, or would be but for a zero."""
        if term.kind is not Kind.SYMBOL or term.head not in _FIELD:
            return s.DIV(s.ONE, s.DIV(s.ONE, term)) if term.type == REAL and self.draw.random() < 0.2 else term
        a, *rest = (self.rearranged(arg) for arg in term.args)
        b, other = (rest or [a])[0], self.of(REAL, 0)
        ways = {
            s.ADD: lambda: [s.ADD(b, a), s.SUB(a, s.NEG(b))],
            s.SUB: lambda: [s.NEG(s.SUB(b, a)), s.SUB(s.ADD(a, other), s.ADD(other, b))],
            s.MUL: lambda: [s.MUL(b, a), s.SUB(s.MUL(s.ADD(a, other), b), s.MUL(other, b)), s.DIV(a, s.DIV(s.ONE, b))],
            s.DIV: lambda: [s.MUL(a, s.DIV(s.ONE, b)), s.DIV(s.MUL(a, other), s.MUL(b, other))],
        }
        return self.pick(ways[term.head]()) if term.head in ways else term.head(a, *rest)

    def ring(self):
        left = self.arithmetic_term(2)
        return rules.ring(left, self.rearranged(left if self.draw.random() < 0.85 else self.nudged(left)))

    def arithmetic_term(self, depth):
        return self.built_from([self.of(REAL, k) for k in (0, 0, 1)], depth, _FIELD)

    def arithmetic(self):
        premises = [self.theorem() for _ in range(self.pick([0, 1, 2]))]
        parts = [part for found in premises for part in subterms(found.conclusion) if not part.loose]
        reals = [part for part in parts if part.type == REAL][:6]
        reals += [self.of(REAL, 1), s.TO_REAL(self.of(NAT, 1)), s.ZERO]
        truths = [part for part in parts if part.type == BOOL][:4]

        def literal():
            sides = (self.built_from(reals, self.pick([0, 1]), _FIELD) for _ in range(2))
            atom = self.pick([*truths, *[self.pick([s.LE, s.LT, s.EQ])(*sides)] * 4])
            return self.pick([atom, s.NOT(atom)])

        goal = s.OR(literal(), s.OR(literal(), literal()))
        return rules.arithmetic(premises, goal, self.pick(["linear"] * 10 + ["incremental", "nlsat"]))

    def numeric(self):
        sides = (self.built_from(NUMBERS, 3, _SMOOTH) for _ in range(2))
        return rules.numeric(self.pick([s.LT, s.LT, s.LT, s.EQ])(*sides))

    def monotone(self):
        x, y = VARIABLES[REAL]
        curve = self.built_from([x, x, x, y, *self.draw.sample(NUMBERS, 2), self.of(REAL, 1)], 2, _SMOOTH)
        theorem = rules.monotone(abstract(x, curve), self.of(REAL, 0), self.of(REAL, 0))
        # Trying values cannot confirm its `for all` over an interval, so Z3 is asked to prove that.
        with suppress(KernelError):
            ordered, rest = theorem.conclusion.args
            rising = rules.generalize(
                z := variable("z", REAL),
                rules.arithmetic([], apply(rest.args[0].args[0], z), self.pick(["linear", "linear", "nlsat"])),
            )
            return rules.modus_ponens(rules.modus_ponens(theorem, rules.assume(ordered)), rising)
        return theorem

    def world(self):
        elements = [Element(f"t{k}") for k in range(self.pick([1, 2, 2, 3]))]
        carriers = dict.fromkeys([T, *type_variables_in(axioms(self.reading)[4].statement)], elements)
        return World(carriers, {REAL: _REALS[2:], NAT: [3]})

    def value(self, type_, world):
        return generator._value(self.pick, type_, world, [number.head for number in NUMBERS])

    def is_tested(self, theorem, formula):
        """Whether some world met its hypotheses and gave its conclusion a value."""
        tested, frees = False, sorted(formula.free, key=lambda x: x.key)
        quantified = sorted({part.args[0].type.args[0] for part in subterms(formula) if part.head is s.FORALL})
        for world in [self.world() for _ in range(WORLDS_EACH)]:
            evaluator = frugal(Evaluator(world, Total()))
            for type_ in quantified:
                world.candidates.setdefault(type_, [self.value(type_, world) for _ in range(2)])
            for values in [{free: self.value(free.type, world) for free in frees} for _ in range(DRAWS_EACH)]:
                with suppress(Undefined, Exhausted):
                    if all(evaluator.value(erased(hypothesis), values) for hypothesis in theorem.hypotheses):
                        if evaluator.value(erased(theorem.conclusion), values) is False:
                            raise FalseTheorem(f"{Printer([formula]).show(formula)} is false at {values}")
                        tested = True
        return tested

    def check_definedness(self):
        """Where its obligation holds, a term has a value without the help of `Total`."""
        term, world = self.of(self.pick([REAL, BOOL]), 3), self.world()
        values = {free: self.value(free.type, world) for free in sorted(term.free, key=lambda x: x.key)}
        domains = Domains() if self.reading == "finite" else GeneralDomains()
        with suppress(Exhausted, TooCloseToCall):
            if frugal(Evaluator(world, Total())).truth(erased(domains.obligation(term)), values):
                try:
                    frugal(Evaluator(world)).value(erased(term), values)
                except Undefined as error:
                    if type(error) is Undefined and not re.search(
                        "decided|compared|huge|more than|continuous", str(error)
                    ):
                        raise FalseTheorem(
                            f"{Printer([term]).show(term)} counts as defined, but meets {error}"
                        ) from None


def is_trivial(theorem):
    core = theorem.conclusion
    return core in theorem.hypotheses or (core.head in (s.EQ, s.IMPLIES) and core.args[0] == core.args[1])


def fuzz(seed, attempts):
    """The rule that made each distinct theorem, by a digest; and how often each rule succeeded."""
    fuzzer, found, used = Fuzzer(seed), {}, Counter()
    for _ in range(attempts):
        rule = fuzzer.pick(RULES)
        try:
            theorem = getattr(fuzzer, rule)()
            if fuzzer.draw.random() < 0.25:
                fuzzer.check_definedness()
        except KernelError:
            continue
        formula = s.IMPLIES(s.conjunction(sorted(theorem.hypotheses, key=lambda h: h.key)), theorem.conclusion)
        if formula.size > LARGEST_TERM or len(theorem.hypotheses) > 2:
            continue
        used[rule] += 1
        fuzzer.pool = [*fuzzer.pool[-POOL:], theorem]
        digest = hashlib.md5(Printer([formula]).show(formula).encode()).digest()
        if digest not in found and not is_trivial(theorem) and fuzzer.is_tested(theorem, formula):
            found[digest] = rule
    return found, used


def batch(seed):
    """A fault is printed with its seed, and the campaign goes on."""
    try:
        return fuzz(seed, 3000)
    except Exception:
        print(f"FAULT at seed {seed}", traceback.format_exc(), sep="\n", flush=True)
        return {}, Counter(faults=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    options, theorems, used = parser.parse_args(), {}, Counter()
    own_the_process()
    pool, seeds = (
        ProcessPoolExecutor(options.jobs),
        range(10**6 * options.seed, 10**6 * options.seed + options.count // 100),
    )
    try:
        for found, applied in pool.map(batch, seeds):
            theorems, used = theorems | found, used + applied
            print(f"{len(theorems):,} theorems", flush=True)
            if len(theorems) >= options.count:
                break
    finally:
        pool.shutdown(cancel_futures=True)
    last = Counter(theorems.values())
    print(*[f"{rule:<18} applied {used[rule]:7,}; the last step of {last[rule]:7,}" for rule in RULES], sep="\n")
    print(f"{len(theorems):,} distinct theorems that are not trivial and were evaluated; {used['faults']} faults")
    raise SystemExit(bool(used["faults"]))


if __name__ == "__main__":
    main()
