"""`conform`: puts the vectors to an implementation, the ordinary ones first."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any

from ..base.options import Progress
from ..base.source import InputError
from ..base.verdicts import FaultKind
from ..values.function import Function
from ..values.registry import function as find_function
from .conventions import Conventions
from .findings import Conformance, Event, accuracy, grouped, spelled
from .grading import Fault, Grader, make_grader
from .pace import Pace
from .targets import InProcess, Program, PythonChild, Reply
from .vectors.inputs import Input

_PROBES = 3
_SILENT_STARTS = 2


def conform(
    name: str,
    target: str | Callable[..., Any] | None = None,
    *,
    command: str | Sequence[str] | None = None,
    tolerance: float | None = None,
    strict: bool = False,
    timeout: float | None = None,
    args: str | Sequence[str] = (),
    fix: Mapping[str, Any] | None = None,
    float32: bool = False,
    accuracy: bool = False,
    python: str | os.PathLike[str] | None = None,
    constants: Mapping[str, Any] | None = None,
    pick: int | str | None = None,
    progress: Progress | None = None,
) -> Conformance:
    """Grade an implementation of `name`: `file.py:function`, `module:function`, a callable, or a `command`.

    This runs the code that it is given. A callable runs in this process, and the others in a child, which `python` may
    put in another environment. `constants` are further keyword arguments, and `pick` is one entry of what it returns.
    Without a `timeout`, the wait for an answer follows the function's own speed.
    """
    function = find_function(name)
    conventions = Conventions.read(function, args, fix or {}, float32, accuracy, constants or {}, pick)
    grader = make_grader(function, tolerance, strict, float32)
    if timeout is not None and not 0 < timeout < 1e6:
        raise InputError(f"{timeout} is not a positive number of seconds", "--timeout")
    items = list(conventions.inputs())
    if all(item.flag == "invalid" for item in items):
        raise InputError(f"no vector meets the hypotheses of `{name}` with these values", "--fix")
    with closing(_runner(target, command, python)) as runner:
        return _run(runner, items, conventions, grader, Pace(timeout), progress)


def _runner(target: Any, command: str | Sequence[str] | None, python: Any) -> Program | InProcess:
    if python is not None and not isinstance(target, str):
        raise InputError("it goes with `file.py:function` or `module:function`", "--python")
    if command is not None and target is None:
        return Program.of(command)
    if target is None or command is not None:
        raise InputError("name one thing to test: `file.py:function`, `module:function` or --command")
    return PythonChild(target, python) if isinstance(target, str) else InProcess(target)


def _run(
    runner: Program | InProcess,
    items: Sequence[Input],
    conventions: Conventions,
    grader: Grader,
    pace: Pace,
    progress: Progress | None,
) -> Conformance:
    function, form = grader.function, None
    events: list[Event] = []
    asked: list[Input] = []
    for done, item in enumerate(items):
        if pace.skips(item.flag, any(event.fault.is_gross for event in events)):
            continue
        if progress:
            progress(done, len(items), f"trying the {item.flag} vectors")
        runner.start()
        request, began = conventions.request(item, not asked, len(asked) < _PROBES, form), time.monotonic()
        reply = runner.ask(request, pace.wait_for(item.flag))
        pace.record(item.flag, time.monotonic() - began, "hang" in reply)
        if not asked:
            _refuse_a_misfit(function, request, reply)
        asked.append(item)
        form = reply.get("form", form)
        events += _judge(grader, conventions, item, reply)
        if type(runner) is Program and pace.hangs.total() == len(asked) == _SILENT_STARTS:
            pace.stopped_for = "since it has not answered; it may not be flushing its output"
            break
    skipped = len(items) - len(asked)
    notes = [f"its arguments are passed as torch {form}"] if form else []
    notes += [f"{skipped} more vectors were skipped, {pace.stopped_for}"] if skipped else []
    ordinary = accuracy([item for item in asked if item.flag == "ordinary"], events)
    edges = accuracy([item for item in asked if item.flag not in ("ordinary", "invalid")], events)
    findings = grouped(function, events)
    return Conformance(function.name, grader.tolerance, len(asked), skipped, findings, ordinary, edges, tuple(notes))


def _refuse_a_misfit(function: Function, request: dict[str, Any], reply: Reply) -> None:
    """It is no fault of a function that it was called in the wrong way."""
    cause = reply.get("misfit")
    if cause and "--pick" not in cause:
        passed = ", ".join([*request["names"], *request["constants"]])
        cause = f"the function is called with {passed}, but {cause}; see --args, --fix and --pass"
    if isinstance(value := reply.get("value"), list) and len(value) > 1 and not function.gives_list:
        cause = f"it returns {len(value)} numbers; choose one with --pick"
    if cause:
        raise InputError(cause)


def _judge(grader: Grader, conventions: Conventions, item: Input, reply: Reply) -> list[Event]:
    def gross(kind: FaultKind, got: str) -> Event:
        return Event(Fault(kind, True), item, got)

    events = []
    if "overwritten" in reply:
        place, became = reply["overwritten"]
        events.append(gross("mutates", f"{conventions.order[place][1]} becomes {became}"))
    if "hang" in reply:
        return [*events, gross("hang", reply["hang"])]
    if "value" not in reply:
        cause = str(reply.get("error", reply.get("misfit")))
        return events if item.flag == "invalid" else [*events, gross("exception", cause[:300])]
    is_list = isinstance(reply["value"], list)
    got = [conventions.result(x) for x in (reply["value"] if is_list else [reply["value"]])]
    size = len(item.arguments["P"]) if grader.function.gives_list else 1
    if item.flag == "invalid":
        fault = None if any(map(math.isnan, got)) else Fault("unsafe", False)
    elif len(got) != size:
        return [*events, gross("exception", f"the result has {len(got)} entries, and not {size}")]
    else:
        fault = grader.grade(item.arguments, got)
    return [*events, Event(fault, item, spelled(got if is_list else got[0]))] if fault else events
