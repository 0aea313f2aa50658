"""Checks claims, each once and only when it is needed, and gives the verdicts."""

from __future__ import annotations

import gc
import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

from ..base.options import FOR_A_STATEMENT, FOR_THE_LIBRARY, Plan, Search, Searched
from ..base.source import InputError, Span
from ..base.verdicts import DerivationVerdict, StatementVerdict
from ..base.workers import with_workers
from ..kernel import rules
from ..kernel.definedness import Domains
from ..kernel.errors import KernelError
from ..kernel.rules import Definition, Postulate, Theorem
from ..kernel.symbols import LE, LT
from ..kernel.terms import Kind, Term, subterms
from ..language.declarations import DefinitionSite
from ..language.doubts import about_claim
from ..language.elaborate import UnknownName
from ..language.loader import AXIOMS, Loader, Module, deep_recursion
from ..language.printers.latex import statement_of
from ..language.printers.text import Printer, show, show_type
from ..language.scope import Claim, Scope
from ..language.worlds import Witness
from ..logic.formulas import Assumed, Defined, conjuncts, in_order, strip
from ..logic.inference import close_theorem
from ..logic.shapes import spine
from ..prover.background import Background
from ..prover.clauses import Instance
from ..prover.facts import Context, Fact
from ..prover.failures import StepFailed
from ..prover.normal import LINEAR_OPERATORS, Normalizer
from ..prover.prover import Prover
from ..prover.toolbox import Toolbox
from ..worlds.witnesses import NotACounterexample, confirm
from .counterexamples import refute
from .ledger import Ledger, ledger_of
from .records import Records
from .results import Problem, Result
from .steps.frames import entering
from .steps.justify import Credulous, Justifier, Place, Reason
from .steps.late_choices import Timeline
from .steps.runner import ADMITTED, ProofRunner

# Where a postulate comes from. Only the first two leave a result `proved`: the shipped file of axioms, and a shipped
# result that an earlier run proved from them.
_AXIOM, _RECORDED, _OWN_AXIOM, _CITED, _UNPROVED = "axiom", "recorded", "own axiom", "cited", "unproved"


@dataclass(frozen=True)
class _Checked:
    theorem: Theorem
    result: Result


