"""Groups the faults of an implementation, the worst first, and sums up its accuracy."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple, get_args

from ..base.options import FORMAT_VERSION
from ..base.verdicts import FaultKind
from ..values.function import Function
from .grading import Fault
from .vectors.inputs import Input

_KINDS = get_args(FaultKind)
_NUMERIC: tuple[FaultKind, ...] = ("unsafe", "loose")
_LARGE = 1e-3


class Event(NamedTuple):
    fault: Fault
    item: Input
    got: Any

    @property
    def has_a_size(self) -> bool:
        return self.fault.kind in _NUMERIC and self.item.flag != "invalid"


@dataclass(frozen=True)
class Case:
    id: str
    input: dict[str, Any]
    got: Any
    expected: Any
    error: str | None  # absolute, or relative where the true value is above 1

    def __str__(self) -> str:
        at = ", ".join(f"{name} = {_joined(x)}" for name, x in self.input.items())
        return f"at {at}\n  got      {_joined(self.got)}\n  expected {_joined(self.expected)}"


@dataclass(frozen=True)
class Finding:
    """All the vectors with one kind and severity of fault.

    `input`, `got` and `expected` are the plainest case's among those that are nearly as bad as the `worst`.
    """

    kind: FaultKind
    severity: Literal["gross", "slight"]
    count: int
    id: str
    input: dict[str, Any]
    got: Any
    expected: Any
    flags: dict[str, int]
    worst_error: str | None  # relative
    worst: Case | None = None

    def __str__(self) -> str:
        plain, worst = Case(self.id, self.input, self.got, self.expected, None), self.worst
        size = f", off by up to {worst.error}" if worst and worst.error else ""
        cases = [f"worst {worst}", f"more plainly, {plain}"] if worst and worst.id != self.id else [str(plain)]
        flags = ", ".join(f"{flag} ({count})" for flag, count in self.flags.items())
        return "\n  ".join([f"{self.severity} {self.kind}, on {_vectors(self.count)}{size}", *cases, f"flags: {flags}"])


@dataclass(frozen=True)
class Accuracy:
    """Over a group of valid inputs. The errors are measured as a `Case`'s is."""

    vectors: int = 0
    gross: int = 0
    unanswered: int = 0  # with NaN, an exception or a hang
    largest_error: str = "0"
    largest_unsafe_error: str = "0"

    def __str__(self) -> str:
        parts = [f"{self.unanswered} without an answer"] if self.unanswered else []
        if self.unanswered < self.vectors:
            parts.append(f"off by at most {self.largest_error}, and {self.largest_unsafe_error} on the unsafe side")
        return f"{_vectors(self.vectors)}, {self.gross} with a gross fault; {'; '.join(parts)}"


@dataclass(frozen=True)
class Conformance:
    name: str
    tolerance: float
    vectors: int
    skipped: int
    findings: tuple[Finding, ...]
    ordinary: Accuracy = Accuracy()
    edges: Accuracy = Accuracy()
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.skipped and all(finding.severity == "slight" for finding in self.findings)

    def __str__(self) -> str:
        verdict = "conforms" if self.ok else "does not conform"
        head = [f"{self.name}: {verdict}, on {_vectors(self.vectors)} with a tolerance of {self.tolerance:g}."]
        groups = {"Ordinary inputs": self.ordinary, "Edges": self.edges}
        summary = [f"{words}: {accuracy}." for words, accuracy in groups.items() if accuracy.vectors]
        head += [f"Note: {note}." for note in self.notes]
        return "\n\n".join(filter(None, ["\n".join(head), *map(str, self.findings), "\n".join(summary)]))

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, "ok": self.ok, **asdict(self), "tolerance": repr(self.tolerance)}


def grouped(function: Function, events: Sequence[Event]) -> tuple[Finding, ...]:
    groups: dict[tuple[bool, str], list[Event]] = {}
    for event in events:
        groups.setdefault((event.fault.is_gross, event.fault.kind), []).append(event)

    def rank(members: list[Event]) -> tuple[bool, bool, bool, int]:
        """A small error comes after a crash, and a fault on invalid inputs alone comes after both."""
        fault, valid = members[0].fault, [event for event in members if event.item.flag != "invalid"]
        is_large = any(event.fault.size >= _LARGE for event in valid)
        return not fault.is_gross, not valid, not is_large, _KINDS.index(fault.kind)

    return tuple(_finding(function, members) for members in sorted(groups.values(), key=rank))


def accuracy(asked: Sequence[Input], events: Sequence[Event]) -> Accuracy:
    ids = {item.id for item in asked}
    own = [event for event in events if event.item.id in ids]

    def largest(*kinds: FaultKind) -> str:
        return f"{max((event.fault.size for event in own if event.fault.kind in kinds), default=0):.2g}"

    gross = {event.item.id for event in own if event.fault.is_gross}
    unanswered = sum(event.fault.kind in ("nan", "exception", "hang") for event in own)
    return Accuracy(len(asked), len(gross), unanswered, largest(*_NUMERIC), largest("unsafe"))


def _finding(function: Function, members: list[Event]) -> Finding:
    def plainness(event: Event) -> tuple[bool, bool, int]:
        length = len(repr(event.item.arguments).replace("e-", "e-000"))
        return event.item.flag == "invalid", event.item.flag != "ordinary", length

    members = sorted(members, key=plainness)
    sized = [event for event in members if event.has_a_size]
    worst = max(sized, key=lambda event: event.fault.size, default=members[0])
    plain = _case(function, next((e for e in sized if e.fault.size >= min(worst.fault.size, 1) / 10), worst))
    errors = [event.fault.error for event in members if event.fault.error < math.inf]
    return Finding(
        worst.fault.kind,
        "gross" if worst.fault.is_gross else "slight",
        len(members),
        plain.id,
        plain.input,
        plain.got,
        plain.expected,
        dict(Counter(event.item.flag for event in members).most_common()),
        f"{max(errors):.2g}" if errors and worst.fault.is_gross else None,
        _case(function, worst),
    )


def _case(function: Function, event: Event) -> Case:
    fault, item, got = event
    expected = "unchanged" if fault.kind == "mutates" else _expected(function, item)
    given = {name: spelled(x) for name, x in item.arguments.items()}
    return Case(item.id, given, got, expected, f"{fault.size:.2g}" if event.has_a_size else None)


def _expected(function: Function, item: Input) -> Any:
    if item.flag == "invalid":
        return "an error"
    parts = function.parts(*item.arguments.values(), digits=18)
    ends = [part.decimals[function.safe_side != "down"] for part in parts]
    return ends if function.gives_list else ends[0]


def spelled(x: Any) -> Any:
    return [repr(item) for item in x] if isinstance(x, list) else repr(x)


def _joined(x: Any) -> str:
    return f"[{', '.join(x)}]" if isinstance(x, list) else str(x)


def _vectors(count: int) -> str:
    return "1 vector" if count == 1 else f"{count} vectors"
