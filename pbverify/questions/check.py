"""`check` and `derive`: from paths to verdicts."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..base.files import PathLike, unused, write_file
from ..base.options import FOR_A_STATEMENT, FORMAT_VERSION, Progress, Search
from ..base.source import InputError
from ..checker.examples import Figure, WorkedExample, work_example
from ..checker.parallel import library_results
from ..checker.results import Derived, Result
from ..checker.session import Session, interruptible, open_session
from ..checker.vacuity import WARNING, is_vacuous
from ..kernel.errors import TooLarge
from ..language.library import LIBRARY, library_files
from ..language.loader import Module, path_from
from ..language.scope import Claim, suggestion
from ..language.worlds import Example, Witness
from .exercises import Mark, exercise_of, mark


@dataclass(frozen=True)
class Axiom:
    name: str
    title: str
    text: tuple[str, ...]


@dataclass(frozen=True)
class Verification:
    results: tuple[Result, ...]
    examples: tuple[WorkedExample, ...]
    axioms: tuple[Axiom, ...]  # the library's, if its file of axioms was among those checked
    interrupted: bool = False
    exercises: tuple[Mark, ...] = ()
    paths: tuple[str, ...] = ()  # what was checked: these, or else `text`, or else the library
    text: tuple[str, str] | None = None  # with its name
    strict: bool = False  # a warning is a finding

    def _repr_latex_(self) -> str:
        return "\n\n".join(result._repr_latex_() for result in self.results if result.kind != "lemma" or self.text)

    @property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(figure for example in self.examples for figure in example.figures)

    @property
    def ok(self) -> bool:
        """Whether everything is proved and correct, or else is as its file expects."""
        return (
            not self.interrupted
            and all(result.as_expected for result in self.results)
            and all(figure.as_expected for figure in self.figures)
            and not any(example.problems for example in self.examples)
            and all(mark.passed for mark in self.exercises)
            and not (self.strict and self.has_warnings)
        )

    @property
    def has_warnings(self) -> bool:
        return any(result.warnings for result in self.results) or any(example.warnings for example in self.examples)

    def __getitem__(self, name: str) -> Result:
        return {result.name: result for result in self.results}[name]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT_VERSION,
            "ok": self.ok,
            "interrupted": self.interrupted,
            "results": [asdict(result) | {"as_expected": result.as_expected} for result in self.results],
            "figures": [asdict(figure) | {"as_expected": figure.as_expected} for figure in self.figures],
            "examples": [
                {key: value for key, value in asdict(example).items() if key != "figures"} for example in self.examples
            ],
            "axioms": [asdict(axiom) for axiom in self.axioms],
            "exercises": [asdict(mark) for mark in self.exercises],
        }


@dataclass(frozen=True)
class Derivation:
    """What SymPy derived in the proof of one result."""

    result: Result
    steps: tuple[Derived, ...]

    def to_json(self) -> dict[str, Any]:
        first = asdict(self.steps[0]) if self.steps else {"given": None, "derived": None, "stages": [], "optimum": None}
        return {
            "name": self.result.name,
            **first,
            "statement": self.result.statement,
            "problems": [asdict(problem) for problem in self.result.problems],
            "derivations": [asdict(step) for step in self.steps],
        }


def check(
    *paths: PathLike,
    progress: Progress | None = None,
    search: Search | None = None,
    hints: int = 1,
    strict: bool = False,
) -> Verification:
    """Check `.proof` files, and folders of them. With no path, check the shipped library.

    An exercise is marked, and if it does not pass it gets that many `hints`. With `strict`, a warning is a finding.
    Ctrl-C ends the check, which then returns what it has. Raises `InputError` if a file cannot be read or understood.
    """
    with open_session(search) as session:
        modules = session.loader.load_all(paths)
        known: dict[Claim, Result] = {}
        try:
            for claim, result in library_results(session, modules) if session.search.executor and not paths else ():
                known[claim] = result
                if progress:
                    progress(len(known), sum(len(module.claims) for module in modules), claim.name)
        except KeyboardInterrupt:
            return Verification(tuple(r for c, r in known.items() if not session.is_axiom(c)), (), (), interrupted=True)
        return replace(
            _verify(session, modules, progress, known, hints),
            paths=tuple(os.fspath(path) for path in paths),
            strict=strict,
        )


def check_text(text: str, name: str = "<text>", search: Search | None = None, strict: bool = False) -> Verification:
    """Check the text of one `.proof` file. It can `use` the library."""
    with open_session(search) as session:
        return replace(
            _verify(session, [session.loader.load_text(text, name)], None, {}, 1), text=(text, name), strict=strict
        )


def derive(name: str, *paths: PathLike) -> Derivation:
    """The closed forms that SymPy produced, and the kernel confirmed, in the proof of `name`."""
    with open_session(Search(budget=0)) as session:
        claims = {claim.name: claim for module in session.loader.load_all(paths) for claim in module.claims}
        deriving = [
            claim.name for claim in claims.values() if claim.proof and claim.proof.has_step("derive", "optimize")
        ]
        others = f"those that have one are {', '.join(deriving)}" if deriving else "no result here has one"
        if name not in claims:
            raise InputError(f"there is no result named `{name}`{suggestion(name, claims) or '; ' + others}")
        if name not in deriving:
            raise InputError(f"the proof of `{name}` has no `derive` step; {others}")
        result = session.result(claims[name])
        return Derivation(result, result.derived)


def witnesses_in(modules: Sequence[Module]) -> dict[Claim, list[Witness]]:
    witnesses: dict[Claim, list[Witness]] = {}
    for module in dict.fromkeys(used for wanted in modules for used in [*wanted.uses, wanted]):
        for witness in module.witnesses:
            witnesses.setdefault(witness.claim, []).append(witness)
    return witnesses


def _verify(
    session: Session, modules: Sequence[Module], progress: Progress | None, known: dict[Claim, Result], hints: int
) -> Verification:
    marked = [mark(session, module, hints) for module in modules if exercise_of(module)]
    found = _check_all(session, [module for module in modules if not exercise_of(module)], progress, known)
    results = (*found.results, *[result for _, shown in marked for result in shown])
    return replace(found, results=results, exercises=tuple(verdict for verdict, _ in marked))


def _check_all(
    session: Session, modules: Sequence[Module], progress: Progress | None, known: dict[Claim, Result]
) -> Verification:
    witnesses = witnesses_in(modules)
    # A file that only holds a witness is about that witness's claim.
    claims = list(dict.fromkeys(c for m in modules for c in [*m.claims, *[witness.claim for witness in m.witnesses]]))
    examples = [example for module in modules for example in module.examples]
    verdict_on = cache(
        lambda claim: known.get(claim) or interruptible(session, claim, FOR_A_STATEMENT, witnesses.get(claim, []))
    )
    results = [faulty for module in modules for faulty in session.faulty_definitions(module)]
    axioms, worked = [], []
    items: list[Claim | Example] = [*claims, *examples]
    for done, item in enumerate(items):
        if progress and item not in known:
            progress(done, len(items), item.name)
        try:
            if not isinstance(item, Claim):
                worked.append(work_example(item, lambda claim: verdict_on(claim).statement))
            elif session.is_axiom(item) and item not in witnesses:
                axioms.append(Axiom(item.name, item.title, verdict_on(item).text))
            else:
                result = verdict_on(item)
                is_own_and_holds = not item.shipped and result.statement in ("proved", "conditional")
                if is_own_and_holds and is_vacuous(session, session.as_read(item)):
                    result = replace(result, warnings=(*result.warnings, WARNING))
                results.append(result)
        except TooLarge as error:
            raise InputError(f"`{item.name}` is too large to work with: {error}", item.span) from None
        except KeyboardInterrupt:
            return Verification(tuple(results), tuple(worked), tuple(axioms), interrupted=True)
        if results and results[-1].search and results[-1].search.stopped_by == "interrupt":
            return Verification(tuple(results), tuple(worked), tuple(axioms), interrupted=True)
    return Verification(tuple(results), tuple(worked), tuple(axioms))


def save_witnesses(verification: Verification, folder: PathLike) -> list[Path]:
    """Write each witness that the search found as a `.proof` file, and return the files written."""
    written: list[Path] = []
    for result in verification.results:
        if result.witness and result.witness.source:
            home = LIBRARY.parent / result.file if result.file in _library_names() else Path(result.file)
            used = home.stem if home.is_relative_to(LIBRARY) else f'"{path_from(Path(folder), home)}"'
            text = f"use {used}\n\n{result.witness.source}"
            path = unused(Path(folder, f"{result.name}_witness.proof"), text)
            written.append(write_file(path, text))
    return written


def _library_names() -> list[str]:
    return [path.relative_to(LIBRARY.parent).as_posix() for path in library_files().values()]
