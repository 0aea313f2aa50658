"""The answer to a question of one line. It is written as a `.proof` file, which is checked like any other."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..base.files import PathLike, is_stream, unused, write_file
from ..base.options import FORMAT_VERSION, Searched
from ..base.verdicts import StatementVerdict
from ..checker.results import Problem, Result
from ..language.loader import path_from
from ..language.scope import Scope
from ..language.syntax.one_line import Formula
from ..worlds.witnesses import Counterexample


@dataclass(frozen=True)
class Answer:
    statement: StatementVerdict
    text: tuple[str, ...]  # the statement as it was understood
    source: str  # a `.proof` file that holds the statement, with its proof or its witness
    problems: tuple[Problem, ...] = ()
    witness: Counterexample | None = None
    proof: tuple[str, ...] = ()  # in outline
    bound: str | None = None  # the theorem that a judged formula follows from
    choices: tuple[str, ...] = ()  # of that theorem's parameters
    cites: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    search: Searched | None = None
    latex: str = ""

    def _repr_latex_(self) -> str:
        return f"{self.statement.capitalize()}. {self.latex}"

    @property
    def ok(self) -> bool:
        return self.statement == "proved"

    def save(self, path: PathLike) -> Path:
        """Write `source`, for `check`. If a file with other text has that name, this one gets a number."""
        if is_stream(Path(path)):
            return write_file(Path(path), self.source)
        target = Path(path) if Path(path).suffix == ".proof" else Path(f"{os.fspath(path)}.proof")
        # A file of the user's is named from the working folder, and must be reached from the new file's.
        used = re.match(r'use "(.*)"', self.source)
        text = self.source.replace(used[1], path_from(target.parent, Path(used[1])), 1) if used else self.source
        return write_file(unused(target, text), text)

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self)
        if self.witness and self.witness.failure_probability:
            fields["witness"] |= {name: self.witness.values.get(name) for name in ("n", "delta")}
        return {"format": FORMAT_VERSION, "ok": self.ok, **fields}


def answer(result: Result, header: Sequence[str], proof: Sequence[str], formulas: dict[str, Formula]) -> Answer:
    """`header` are the file's lines up to the proof, and `formulas` the user's, by the line that holds each."""
    ending = proof if result.statement in ("proved", "conditional") else []
    if result.witness:
        ending = ["  expect refuted", "", *(result.witness.source or "").splitlines()]
    problems = []
    for problem in result.problems:
        line = header[problem.line - 1] if problem.line <= len(header) else ""
        span = formulas.get(line, [*formulas.values()][-1]).node.span
        # The counterexample says all that a failed step would.
        if problem.code == "undefined" or not result.witness:
            problems.append(Problem.at(span, problem.code, problem.message))
    undefined = [problem for problem in problems if problem.code == "undefined"]
    return Answer(
        result.statement,
        result.text,
        "\n".join([*header, *ending]).rstrip() + "\n",
        tuple(undefined[:1] or problems),
        result.witness and replace(result.witness, file=[*formulas.values()][-1].node.span.source.name, line=1),
        result.found if result.statement in ("proved", "conditional") else (),
        cites=result.cites,
        assumes=result.assumes,
        warnings=result.warnings,
        search=result.search,
        latex=result.latex,
    )


def read_assumptions(assume: Sequence[str] | str) -> list[Formula]:
    texts = [assume] if isinstance(assume, str) else assume
    return [Formula.read(text, f"assumption {index}") for index, text in enumerate(texts, 1)]


def all_real(formulas: Sequence[Formula], scope: Scope) -> list[str]:
    """The line that keeps a name such as `i` real, where a file would make it whole."""
    names = dict.fromkeys(name for formula in formulas for name in formula.not_real_in(scope))
    return [f"throughout {', '.join(f'{name} : Real' for name in names)}"] if names else []