class Session:
    """Holds what has been loaded and checked, so that the library is checked once for many files."""

    def __init__(self) -> None:
        self.loader, self.domains, self.search = Loader(), Domains(), Search()
        self.deadline = math.inf
        self.records = Records()
        self._recorded: dict[Postulate, list[str]] = {}  # each with the axioms that it was proved from
        self._library_seconds, self._library_depth = 0.0, 0
        self._checked: dict[Claim, _Checked] = {}
        self._facts: dict[Claim, Fact] = {}
        self._licences: dict[Defined, list[Problem]] = {}
        self._normalizers: dict[object, Normalizer] = {}
        self._routine_instances: dict[object, list[Instance]] = {}

    def clock(self) -> float:
        """Seconds, less those spent on the library: a question gets the same time whether or not that is cached."""
        return time.monotonic() - self._library_seconds

    def users_clock(self) -> float | None:
        """None during a check of the library, whose verdicts must not depend on the machine."""
        return None if self._library_depth else self.clock()

    def forget_user_files(self) -> None:
        self.loader.forget_user_files()
        self._checked = {claim: checked for claim, checked in self._checked.items() if claim.shipped}
        self._facts = {claim: fact for claim, fact in self._facts.items() if claim.shipped}
        self._licences = {symbol: v for symbol, v in self._licences.items() if symbol in self.loader.definitions}

    def is_axiom(self, claim: Claim) -> bool:
        return claim.kind == "axiom" and claim in self.loader.load(AXIOMS).claims

    def result(self, claim: Claim, witnesses: Iterable[Witness] = (), plan: Plan | None = FOR_A_STATEMENT) -> Result:
        """What is neither proved nor refuted by one of the witnesses goes to the search, unless there is no `plan`."""
        with deep_recursion():
            narrow, witnesses = claim, list(witnesses)
            claim = self.as_read(claim, bool(witnesses))
            result = self._check(claim).result
            warnings = [
                *_on_givens(narrow, claim, result),
                *[text for witness in witnesses for text in witness.warnings],
            ]
            result = replace(result, warnings=(*result.warnings, *warnings))
            for witness in witnesses:
                result = _weigh(result, witness)
            if result.statement in ("undecided", "conditional") and not claim.parameters:
                result = _weigh(result, Witness(claim, claim.span, {}, {}, {}), quietly=True)
            if result.statement in ("undecided", "conditional") and plan and self.search.budget != 0:
                found, searched = refute(claim, self.search, FOR_THE_LIBRARY if claim.shipped else plan)
                result = replace(result, search=searched)
                result = replace(result, statement="refuted", witness=found) if found else result
        return result

    def as_read(self, claim: Claim, has_witness: bool = False) -> Claim:
        """A claim that is proved without the `given`s that only bear on it stays as strong as that.

        So does one with a witness, which has no values for them.
        """
        if claim.widened is None or has_witness or self._check(claim).result.statement in ("proved", "conditional"):
            return claim
        return claim.widened

    def skim(self, claim: Claim) -> Ledger | None:
        """The claim's ledger, from a reading of its proof that takes each step on trust."""
        justifier = Credulous(self, claim.scope)
        runner = ProofRunner(justifier)
        if claim.proof and ledger_of(claim, (), ()):
            runner.run(claim.proof, claim.conclusion, inside(claim))
        return ledger_of(claim, runner.events, tuple(justifier.uses))

    def unfinished(self, claim: Claim) -> Result:
        """For a claim whose check was interrupted."""
        stopped = Searched(self.search.seed, (), 0, 0, None, "interrupt")
        return replace(self._verdict(claim, None, "incomplete" if claim.proof else "none", ()), search=stopped)

    def faulty_definitions(self, module: Module) -> list[Result]:
        """The definitions whose `requires` was not shown to be enough."""
        results = []
        for site in module.definitions:
            with deep_recursion():
                problems = tuple(self._license(site.symbol, afresh=True))
            if problems:
                name, line = site.symbol.name, site.span.line
                results.append(Result(name, module.name, line, "define", "", "undecided", "incomplete", (), problems))
        return results

    def fact(self, claim: Claim) -> Fact:
        claim = self.as_read(claim)
        if claim not in self._facts:
            self._facts[claim] = Fact(claim.name, claim.statement, cache(lambda: self._theorem(claim)), is_lemma=True)
        return self._facts[claim]

    def _theorem(self, claim: Claim) -> Theorem:
        is_eligible = claim.shipped and claim.proof and not claim.expected and claim not in self._checked
        recorded = is_eligible and self._recall(_record_name(claim.span, claim.name), claim.statement)
        return recorded or self._check(claim).theorem

    def _recall(self, name: str, statement: Term) -> Theorem | None:
        if (axioms := self.records.axioms(name)) is None:
            return None
        theorem = rules.postulate(name, _RECORDED, statement)
        self._recorded |= dict.fromkeys(theorem.rests_on, axioms)
        return theorem

    def _axioms(self, rests_on: Iterable[Postulate]) -> tuple[str, ...]:
        names = [self._recorded.get(each, [each.name] if each.origin == _AXIOM else []) for each in rests_on]
        return tuple(sorted({name for group in names for name in group}))

    def new_prover(self, scope: Scope, opened: frozenset[Definition]) -> Prover:
        routine = [
            claim for claim in dict.fromkeys([*scope.core_claims.values(), *scope.claims.values()]) if claim.routine
        ]
        # A user's routine lemma that failed would otherwise drag down every proof that it fired in.
        sound = [claim for claim in routine if claim.shipped or self._check(claim).result.statement != "undecided"]
        toolbox = Toolbox({name: self.fact(c) for name, c in scope.core_claims.items()}, tuple(map(self.fact, sound)))
        key = (opened, *[name in toolbox.core for names in LINEAR_OPERATORS.values() for name in names])
        normalizer = self._normalizers.setdefault(key, Normalizer(toolbox, opened))
        return Prover(toolbox, normalizer, Background(toolbox, normalizer, self._routine_instances))

    def lemmas(self, scope: Scope) -> list[Fact]:
        """What analysis may use unasked. A user's own lemma has to be named, since it may not be proved."""
        claims = dict.fromkeys([*scope.core_claims.values(), *scope.claims.values()])
        return [self.fact(claim) for claim in claims if claim.shipped and not claim.routine and not claim.expected]

    def where_is(self, name: str, roughly: bool = False) -> str:
        return self.loader.where_is(name, roughly)

    def license_all(self, term: Term) -> None:
        for part in subterms(term):
            if isinstance(part.head, Defined):
                self._license(part.head)

    def _license(self, symbol: Defined, afresh: bool = False) -> list[Problem]:
        if symbol not in self._licences:
            problems = []
            self.license_all(symbol.body)
            if symbol.domain is not None:
                self.license_all(symbol.domain)
                site = self.loader.definitions[symbol]
                name, statement = _record_name(site.span, symbol.name), self.domains.licence_statement(symbol)
                if site.shipped and not afresh and (recorded := self._recall(name, statement)):
                    self.domains.license(symbol, recorded)
                else:
                    problems = self._prove_licence(site, name, statement)
            self._licences[symbol] = problems
        return self._licences[symbol]

    def _prove_licence(self, site: DefinitionSite, name: str, statement: Term) -> list[Problem]:
        justifier, place = Justifier(self, site.scope), Place(site.scope, Context(), Timeline())
        runner = ProofRunner(justifier)
        with self._apart(site.shipped), runner.reporting(site.span):
            reason = justifier.reason(site.defined_by and site.defined_by[0], statement, place)
            theorem = justifier.discharge(statement, reason, place)
            self.domains.license(site.symbol, theorem)
            if site.shipped and _is_proved(theorem.rests_on):
                self.records.add(name, list(self._axioms(theorem.rests_on)))
        return runner.problems

    @contextmanager
    def _apart(self, is_shipped: bool) -> Iterator[None]:
        """The library's verdicts are kept, so they must not depend on one call's options, nor use up its time."""
        options, start, before = (self.search, self.deadline), time.monotonic(), self._library_seconds
        try:
            if is_shipped:
                self._library_depth += 1
                self.search, self.deadline = Search(progress=self.search.progress), math.inf
            yield
        finally:
            self.search, self.deadline = options
            if is_shipped:
                self._library_seconds = before + time.monotonic() - start
                self._library_depth -= 1

    def _check(self, claim: Claim) -> _Checked:
        if claim not in self._checked:
            if claim.shipped and self.search.progress:
                self.search.progress(f"the library's {claim.name}")
            try:
                with self._apart(claim.shipped):
                    self._checked[claim] = self._run(claim)
            except UnknownName as error:
                advice = self.where_is(error.name)
                raise (InputError(f"unknown name `{error.name}`{advice}", error.span) if advice else error) from None
            if claim.shipped and claim.proof and (result := self._checked[claim].result).statement == "proved":
                self.records.add(_record_name(claim.span, claim.name), list(result.axioms))
        return self._checked[claim]

    def _run(self, claim: Claim) -> _Checked:
        if self.is_axiom(claim):
            # The tests check that each axiom is defined; doing so here would need the axioms themselves.
            axiom = rules.postulate(claim.name, _AXIOM, claim.statement)
            return _Checked(axiom, self._verdict(claim, axiom.rests_on, "none", ()))
        justifier = Justifier(self, claim.scope)
        runner = ProofRunner(justifier)
        outside = Place(claim.scope, Context(), Timeline())
        defined = self._statement_is_defined(claim, justifier, runner, outside)
        theorem = runner.run(claim.proof, claim.conclusion, inside(claim)) if claim.proof else None
        if claim.kind in ("axiom", "cited"):
            origin = _OWN_AXIOM if claim.kind == "axiom" else _CITED
            theorem = rules.postulate(claim.name, origin, claim.statement)
        rests_on = None
        with runner.reporting(claim.span):
            if theorem and defined:
                theorem = close_theorem(claim.premises, theorem) if claim.proof else theorem
                certified = self.domains.certify(claim.statement, theorem, defined)
                if gaps := _names(certified, _UNPROVED):
                    raise StepFailed("unproved", f"the proof rests on `{'`, `'.join(gaps)}`, which is not proved")
                rests_on = certified
        if theorem is None or rests_on is None:
            theorem = rules.postulate(claim.name, _UNPROVED, claim.statement)
        derivation: DerivationVerdict = (
            "invalid" if runner.breaks_rule else "incomplete" if runner.problems or runner.has_admitted else "valid"
        )
        result = self._verdict(claim, rests_on, derivation if claim.proof else "none", runner.problems)
        uses, derived, found = tuple(justifier.uses), tuple(runner.derived), tuple(justifier.found)
        return _Checked(
            theorem,
            replace(result, uses=uses, derived=derived, found=found, ledger=ledger_of(claim, runner.events, uses)),
        )

    def _verdict(
        self,
        claim: Claim,
        rests_on: frozenset[Postulate] | None,
        derivation: DerivationVerdict,
        problems: Iterable[Problem],
    ) -> Result:
        statement: StatementVerdict = (
            "undecided" if rests_on is None else "proved" if _is_proved(rests_on) else "conditional"
        )
        printer = Printer([claim.statement], claim.scope.usual_type)
        return Result(
            name=claim.name,
            file=claim.span.source.name,
            line=claim.span.line,
            kind=claim.kind,
            title=claim.title,
            statement=statement,
            derivation=derivation,
            cites=_names(rests_on or (), _CITED),
            problems=tuple(problems),
            expected=claim.expected,
            assumes=_names(rests_on or (), _OWN_AXIOM, _CITED, ADMITTED),
            axioms=self._axioms(rests_on or ()),
            text=tuple(printer.statement(claim.premises, claim.conclusion)),
            latex=statement_of(claim),
            notes=claim.notes,
            warnings=(*about_claim(claim), *_second_ranges(claim)),
        )

    def _statement_is_defined(
        self, claim: Claim, justifier: Justifier, runner: ProofRunner, place: Place
    ) -> Theorem | None:
        reason = justifier.reason(claim.defined_by and claim.defined_by[0], claim.statement, place)
        justifier.defined_by = reason.cited
        try:
            return justifier.require_defined(claim.statement, replace(reason, is_for_domains=True), place)
        except (StepFailed, KernelError) as failure:
            with runner.reporting(_undefined_line(claim, justifier, reason, place)):
                raise failure
        return None


