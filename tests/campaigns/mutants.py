"""Mutates the library's statements and steps in both readings, and checks each mutant with its old proof.

A mutant that is both proved and refuted is a fault of the kernel. Run as a script, this is the long form.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from unittest import mock

from pbverify.base.budget import WORK_PER_SECOND, Budget
from pbverify.base.interpreter import own_the_process, room_for_terms
from pbverify.base.options import Plan, Search
from pbverify.base.source import InputError, source_from_text
from pbverify.checker import run as runs
from pbverify.checker.counterexamples import refute
from pbverify.checker.description import lines_of
from pbverify.checker.readings import in_every_reading
from pbverify.checker.steps.runner import ProofRunner
from pbverify.kernel import symbols as s
from pbverify.kernel.errors import KernelError
from pbverify.kernel.terms import abstract
from pbverify.language.declarations import declare_claim
from pbverify.language.library import Library, shared_library
from pbverify.language.loader import Loader
from pbverify.language.module import LIBRARY
from pbverify.language.scope import place_of
from pbverify.language.syntax.blocks import group, is_for
from pbverify.language.syntax.parser import parse_lines
from pbverify.language.syntax.tokens import logical_lines
from pbverify.logic.formulas import Assumed, Fixed, as_confidence, close, open_binder, strip, with_core

READINGS = ("finite", "general")
WORK_OF_A_PROOF = 4 * WORK_PER_SECOND
FOR_THE_REJECTED, FOR_THE_ACCEPTED = Plan(3, 0, 0.5e6), Plan(30, 1, 2e6)
SIGNS = {"+": "-", "-": "+", "*": "/", "/": "*"}
DIRECTIONS = {"<=": [">=", "<"], ">=": ["<=", ">"], "<": [">", "<="], ">": ["<", ">="]}


class RememberingLoader(Loader):
    """Keeps the text of each claim, and the scope in which it was declared."""

    def __init__(self, library):
        super().__init__(library)
        self.places = {}

    def _declare(self, module, block, folder):
        scope = module.scope
        super()._declare(module, block, folder)
        if block.proof and is_for(block.head, module.reading) and not module.claims[-1].expected:
            self.places[module.claims[-1]] = scope, module.source.text[block.head.span.start : block.proof.span.end]


class Rejected(Exception):
    pass


class FirstProblem(list):
    def append(self, problem):
        raise Rejected(problem.code)


@cache
def library():
    """Read from its text, and known to be proved as far as the index says so."""
    run = runs.Run(library=Library(from_text=True))
    run.loader = RememberingLoader(run.library)
    in_every_reading(run.loader, run.loader.load_all([LIBRARY]))
    modules = [module for reading in READINGS for module in shared_library().modules(reading)]
    stored = [item for module in modules for item in [*module.claims, *module.definitions]]
    run.proved = {place_of(item): item.proved_from for item in stored if item.proved_from is not None}
    return run


def edits(text):
    """Each is a kind, a place, and the text with one change there."""
    tokens = [token for line in logical_lines(source_from_text(text, "")) for token in line]
    for place, token in enumerate(tokens):
        changes = [("sign", SIGNS[token.kind])] if token.kind in SIGNS else []
        changes += [("direction", other) for other in DIRECTIONS.get(token.kind, [])]
        if token.kind == "NUMBER":
            value = float(token.value)
            changes += [("constant", f"{other:g}") for other in (value + 1, value * 0.9) if other != value]
        for kind, new in changes:
            yield kind, token.start, text[: token.start] + new + text[token.end :]
        if token.value in ("KL", "kl") and tokens[place + 1].kind == "(":
            depth, cuts = 0, []
            for later in tokens[place + 1 :]:
                depth += (later.kind in "([") - (later.kind in ")]")
                cuts += [later] * (depth == 0 or (depth == 1 and later.kind == ","))
                if depth == 0:
                    break
            start, (comma, end) = tokens[place + 1].end, cuts
            first, second = text[start : comma.start].strip(), text[comma.end : end.start].strip()
            if first != second:
                yield "swapped KL", token.start, f"{text[:start]}{second}, {first}{text[end.start :]}"


def restatements(claim):
    """Each is a kind, premises and a conclusion."""
    premises = claim.premises
    for premise in premises:
        if isinstance(premise, Assumed):
            yield "dropped hypothesis", [other for other in premises if other is not premise], claim.conclusion
    if confidence := as_confidence(claim.conclusion):
        settled = confidence.distribution.free | confidence.level.free
        for moved in [x for x in claim.parameters if x in confidence.event.free - settled]:
            inner = [p for p in premises if p == Fixed(moved) or (isinstance(p, Assumed) and moved in p.formula.free)]
            outer = [premise for premise in premises if premise not in inner]
            conclusion = with_core(claim.conclusion, lambda core, inner=inner: close(inner, core))
            if moved not in conclusion.free:
                yield "moved quantifier", outer, conclusion
        sample, event = open_binder(confidence.event)
        inner, core = strip(event)
        if inner and all(sample not in p.formula.free for p in inner if isinstance(p, Assumed)):
            chance = claim.conclusion.args[1].head(confidence.distribution, abstract(sample, core))
            yield "moved quantifier", [*premises, *inner], s.LE(confidence.level, chance)


@cache
def candidates(seed):
    """All of them, shuffled so that each claim has a mutant of each kind before any has a second."""
    draw, ranked = random.Random(seed), []
    for claim, (scope, text) in library().loader.places.items():
        kinds, proof_starts = defaultdict(list), len(text) - len(claim.proof.span.text)
        for kind, place, changed in edits(text):
            kinds["statement" if place < proof_starts else "step", kind].append(changed)
        for kind, premises, conclusion in restatements(claim):
            kinds["statement", kind].append((tuple(premises), conclusion))
        for key, changes in kinds.items():
            draw.shuffle(changes)
            ranked += [(rank + draw.random(), (*key, claim, scope, change)) for rank, change in enumerate(changes)]
    return [candidate for _, candidate in sorted(ranked, key=lambda pair: pair[0])]


def mutant_of(claim, scope, change):
    if isinstance(change, str):
        (block,) = group(parse_lines(source_from_text(change, "mutant")), scope.reading)
        return declare_claim(block, scope, False)
    premises, conclusion = change
    return replace(
        claim, premises=premises, conclusion=conclusion, statement=close(premises, conclusion), shipped=False
    )


def outcome(job):
    """None for a mutant that is ill-typed, or whose statement is the old one."""
    part, kind, claim, scope, change = candidates(job[0])[job[1]]
    run = library()
    # For a step, the search is the one that the checker itself makes where the step fails.
    search = Search(budget=None if part == "step" else 0)
    with room_for_terms(), run.helpers:
        try:
            mutant = mutant_of(claim, scope, change)
            if part == "statement" and (mutant.statement == claim.statement or mutant.statement.free):
                return None
            verdict = check(run, mutant, search)
        except (InputError, KernelError):
            return None
        if verdict == "accepted":
            verdict = "PROVED AND REFUTED" if is_refuted(claim if part == "step" else mutant) else verdict
        elif verdict == "false-step" if part == "step" else refute(mutant, Search(), FOR_THE_REJECTED)[0]:
            verdict = "rejected and refuted"
        else:
            verdict = "rejected"
    identity = change if part == "step" else " ".join(lines_of(mutant))
    return part, kind, verdict, f"{claim.reading} {claim.name}: {identity}"


def check(run, mutant, search):
    def runner(justifier):
        made = ProofRunner(justifier)
        made.problems = FirstProblem() if justifier._scope is mutant.scope else []  # one problem settles it
        return made

    try:
        with mock.patch.object(runs, "ProofRunner", runner):
            result = run._run(mutant, search, Budget(WORK_OF_A_PROOF)).result
            return "accepted" if result.statement == "proved" else "unproved"
    except Rejected as rejection:
        return rejection.args[0]


@cache
def is_refuted(claim):
    return refute(claim, Search(), FOR_THE_ACCEPTED)[0] is not None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    options, seen, start = parser.parse_args(), {}, time.monotonic()
    own_the_process()
    pool = ProcessPoolExecutor(options.jobs)
    for found in filter(None, pool.map(outcome, [(options.seed, i) for i in range(len(candidates(options.seed)))])):
        seen[found[3]] = found[:3]
        if len(seen) % 100 == 0:
            tally = dict(Counter(verdict for _, _, verdict in seen.values()))
            print(f"{len(seen)} mutants in {time.monotonic() - start:.0f} s:", tally, flush=True)
        if len(seen) == options.count:
            break
    pool.shutdown(cancel_futures=True)
    for counted in (Counter(seen.values()), Counter((part, verdict) for part, _, verdict in seen.values())):
        print(*[f"{count:6} {', '.join(key)}" for key, count in sorted(counted.items())], "", sep="\n")
    print(
        *[f"{sum(name.startswith(reading) for name in seen):6} in the {reading} reading" for reading in READINGS],
        sep="\n",
    )
    faults = [identity for identity, found in seen.items() if found[2] == "PROVED AND REFUTED"]
    print(f"{len(seen)} mutants, {len(faults)} both proved and refuted", *faults, sep="\n")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
