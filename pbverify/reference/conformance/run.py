"""`conform`: puts every vector to an implementation, and groups what goes wrong."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, NamedTuple

from ...language.source import InputError
from ..function import FORMAT_VERSION, Function
from ..values import function as find_function
from ..vectors.inputs import Input
from .calling import Reply
from .conventions import Conventions
from .grading import Fault, Grader
from .running import InProcess, Program, PythonChild

_KINDS = ("unsafe", "nan", "exception", "hang", "mutates", "loose")
_PROBES = 3
_HANGS_FOR_A_FLAG, _HANGS_IN_ALL = 2, 8
_SILENT_STARTS = 2


@dataclass(frozen=True)
class Finding:
    """All the vectors with one kind and severity of fault. `input`, `got` and `expected` are the simplest one's."""

    kind: str
    severity: str
    count: int
    id: str
    input: dict[str, Any]
    got: Any
    expected: Any
    flags: dict[str, int]
    worst_error: str | None  # relative

    def __str__(self) -> str:
        at = ", ".join(f"{name} = {_joined(x)}" for name, x in self.input.items())
        return (
            f"{self.severity} {self.kind}, on {self.count} vector{'s' * (self.count > 1)}"
            + f", by up to {self.worst_error} of the value" * (self.worst_error not in (None, "inf"))
            + f"\n  at {at}\n  got      {_joined(self.got)}\n  expected {_joined(self.expected)}"
            + f"\n  flags: {', '.join(f'{flag} ({count})' for flag, count in self.flags.items())}"
        )


@dataclass(frozen=True)
class Conformance:
    name: str
    tolerance: float
    vectors: int
    skipped: int  # after too many hangs
    findings: tuple[Finding, ...]

    @property
    def ok(self) -> bool:
        return not self.skipped and all(finding.severity == "slight" for finding in self.findings)

    def __str__(self) -> str:
        verdict = "conforms" if self.ok else "does not conform"
        skipped = f" {self.skipped} more were skipped after repeated hangs." * bool(self.skipped)
        head = f"{self.name}: {verdict}, on {self.vectors} vectors with a tolerance of {self.tolerance:g}.{skipped}"
        return "\n\n".join([head, *map(str, self.findings)])

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, "ok": self.ok, **asdict(self), "tolerance": repr(self.tolerance)}


class _Event(NamedTuple):
    fault: Fault
    item: Input
    got: Any


def conform(
    name: str,
    target: str | Callable[..., Any] | None = None,
    *,
    command: str | Sequence[str] | None = None,
    tolerance: float | None = None,
    strict: bool = False,
    timeout: float = 2,
    args: str | Sequence[str] = (),
    fix: Mapping[str, Any] | None = None,
    float32: bool = False,
    accuracy: bool = False,
) -> Conformance:
    """Grade an implementation of `name`: `file.py:function`, `module:function`, a callable, or a `command`.

    This runs the code that it is given. A callable runs in this process, and the others in a child.
    """
    function = find_function(name)
    conventions = Conventions.read(function, args, fix or {}, float32, accuracy)
    grader = make_grader(function, tolerance, strict, float32)
    if not 0 < timeout < 1e6:
        raise InputError(f"{timeout} is not a positive number of seconds", "--timeout")
    events: list[_Event] = []
    hangs: Counter[str] = Counter()
    items, asked = list(conventions.inputs()), 0
    if all(item.flag == "invalid" for item in items):
        raise InputError(f"no vector meets the hypotheses of `{name}` with these values", "--fix")
    with closing(_runner(target, command, timeout)) as runner:
        for item in items:
            if hangs[item.flag] >= _HANGS_FOR_A_FLAG or hangs.total() >= _HANGS_IN_ALL:
                continue
            reply = runner.ask(conventions.request(item, probe=asked < _PROBES))
            asked += 1
            hangs[item.flag] += "hang" in reply
            events += _judge(grader, conventions, item, reply)
            if command and hangs.total() == asked == _SILENT_STARTS:
                break  # most likely it does not flush its output
    return Conformance(name, grader.tolerance, asked, len(items) - asked, _grouped(function, events))


def make_grader(function: Function, tolerance: float | None, strict: bool = False, float32: bool = False) -> Grader:
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise InputError(f"{tolerance} is not a relative error, such as 1e-9", "--tolerance")
    usual, noise = (1e-5, 2**-21) if float32 else (1e-9, 2**-50)
    return Grader(function, usual if tolerance is None else tolerance, 0 if strict else noise)


def _runner(
    target: str | Callable[..., Any] | None, command: str | Sequence[str] | None, timeout: float
) -> Program | InProcess:
    if command is not None and target is None:
        return Program.of(command, timeout)
    if target is None or command is not None:
        raise InputError("name one thing to test: `file.py:function`, `module:function` or --command")
    return PythonChild(target, timeout) if isinstance(target, str) else InProcess(target, timeout)


def _judge(grader: Grader, conventions: Conventions, item: Input, reply: Reply) -> list[_Event]:
    def gross(kind: str, got: str) -> _Event:
        return _Event(Fault(kind, True, math.inf), item, got)

    events = []
    if "overwritten" in reply:
        place, became = reply["overwritten"]
        events.append(gross("mutates", f"{conventions.order[place][1]} becomes {became}"))
    if "hang" in reply:
        return [*events, gross("hang", reply["hang"])]
    if "error" in reply:
        return events if item.flag == "invalid" else [*events, gross("exception", reply["error"][:300])]
    is_list = isinstance(reply["value"], list)
    got = [conventions.result(x) for x in (reply["value"] if is_list else [reply["value"]])]
    size = len(item.arguments["P"]) if grader.function.gives_list else 1
    if item.flag == "invalid":
        fault = None if any(x != x for x in got) else Fault("unsafe", False, math.inf)
    elif len(got) != size:
        return [*events, gross("exception", f"the result has {len(got)} entries, and not {size}")]
    else:
        fault = grader.grade(item.arguments, got)
    return [*events, _Event(fault, item, _spelled(got if is_list else got[0]))] if fault else events


def _grouped(function: Function, events: list[_Event]) -> tuple[Finding, ...]:
    def group(event: _Event) -> tuple[bool, int]:
        return not event.fault.is_gross, _KINDS.index(event.fault.kind)

    def complexity(event: _Event) -> tuple[bool, int]:
        return event.item.flag == "invalid", len(repr(event.item.arguments).replace("e-", "e-000"))

    findings = []
    for _, grouped in groupby(sorted(events, key=group), key=group):
        members = list(grouped)
        fault, item, got = min(members, key=complexity)
        errors = [event.fault.error for event in members if event.fault.error < math.inf]
        findings.append(
            Finding(
                fault.kind,
                "gross" if fault.is_gross else "slight",
                len(members),
                item.id,
                {name: _spelled(x) for name, x in item.arguments.items()},
                got,
                "unchanged" if fault.kind == "mutates" else _expected(function, item),
                dict(Counter(event.item.flag for event in members).most_common()),
                f"{max(errors):.2g}" if errors and fault.is_gross else None,
            )
        )
    return tuple(findings)


def _expected(function: Function, item: Input) -> Any:
    if item.flag == "invalid":
        return "an error"
    parts = function.parts(*item.arguments.values(), digits=18)
    ends = [part.decimals[function.safe_side != "down"] for part in parts]
    return ends if function.gives_list else ends[0]


def _spelled(x: Any) -> Any:
    return [repr(item) for item in x] if isinstance(x, list) else repr(x)


def _joined(x: Any) -> str:
    return f"[{', '.join(x)}]" if isinstance(x, list) else str(x)