def _second_ranges(claim: Claim) -> Iterator[str]:
    """A theorem that gives a standing function a range of its own most likely means to be rid of the standing one."""
    standing = [condition for conditions in claim.scope.givens.values() for condition in conditions]
    for hypothesis in [hypothesis for hypothesis in claim.hypotheses if hypothesis not in standing]:
        limits = [part for part in conjuncts(strip(hypothesis)[1]) if part.head in (LE, LT)]
        limited = {spine(side)[0] for limit in limits for side in limit.args if side.kind is Kind.APPLY}
        for given in [given for given in in_order(limited) if claim.scope.givens.get(given)]:
            condition = show(claim.scope.givens[given][0])
            yield f"`{condition}` is assumed as well; `fix {given.name} : {show_type(given.type)}` does without it"


def _on_givens(claim: Claim, read: Claim, result: Result) -> Iterator[str]:
    if claim.widened is None or (read is claim and result.statement in ("proved", "conditional")):
        return
    others = [found for found in claim.widened.parameters if found not in claim.parameters]
    conditions = ", ".join(f"`{show(part)}`" for given in others for part in claim.scope.givens[given])
    names = ", ".join(f"`{found.name}`" for found in others)
    if read is claim:
        yield f"it does not mention {names}, so its witness is not held to {conditions}"
    else:
        yield f"it does not mention {names}, but is read with {conditions}, which bears on what it does mention"


