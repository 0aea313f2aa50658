"""One search, from its first task to its first counterexample or the end of its budget."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

from ..base.options import Plan, Search, Searched
from ..base.verdicts import SearchEnding
from ..base.watchdog import TimeIsUp, within
from ..base.workers import in_order
from ..kernel.terms import Term
from . import stages
from .findings import Finding
from .questions import Question, questions

T = TypeVar("T")

_GRACE_SECONDS = 3  # the least that one task is given


def hunt(
    parameters: Sequence[Term],
    hypotheses: Sequence[Term],
    conclusion: Term,
    accept: Callable[[Finding, str], T | None],
    search: Search,
    plan: Plan,
) -> tuple[T | None, Searched]:
    """The first counterexample that `accept` takes. Which one that is does not depend on the number of jobs."""
    seconds = plan.seconds if search.budget is None else search.budget
    deadline, longest = time.monotonic() + seconds, max(seconds, _GRACE_SECONDS)
    tasks = _tasks(questions(parameters, hypotheses, conclusion), search, plan)
    total, found = Finding(), None
    stopped_by: SearchEnding = "plan"
    visited: dict[str, None] = {}
    try:
        with closing(in_order(partial(_run, longest), tasks, search)) as results:
            for task, finding in results:
                total.worlds += finding.worlds
                total.largest_n, total.ratio = max(total.largest_n, finding.largest_n), max(total.ratio, finding.ratio)
                visited |= {task.stage: None} if finding.worlds else {}
                if finding.lines is not None:
                    found = within(3 * longest, partial(accept, finding, task.stage))
                if found is not None or time.monotonic() > deadline:
                    stopped_by = "clock" if found is None else "witness"
                    break
                if search.progress:
                    search.progress(f"{task.stage}, {total.worlds:,} cases so far")
    except TimeIsUp:
        stopped_by = "clock"
    except KeyboardInterrupt:
        stopped_by = "interrupt"
    ratio = f"{total.ratio:.3g}" if total.ratio else None
    return found, Searched(search.seed, tuple(visited), total.worlds, total.largest_n, ratio, stopped_by)


def _run(seconds: float, task: stages.Task) -> Finding:
    return within(seconds, partial(stages.run, task))


def _tasks(asked: list[Question], search: Search, plan: Plan) -> Iterator[stages.Task]:
    has_budget = search.budget is not None
    for question in asked:
        yield from stages.opening(question, search.seed, 10**9 if has_budget else plan.largest_n)
    for index in itertools.count() if has_budget and any(q.parameters for q in asked) else range(plan.rounds):
        for question in asked:
            yield from stages.round_of(question, index, search.seed)