def inside(claim: Claim) -> Place:
    outside = Place(claim.scope, Context(), Timeline())
    return replace(entering(outside, claim.premises, claim.span.line), scope=claim.scope)


def _undefined_line(claim: Claim, justifier: Justifier, reason: Reason, place: Place) -> Span:
    for formula, span in claim.lines:
        try:
            justifier.require_defined(formula, reason, place)
        except (StepFailed, KernelError):
            return span
        place = entering(place, [Assumed(formula)], span.line)
    return claim.span


def _names(rests_on: Iterable[Postulate], *origins: str) -> tuple[str, ...]:
    return tuple(sorted({postulate.name for postulate in rests_on if postulate.origin in origins}))


def _is_proved(rests_on: Iterable[Postulate]) -> bool:
    return all(postulate.origin in (_AXIOM, _RECORDED) for postulate in rests_on)


def _record_name(span: Span, name: str) -> str:
    return f"{span.source.name}:{span.line}:{name}"


def _weigh(result: Result, witness: Witness, quietly: bool = False) -> Result:
    """The result, once the witness has been evaluated."""

    def with_problem(message: str) -> Result:
        return replace(result, problems=(*result.problems, Problem.at(witness.span, "witness", message)))

    try:
        counterexample = confirm(witness)
    except NotACounterexample as why:
        return result if quietly else with_problem(f"this is no counterexample: {why}")
    if result.statement == "proved":
        fault = with_problem(
            "the kernel proves this and the evaluator refutes it: one of them is wrong. Please report it"
        )
        return replace(fault, statement="undecided")
    return replace(result, statement="refuted", witness=result.witness or counterexample)


@cache
def _shared_session() -> Session:
    return Session()


@contextmanager
def open_session(search: Search | None = None) -> Iterator[Session]:
    """The library is checked once in a process. A user's files are read afresh on every call."""
    session = _shared_session()
    was_collecting = gc.isenabled()
    gc.disable()  # terms are many and long-lived, so collecting during a check only scans them again and again
    try:
        with deep_recursion(), with_workers(search or Search()) as session.search:
            yield session
    finally:
        session.search, session.deadline = Search(), math.inf
        session.forget_user_files()
        session.records.save()
        if was_collecting:
            gc.enable()


def interruptible(session: Session, claim: Claim, plan: Plan, witnesses: Sequence[Witness] = ()) -> Result:
    try:
        return session.result(claim, witnesses, plan)
    except KeyboardInterrupt:
        return session.unfinished(claim)
